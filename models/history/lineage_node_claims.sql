-- One row per period in which a resource, a column list or an edge says that a node exists.
{{ config(materialized='lineage_view') }}

with resources as (
    select
        *,
        -- Where several resources name one relation, its producer describes it.
        case node_type when 'model' then 1 when 'snapshot' then 2 when 'seed' then 3 else 4 end as precedence
    from {{ ref('lineage_resource_history') }}
),

listed_columns as (
    select
        listed.node_id,
        listed.asset_id,
        typed.data_type,
        listed.expression,
        listed.logic_hash,
        listed.evidence,
        resources.unique_id,
        resources.project,
        resources.precedence,
        resources.valid_from,
        resources.valid_to
    from resources
    inner join {{ ref('lineage_stg_columns') }} as listed on resources.analysis_hash = listed.content_hash
    left join {{ ref('lineage_stg_columns') }} as typed
        on resources.catalog_hash = typed.content_hash and listed.node_id = typed.node_id

    union all

    -- Parsed SQL is newer than any catalog, so the catalog adds columns only where the SQL cannot list them all.
    select
        listed.node_id,
        listed.asset_id,
        listed.data_type,
        listed.expression,
        listed.logic_hash,
        listed.evidence,
        resources.unique_id,
        resources.project,
        resources.precedence + 5 as precedence,
        resources.valid_from,
        resources.valid_to
    from resources
    inner join {{ ref('lineage_stg_columns') }} as listed
        on resources.catalog_hash = listed.content_hash and resources.node_id = listed.asset_id
    where not resources.lists_all_columns
),

read_columns as (
    select distinct
        from_node_id,
        from_asset_id,
        valid_from,
        valid_to
    from {{ ref('lineage_links_history') }}
    where from_node_id != from_asset_id
),

read_assets as (
    select distinct
        from_asset_id,
        valid_from,
        valid_to
    from {{ ref('lineage_links_history') }}
)

select
    node_id, node_type, name, full_name, cast(null as varchar) as parent_node_id, unique_id, project, materialized,
    cast(null as varchar) as data_type, cast(null as varchar) as expression, cast(null as varchar) as logic_hash,
    'declared' as evidence, precedence, valid_from, valid_to
from resources

union all

select
    node_id, 'column', {{ lineage_graph.column_name('node_id', 'asset_id') }}, null, asset_id, unique_id, project, null,
    data_type, expression, logic_hash, evidence, precedence, valid_from, valid_to
from listed_columns

union all

select
    from_node_id, 'column', {{ lineage_graph.column_name('from_node_id', 'from_asset_id') }}, null, from_asset_id,
    null, null, null, null, null, null, 'inferred', 20, valid_from, valid_to
from read_columns

union all

select
    from_asset_id, 'external', from_asset_id, from_asset_id, null,
    null, null, null, null, null, null, 'parsed', 20, valid_from, valid_to
from read_assets
