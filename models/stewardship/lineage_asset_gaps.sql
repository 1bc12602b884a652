-- One row per asset that reads inputs without our knowing which of their columns it uses.
{{ lineage_graph.gaps_of(
    keys=ref('lineage_node_keys'),
    links=ref('lineage_links'),
    resources=ref('lineage_resources'),
) }}
