-- One row per period in which an analysis, a catalog or an edge says that a column exists.
{{ config(materialized='lineage_view') }}

with analysed as (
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
    from {{ ref('lineage_resource_history') }} as resources
    inner join {{ ref('lineage_stg_columns') }} as listed on resources.analysis_hash = listed.content_hash
    left join {{ ref('lineage_stg_columns') }} as typed
        on resources.catalog_hash = typed.content_hash and listed.node_id = typed.node_id
),

-- Parsed SQL is newer than any catalog, so the catalog adds columns only where the SQL cannot list them all.
catalogued as (
    select
        listed.node_id,
        listed.asset_id,
        listed.data_type,
        listed.expression,
        listed.logic_hash,
        listed.evidence,
        resources.unique_id,
        resources.project,
        resources.precedence + 10 as precedence,
        resources.valid_from,
        resources.valid_to
    from {{ ref('lineage_resource_history') }} as resources
    inner join {{ ref('lineage_stg_columns') }} as listed
        on resources.catalog_hash = listed.content_hash and resources.node_id = listed.asset_id
    where not resources.lists_all_columns
),

named_by_readers as (
    select distinct
        from_node_id as node_id,
        from_asset_id as asset_id,
        cast(null as varchar) as data_type,
        cast(null as varchar) as expression,
        cast(null as varchar) as logic_hash,
        'inferred' as evidence,
        cast(null as varchar) as unique_id,
        cast(null as varchar) as project,
        20 as precedence,
        valid_from,
        valid_to
    from {{ ref('lineage_links_history') }}
    where from_node_id != from_asset_id
)

select * from analysed
union all
select * from catalogued
union all
select * from named_by_readers
