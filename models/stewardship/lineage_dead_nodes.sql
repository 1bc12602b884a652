-- One row per table, analysis or asset of a BI tool that leads to no use, and per such column of a table that does.
-- `action` says how it is deleted, and is null for what is not ours to delete.
{{ config(meta={'lineage_indexes': ['node_key']}) }}

with traits as (
    select * from {{ ref('lineage_table_traits') }}
),

dead_assets as (
    select
        asset.node_key,
        asset.node_key as asset_key,
        case
            when traits.node_key is null or asset.node_type = 'external' or traits.is_of_another_project then null
            when asset.node_type = 'source' then 'undeclare'
            else 'delete'
        end as action
    from {{ ref('lineage_assets') }} as asset
    left join traits on asset.node_key = traits.node_key
    left join {{ ref('lineage_used_assets') }} as used on asset.node_key = used.node_key
    left join {{ ref('lineage_uses') }} as uses on asset.node_key = uses.node_key
    where
        (traits.node_key is not null or asset.node_type = 'analysis' or asset.bi_type is not null)
        and (used.node_key is null or uses.use_type = 'final_table')
),

value_edges as (
    select * from {{ ref('lineage_keyed_edges') }}
    where edge_type = 'value'
),

computed as (
    select distinct to_key from value_edges
),

dead_columns as (
    select
        node.node_key,
        node.asset_key,
        case traits.node_type
            when 'model' then traits.is_built_by_dbt
            when 'seed' then not traits.is_declared_as_source
            when 'snapshot' then position('.dbt_' in lower(node.full_name)) = 0
            when 'source' then false
            else computed.to_key is not null
        end as is_ours
    from {{ ref('lineage_node_keys') }} as node
    inner join traits on node.asset_key = traits.node_key
    inner join {{ ref('lineage_used_assets') }} as used on node.asset_key = used.node_key
    left join {{ ref('lineage_nearest_uses') }} as nearest on node.node_key = nearest.node_key
    left join computed on node.node_key = computed.to_key
    where node.node_type = 'column' and nearest.node_key is null
),

-- What `*` copies goes by itself, once all that it copies has gone.
copies as (
    select
        value_edges.to_key,
        count(case when value_edges.is_star and origin.is_ours then 1 end) = count(*) as does_follow
    from value_edges
    left join dead_columns as origin on value_edges.from_key = origin.node_key
    group by value_edges.to_key
    having max(case when value_edges.is_star then 1 else 0 end) = 1
),

dead as (
    select * from dead_assets

    union all

    select
        dead_columns.node_key,
        dead_columns.asset_key,
        case
            when not dead_columns.is_ours then null
            when copies.does_follow then 'follows'
            when copies.to_key is not null then 'exclude'
            else 'remove'
        end as action
    from dead_columns
    left join copies on dead_columns.node_key = copies.to_key
),

-- An asset has more below it than any of its readers has, so this orders them without a walk.
below as (
    select
        root_key,
        cast(count(*) as integer) as assets_below
    from {{ ref('lineage_asset_closure') }}
    group by root_key
)

select
    dead.*,
    coalesce(below.assets_below, 0) as assets_below
from dead
left join below on dead.asset_key = below.root_key
