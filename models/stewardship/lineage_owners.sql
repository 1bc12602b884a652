-- One row per asset and person who owns it.
{{ lineage_graph.owners_of(
    resources=ref('lineage_resources'),
    owners=ref('lineage_stg_owners'),
) }}
