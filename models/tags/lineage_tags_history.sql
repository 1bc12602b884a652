-- One row per version of a node's tag from one origin. A table has the tags of its columns.
-- At each moment a certain route beats a guess, and then the shortest wins.
{{ config(meta={'lineage_indexes': ['node_id', 'origin_node_id']}) }}
{% set ranks = lineage_graph.evidence_ranks() %}
{% set key = ['node_id', 'tag', 'origin_node_id'] %}
{% set route = ['asset_id', 'hops', 'evidence_rank', 'previous_node_id'] %}

with routes as (
    {% for node_id in ['node_id', 'asset_id'] %}
        select
            {{ node_id }} as node_id,
            tag,
            origin_node_id,
            asset_id,
            hops,
            evidence_rank,
            previous_node_id,
            valid_from,
            valid_until
        from {{ ref('lineage_tag_walks') }}
        {{ 'where node_id != asset_id' if loop.last }}

        union all
    {% endfor %}

    select
        node_id,
        tag,
        node_id as origin_node_id,
        asset_id,
        0 as hops,
        {{ ranks.declared }} as evidence_rank,
        null as previous_node_id,
        valid_from,
        valid_until
    from {{ ref('lineage_tag_statements') }}
    where kind = 'label'
),

ranked as (
    select
        *,
        row_number() over (
            partition by node_id, tag, origin_node_id
            order by
                case when evidence_rank = {{ ranks.inferred }} then 1 else 0 end,
                hops,
                evidence_rank,
                {{ lineage_graph.in_byte_order('previous_node_id') }} nulls first,
                valid_from,
                valid_until
        ) as precedence,
        min(valid_from) over (partition by node_id, tag, origin_node_id) as first_from,
        max(valid_until) over (partition by node_id, tag, origin_node_id) as last_until
    from routes
),

-- For most, the best route has held all along, which saves the work of finding versions.
steady as (
    select * from ranked
    where precedence = 1 and valid_from = first_from and valid_until = last_until
),

changing as (
    select ranked.*
    from ranked
    left join steady
        on ranked.node_id = steady.node_id and ranked.tag = steady.tag and ranked.origin_node_id = steady.origin_node_id
    where steady.node_id is null
),

versions as (
    select
        {{ (key + route) | join(', ') }},
        valid_from,
        nullif(valid_until, {{ lineage_graph.end_of_time() }}) as valid_to
    from steady

    union all

    select * from ({{ lineage_graph.versions('changing', key, route) }}) as changed
),

types as (
    select
        node_id,
        node_type,
        row_number() over (partition by node_id order by valid_from desc) as place
    from {{ ref('lineage_nodes_history') }}
    where node_type != 'column'
)

select
    versions.node_id,
    coalesce(types.node_type, 'column') as node_type,
    versions.tag,
    versions.origin_node_id,
    versions.hops,
    {{ lineage_graph.evidence_of('versions.evidence_rank') }} as evidence,
    versions.asset_id,
    versions.previous_node_id,
    versions.valid_from,
    versions.valid_to
from versions
left join types on versions.node_id = types.node_id and types.place = 1
