-- One row per version of an edge, with the internal `reads` edges that lineage_edges_history leaves out.
with declared as (
    select
        edges.*,
        resources.project,
        resources.node_id as to_asset_id,
        'dbt' as feed,
        resources.valid_from,
        resources.valid_to
    from {{ ref('lineage_resource_history') }} as resources
    inner join {{ ref('lineage_stg_edges') }} as edges on resources.resource_hash = edges.content_hash
),

parents as (
    select distinct
        content_hash as resource_hash,
        from_node_id
    from declared
),

parsed as (
    select
        edges.*,
        resources.project,
        resources.node_id as to_asset_id,
        'dbt_sql' as feed,
        resources.valid_from,
        resources.valid_to
    from {{ ref('lineage_resource_history') }} as resources
    inner join {{ ref('lineage_stg_edges') }} as edges on resources.analysis_hash = edges.content_hash
    left join parents on resources.resource_hash = parents.resource_hash and edges.from_asset_id = parents.from_node_id
    -- Old SQL still tells what a model used, but not that it uses nothing else.
    where
        (not edges.is_via_ref or parents.from_node_id is not null)
        and (edges.edge_type != 'reads' or resources.analysis_status != 'out_of_date')
),

claims as (
    select *, {{ lineage_graph.weakness_of('evidence') }} as precedence from declared
    union all
    select *, {{ lineage_graph.weakness_of('evidence') }} as precedence from parsed
),

versions as (
    {{ lineage_graph.versions(
        'claims',
        key=['from_node_id', 'to_node_id', 'edge_type'],
        attributes=['from_asset_id', 'to_asset_id', 'detail', 'evidence', 'is_star', 'drop_group', 'feed', 'project'],
    ) }}
)

select * from versions
