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

-- Two projects may build one relation, as after a rename. What one has not read, the other cannot vouch for.
unread as (
    select
        declared.content_hash,
        declared.from_asset_id,
        declared.from_node_id,
        declared.to_node_id,
        'reads' as edge_type,
        'unknown' as detail,
        'inferred' as evidence,
        declared.is_star,
        declared.drop_group,
        declared.is_via_ref,
        declared.project,
        declared.to_asset_id,
        declared.feed,
        declared.valid_from,
        declared.valid_to
    from declared
    inner join {{ ref('lineage_resource_history') }} as resources
        on
            declared.content_hash = resources.resource_hash
            and declared.project = resources.project
            and declared.valid_from = resources.valid_from
    where coalesce(resources.analysis_status, '') not in ('parsed', 'partial')
),

claims as (
    select *, -1 as precedence from unread
    union all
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
