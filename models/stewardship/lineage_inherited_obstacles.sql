-- One row per dead node and obstacle: its own, or else that of the nearest of all that must be deleted with it.
-- Each `origin` is a number of hops and the key of the node that has the obstacle.
{{ config(meta={'lineage_indexes': ['node_key']}) }}

with dead as (
    select * from {{ ref('lineage_dead_nodes') }}
),

dead_assets as (
    select node_key from dead
    where node_key = asset_key
),

dead_columns as (
    select * from dead
    where node_key != asset_key
),

own as (
    select * from {{ ref('lineage_own_obstacles') }}
),

assets_below as (
    select
        node_key as root_key,
        node_key,
        0 as hops
    from dead_assets

    union all

    select
        closure.root_key,
        closure.node_key,
        closure.hops
    from {{ ref('lineage_asset_closure') }} as closure
    inner join dead_assets on closure.root_key = dead_assets.node_key
),

of_assets as (
    select
        assets_below.root_key as node_key,
        own.obstacle,
        min({{ lineage_graph.with_key('assets_below.hops', 'own.node_key') }}) as origin
    from assets_below
    inner join own on assets_below.node_key = own.node_key
    group by assets_below.root_key, own.obstacle
),

readers as ({{ lineage_graph.readers_of_columns('dead_columns', ref('lineage_keyed_edges')) }}),

at_columns as (
    {% for key in ['node_key', 'asset_key'] %}
        select
            dead_columns.node_key,
            own.obstacle,
            {{ lineage_graph.with_key(0, 'own.node_key') }} as origin
        from dead_columns
        inner join own on dead_columns.{{ key }} = own.node_key

        union all
    {% endfor %}

    select
        readers.node_key,
        of_assets.obstacle,
        min({{ lineage_graph.with_key(1, 'of_assets.origin') }}) as origin
    from readers
    inner join of_assets on readers.reader_key = of_assets.node_key
    group by readers.node_key, of_assets.obstacle
),

origins as (
    select * from of_assets
    union all
    select * from at_columns
    union all
    select
        closure.root_key as node_key,
        at_columns.obstacle,
        {{ lineage_graph.with_key('closure.hops', 'at_columns.origin') }} as origin
    from {{ ref('lineage_value_closure') }} as closure
    inner join dead_columns on closure.root_key = dead_columns.node_key
    inner join at_columns on closure.node_key = at_columns.node_key
)

select
    node_key,
    obstacle,
    {{ lineage_graph.key_in('min(origin)') }} as origin_key
from origins
group by node_key, obstacle
