-- One row per asset that people use, or may. All that counts as a use is decided here.
with tables as (
    select * from {{ ref('lineage_table_traits') }}
),

-- Whatever is no table is there for someone: an exposure, a metric, a reader, a job or an asset of the seeds.
-- Of a BI tool, only a chart or a dashboard is. But Looker keeps most of those where we cannot see them.
consumers as (
    select
        node_key,
        case when bi_type in ('field', 'bi_dataset') then 'lookml' else 'consumer' end as use_type,
        node_type not in ('operation', 'function', 'field', 'bi_dataset') as is_sure
    from {{ ref('lineage_assets') }}
    where
        node_type not in ('test', 'analysis', 'listing')
        and not {{ lineage_graph.is_table_type('node_type') }}
        and not is_archived
        and (node_type not in ('field', 'bi_dataset') or bi_tool = 'looker')
),

watched as (
    select distinct tables.node_key
    from tables
    inner join {{ ref('lineage_watches') }} as watches on {{ lineage_graph.is_watched('tables', 'watches') }}
),

-- Other projects may ref a public model, and MetricFlow reads its time spine, with no edge to show for it.
-- What lies in another system has readers there, unless a feed watches that system.
offered as (
    select
        tables.node_key,
        case when tables.is_public then 'public' when tables.is_time_spine then 'time_spine' else 'elsewhere' end
            as use_type,
        false as is_sure
    from tables
    left join watched on tables.node_key = watched.node_key
    where
        tables.is_public
        or tables.is_time_spine
        or (tables.node_type = 'dataset' and tables.node_id like '%/%' and watched.node_key is null)
),

-- A table outside dbt has no project, and takes any use as its project's.
projects_with_uses as (
    select distinct coalesce(tables.project, '') as project
    from {{ ref('lineage_asset_closure') }} as closure
    inner join consumers on closure.node_key = consumers.node_key and consumers.is_sure
    inner join tables on closure.root_key = tables.node_key
),

products as (
    select * from tables
    where node_type in ('model', 'snapshot', 'view', 'table', 'dataset') and not is_scaffolding and not is_ephemeral
),

ends as (
    select node_key from products
    union
    select node_key from consumers
    union
    select node_key from offered
),

-- Where nothing says what is used, all would look dead. The last tables are then presumed to be the point of it.
final_tables as (
    select
        products.node_key,
        'final_table' as use_type,
        false as is_sure
    from products
    left join projects_with_uses as known on coalesce(products.project, known.project) = known.project
    where
        known.project is null
        and products.node_key not in (select offered.node_key from offered)
        and products.node_key not in (select watched.node_key from watched)
        and products.node_key not in (
            select closure.root_key from {{ ref('lineage_asset_closure') }} as closure
            inner join ends on closure.node_key = ends.node_key
        )
)

select * from consumers
union all
select * from offered
union all
select * from final_tables
