-- One row per column that dbt describes now. One that the graph does not know has no key.
with annotations as ({{ lineage_graph.annotation_periods(ref('lineage_member_spans')) }}),

written as (
    select * from annotations
    where kind = 'description' and valid_until = {{ lineage_graph.end_of_time() }}
),

known as (
    select
        node.node_key,
        node.node_id,
        asset.node_id as asset_id,
        {{ lineage_graph.column_name('node.node_id', 'asset.node_id') }} as name
    from {{ ref('lineage_node_keys') }} as node
    inner join {{ ref('lineage_node_keys') }} as asset on node.asset_key = asset.node_key
    where node.node_type = 'column'
),

placed as (
    select
        known.node_key,
        coalesce(known.node_id, {{ lineage_graph.presumed_column_id('written.asset_id', 'written.column_name') }})
            as node_id,
        written.body as description,
        written.is_of_source,
        case when known.name = replace(written.column_name, '"', '') then 0 else 1 end as spelling_rank
    from written
    left join known
        on
            written.asset_id = known.asset_id
            and {{ lineage_graph.plain_spelling('written.column_name') }}
            = {{ lineage_graph.plain_spelling('known.name') }}
),

-- Where a model and a source name one table, the model describes it.
ranked as (
    select
        *,
        row_number() over (
            partition by node_id order by spelling_rank, is_of_source, {{ lineage_graph.in_byte_order('description') }}
        ) as place
    from placed
)

select
    node_key,
    node_id,
    description
from ranked
where place = 1
