-- One row per asset that reaches more than one project, its own included.
with named as (
    select distinct
        assets.node_key,
        resources.project
    from {{ ref('lineage_assets') }} as assets
    inner join {{ ref('lineage_resources') }} as resources on assets.node_id = resources.node_id
    where resources.feed = 'dbt'
),

reached as (
    select
        node_key,
        project
    from named

    union

    select
        closure.root_key as node_key,
        named.project
    from {{ ref('lineage_asset_closure') }} as closure
    inner join named on closure.node_key = named.node_key
),

shared as (
    select
        node_key,
        cast(count(*) as integer) as project_count,
        {{ lineage_graph.listed('project') }} as projects
    from reached
    group by node_key
    having count(*) > 1
)

select
    assets.node_id,
    assets.full_name as name,
    assets.node_type,
    assets.project,
    shared.project_count,
    shared.projects,
    assets.criticality,
    assets.owner
from shared
inner join {{ ref('lineage_assets') }} as assets on shared.node_key = assets.node_key
