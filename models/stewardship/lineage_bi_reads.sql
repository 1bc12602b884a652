-- One row per table or column, and chart or dashboard that reads it, itself or by way of a field, a dataset or a chart.
with direct as (
    select distinct
        edges.from_key,
        edges.to_asset_key
    from {{ ref('lineage_keyed_edges') }} as edges
    inner join {{ ref('lineage_assets') }} as reader on edges.to_asset_key = reader.node_key
    inner join {{ ref('lineage_assets') }} as input on edges.from_asset_key = input.node_key
    where
        reader.bi_type is not null
        and input.bi_type is null
        and edges.edge_type in ('depends_on', 'required')
        and edges.evidence_rank < {{ lineage_graph.evidence_ranks().inferred }}
),

reached as (
    select
        from_key,
        to_asset_key as reader_key
    from direct
    union
    select
        direct.from_key,
        closure.node_key as reader_key
    from direct
    inner join {{ ref('lineage_asset_closure') }} as closure on direct.to_asset_key = closure.root_key
)

select reached.*
from reached
inner join {{ ref('lineage_assets') }} as reader on reached.reader_key = reader.node_key
where reader.bi_type in ('chart', 'dashboard') and not reader.is_archived
