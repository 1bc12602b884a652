-- One row per candidate and obstacle, in words. A view, so that a feed is stale as of now.
{{ config(materialized='lineage_view') }}
{% set shaping = lineage_graph.feeds_with('has_edges') + lineage_graph.feeds_with('has_columns') %}
{% set terms, confidences = lineage_graph.deletion_obstacles(), lineage_graph.deletion_confidences() %}
{% set allowed = lineage_graph.looked_up('found.obstacle', zip(terms, terms.values() | map(attribute='allows'))) %}
{% set reason = lineage_graph.looked_up('found.obstacle', zip(terms, terms.values() | map(attribute='reason'))) %}

with stale as (
    select min({{ lineage_graph.in_byte_order('feed') }}) as feed
    from {{ ref('lineage_feeds') }}
    where is_stale and feed in ({{ lineage_graph.text_literals(shaping) }})
),

found as (
    select
        inherited.node_key,
        inherited.obstacle,
        own.detail,
        inherited.origin_key
    from {{ ref('lineage_inherited_obstacles') }} as inherited
    inner join {{ ref('lineage_own_obstacles') }} as own
        on inherited.origin_key = own.node_key and inherited.obstacle = own.obstacle
    cross join stale
    where inherited.obstacle != 'stale_feed' or stale.feed is null

    union all

    select
        dead.node_key,
        'stale_feed' as obstacle,
        stale.feed as detail,
        dead.node_key as origin_key
    from {{ ref('lineage_dead_nodes') }} as dead
    cross join stale
    where stale.feed is not null
)

select
    found.node_key,
    found.obstacle,
    {{ lineage_graph.looked_up(allowed, confidences.items()) }} as confidence_rank,
    {{ reason }} || coalesce(found.detail, '') as reason,
    case when origin.asset_key != dead.asset_key then origin.full_name end as origin_name
from found
inner join {{ ref('lineage_dead_nodes') }} as dead on found.node_key = dead.node_key
inner join {{ ref('lineage_node_keys') }} as origin on found.origin_key = origin.node_key
where dead.action is not null
