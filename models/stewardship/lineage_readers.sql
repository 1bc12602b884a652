-- One row per reader, job or viewed chart or dashboard, and table or column that it was seen to read.
{{ config(materialized='lineage_view') }}

with readings as (
    select
        reader.node_key as reader_key,
        node.node_key,
        sum(seen.query_count) as read_count,
        max(seen.last_seen_at) as last_read_at
    from {{ ref('lineage_observed_edges') }} as seen
    inner join {{ ref('lineage_assets') }} as reader on seen.to_node_id = reader.node_id
    inner join {{ ref('lineage_node_keys') }} as node on seen.from_node_id = node.node_id
    where
        (reader.node_type in ('reader', 'job') or reader.bi_type is not null)
        and seen.edge_type in ('depends_on', 'required')
    group by reader.node_key, node.node_key

    union all

    select
        bi_reads.reader_key,
        bi_reads.from_key as node_key,
        reader.view_count as read_count,
        reader.last_used_at as last_read_at
    from {{ ref('lineage_bi_reads') }} as bi_reads
    inner join {{ ref('lineage_assets') }} as reader on bi_reads.reader_key = reader.node_key
    where coalesce(reader.view_count > 0, reader.last_used_at is not null)
)

-- Where both the tool and the warehouse have counted, they have counted the same reads.
select
    reader.node_id as reader_id,
    reader.full_name as reader_name,
    coalesce(reader.bi_type, reader.node_type) as reader_type,
    node.node_id,
    node.full_name as name,
    node.node_type,
    {{ lineage_graph.capped_integer('max(readings.read_count)') }} as read_count,
    max(readings.last_read_at) as last_read_at
from readings
inner join {{ ref('lineage_assets') }} as reader on readings.reader_key = reader.node_key
inner join {{ ref('lineage_node_keys') }} as node on readings.node_key = node.node_key
group by
    reader.node_id, reader.full_name, reader.bi_type, reader.node_type, node.node_id, node.full_name, node.node_type
