-- One row per current node that is no column, with its criticality and owners.
{{ config(meta={'lineage_indexes': ['node_key', 'node_id']}) }}

{{ lineage_graph.assets_of(
    keys=ref('lineage_node_keys'),
    resources=ref('lineage_resources'),
    asset_closure=ref('lineage_asset_closure'),
    owners=ref('lineage_owners'),
) }}
