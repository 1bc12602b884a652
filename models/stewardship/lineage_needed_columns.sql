-- One row per column that a use needs, or an asset on the way to one, other than to compute another column.
{% set inferred = lineage_graph.evidence_ranks().inferred %}

with edges as (
    select * from {{ ref('lineage_keyed_edges') }}
),

all_columns as (
    select * from {{ ref('lineage_node_keys') }}
    where node_type = 'column'
),

-- Where `*` lines columns up, a column that is also named has only the edge for its name.
positional_readers as (
    select distinct to_key from edges
    where edge_type = 'required' and detail = 'position'
),

-- A column in a BI tool is never deleted with ours, so what it names stays needed.
computing as (
    select distinct
        edges.from_key,
        edges.to_asset_key
    from edges
    inner join {{ ref('lineage_assets') }} as reader on edges.to_asset_key = reader.node_key
    where edges.edge_type = 'value' and reader.bi_type is null
),

-- A name that computes a column is needed only if that column is. Contracts and fixtures are edited with the column.
by_edge as (
    select
        edges.from_key as node_key,
        edges.to_key as reader_key,
        case edges.edge_type when 'result' then 'shown' when 'rows' then 'rows' else 'required' end as need,
        edges.evidence_rank = {{ inferred }} as is_unsure
    from edges
    left join computing on edges.from_key = computing.from_key and edges.to_key = computing.to_asset_key
    left join positional_readers on edges.to_key = positional_readers.to_key
    where
        edges.edge_type in ('result', 'rows')
        or (
            edges.edge_type = 'required'
            and case
                when positional_readers.to_key is not null and edges.from_asset_key != edges.to_key then true
                when edges.detail = 'name' then computing.from_key is null or edges.evidence_rank = {{ inferred }}
                else edges.detail not in ('contract', 'unit test', 'incremental')
            end
        )
),

by_opaque_reader as (
    select
        all_columns.node_key,
        edges.to_key as reader_key,
        'opaque' as need,
        true as is_unsure
    from edges
    inner join all_columns on edges.from_key = all_columns.asset_key
    where edges.is_opaque
),

by_own_table as (
    select
        all_columns.node_key,
        all_columns.asset_key as reader_key,
        case when uses.node_key is not null then 'part' when grain.node_key is not null then 'grain' else 'unread' end
            as need,
        uses.node_key is null as is_unsure
    from all_columns
    left join {{ ref('lineage_uses') }} as uses on all_columns.asset_key = uses.node_key
    left join {{ ref('lineage_grain_columns') }} as grain on all_columns.node_key = grain.node_key
    left join {{ ref('lineage_table_traits') }} as traits on all_columns.asset_key = traits.node_key
    where uses.node_key is not null or grain.node_key is not null or traits.has_unread_code
),

needs as (
    select * from by_edge
    union all
    select * from by_opaque_reader
    union all
    select * from by_own_table
),

ways as (
    select
        needs.node_key,
        needs.reader_key,
        needs.need,
        {{ lineage_graph.longer_way('reader.way', 1, 'needs.is_unsure') }} as way
    from needs
    inner join {{ ref('lineage_used_assets') }} as reader on needs.reader_key = reader.node_key
),

-- Any other need says more than `required` does.
ranked as (
    select
        *,
        row_number() over (
            partition by node_key order by way, case when need = 'required' then 1 else 0 end, need, reader_key
        ) as place
    from ways
)

select
    node_key,
    reader_key,
    need,
    way
from ranked
where place = 1
