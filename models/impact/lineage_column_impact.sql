-- One row per column and asset it affects.
{{ config(materialized='lineage_view') }}

select
    root_node.node_id as root_node_id,
    root_node.full_name as root_name,
    asset.node_id,
    asset.unique_id,
    asset.full_name as name,
    asset.node_type,
    {{ lineage_graph.quotient('effects.drop_code % 1000000', 4) }} as hops,
    {{ lineage_graph.verdict_of(lineage_graph.quotient('effects.drop_code', 1000000)) }} as on_drop,
    effects.is_blocked,
    {{ lineage_graph.verdict_of(lineage_graph.quotient('effects.change_code', 1000000)) }} as on_change,
    {{ lineage_graph.quotient('effects.change_code % 1000000', 4) }} as change_hops,
    {{ lineage_graph.evidence_of('effects.drop_code % 4') }} as evidence,
    asset.criticality,
    asset.owner
from {{ ref('lineage_column_effects') }} as effects
inner join {{ ref('lineage_node_keys') }} as root_node on effects.root_key = root_node.node_key
inner join {{ ref('lineage_assets') }} as asset on effects.asset_key = asset.node_key
