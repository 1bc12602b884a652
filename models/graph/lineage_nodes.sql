-- One row per current node.
{{ config(materialized='lineage_view') }}

select
    node.node_id,
    node.node_type,
    node.name,
    coalesce(asset.full_name || '.' || node.name, node.full_name) as full_name,
    node.parent_node_id,
    coalesce(asset.unique_id, node.unique_id) as unique_id,
    coalesce(asset.project, node.project) as project,
    node.materialized,
    node.data_type,
    node.expression,
    node.evidence,
    node.valid_from
from {{ ref('lineage_nodes_history') }} as node
left join {{ ref('lineage_nodes_history') }} as asset
    on case when node.node_type = 'column' then node.parent_node_id end = asset.node_id and asset.valid_to is null
where node.valid_to is null
