-- One row per table or column that could be deleted. A view, so that a feed is stale as of now.
{{ config(materialized='lineage_view') }}
{% set confidences = lineage_graph.deletion_confidences() %}

with obstacles as (
    select
        node_key,
        max(confidence_rank) as confidence_rank,
        {{ lineage_graph.listed('obstacle') }} as obstacles,
        {{ lineage_graph.listed("reason || coalesce(' (' || origin_name || ')', '')") }} as obstacle_reasons
    from {{ ref('lineage_deletion_obstacles') }}
    group by node_key
),

worded_edits as (
    select
        node_key,
        edit,
        other_name,
        {{ lineage_graph.looked_up('edit', lineage_graph.deletion_edits().items()) }} || other_name as words
    from {{ ref('lineage_deletion_edits') }}
),

edits as (
    select
        node_key,
        {{ lineage_graph.listed("case when edit = 'first' then other_name end") }} as delete_first,
        {{ lineage_graph.listed("case when edit != 'first' then words end") }} as edits
    from worded_edits
    group by node_key
),

candidates as (
    select
        dead.*,
        obstacles.obstacles,
        obstacles.obstacle_reasons,
        coalesce(obstacles.confidence_rank, {{ confidences.safe }}) as confidence_rank
    from {{ ref('lineage_dead_nodes') }} as dead
    left join obstacles on dead.node_key = obstacles.node_key
    where dead.action is not null
)

-- Obstacles pass upstream, so nothing is surer than what must go before it.
select
    cast(row_number() over (
        order by
            candidates.confidence_rank,
            case when candidates.node_key = candidates.asset_key then 0 else 1 end,
            candidates.assets_below,
            candidates.asset_key,
            candidates.node_key
    ) as integer) as deletion_order,
    node.node_id,
    node.full_name as name,
    node.node_type,
    asset.node_id as asset_id,
    candidates.action,
    {{ lineage_graph.looked_up('candidates.confidence_rank', confidences.items() | map('reverse')) }} as confidence,
    candidates.obstacles is null as is_safe,
    candidates.obstacles,
    candidates.obstacle_reasons,
    edits.delete_first,
    edits.edits,
    asset.owner,
    asset.project,
    asset.file_path
from candidates
inner join {{ ref('lineage_node_keys') }} as node on candidates.node_key = node.node_key
inner join {{ ref('lineage_assets') }} as asset on candidates.asset_key = asset.node_key
left join edits on candidates.node_key = edits.node_key
