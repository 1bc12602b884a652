-- One row per node, tag, origin and period of a route between them. Periods may overlap.
-- This query gives the origins, and macros/tags/walk.sql adds the rest.
-- depends_on: {{ ref('lineage_tag_steps') }}
{{ config(meta={'lineage_walks_tags': true}) }}
{% set ranks = lineage_graph.evidence_ranks() %}

with origins as (
    select * from {{ ref('lineage_tag_statements') }}
    where kind = 'tag'
),

-- A tag on a whole table may be in any of its columns.
spread as (
    select
        origins.node_id as origin_node_id,
        origins.tag,
        part.node_id,
        origins.asset_id,
        {{ ranks.inferred }} as evidence_rank,
        origins.node_id as previous_node_id,
        greatest(origins.valid_from, part.valid_from) as valid_from,
        least(origins.valid_until, coalesce(part.valid_to, origins.valid_until)) as valid_until
    from origins
    inner join {{ ref('lineage_nodes_history') }} as part on origins.node_id = part.parent_node_id
    where part.node_type = 'column'
),

starts as (
    select
        node_id as origin_node_id,
        tag,
        node_id,
        asset_id,
        {{ ranks.declared }} as evidence_rank,
        cast(null as varchar) as previous_node_id,
        valid_from,
        valid_until
    from origins

    union all

    select * from ({{ lineage_graph.through_gates('spread', ref('lineage_tag_gates')) }}) as passed
),

merged as (
    {{ lineage_graph.merged_periods(
        'starts', ['origin_node_id', 'tag', 'node_id', 'asset_id', 'evidence_rank', 'previous_node_id']
    ) }}
)

-- The casts keep Snowflake from sizing these columns for the first level's values.
select
    cast(origin_node_id as varchar) as origin_node_id,
    cast(tag as varchar) as tag,
    cast(node_id as varchar) as node_id,
    cast(asset_id as varchar) as asset_id,
    cast(0 as integer) as hops,
    cast(evidence_rank as integer) as evidence_rank,
    cast(previous_node_id as varchar) as previous_node_id,
    valid_from,
    valid_until
from merged
