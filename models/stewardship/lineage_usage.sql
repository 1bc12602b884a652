-- One row per table and per column. `unused` needs a feed that has watched long enough, and no blind spot in the way.
{% set days = lineage_graph.watch_days() %}
{% set inferred = lineage_graph.evidence_ranks().inferred %}
{% set unread_words %}
    case
        when gaps.gap = 'unmatched_table' then 'the table ' || gaps.name || ' of a BI tool matches nothing'
        else 'the code of ' || gaps.name || ' has not been read'
    end
{% endset %}

with uses as (
    select
        edges.from_key,
        -- A field or a dataset runs only for a chart.
        edges.evidence_rank < {{ inferred }}
        and (reader.bi_type is null or coalesce({{ lineage_graph.is_sure_way('used.way') }}, false)) as is_sure,
        edges.is_opaque,
        reader.full_name as reader_name,
        reader.node_key as reader_key
    from {{ ref('lineage_keyed_edges') }} as edges
    inner join {{ ref('lineage_assets') }} as reader on edges.to_asset_key = reader.node_key
    left join {{ ref('lineage_used_assets') }} as used on reader.node_key = used.node_key
    where
        edges.from_asset_key != edges.to_asset_key
        and reader.node_type != 'test'
        and (not reader.is_archived or used.node_key is not null)
),

readers as (
    select
        from_key,
        cast(count(distinct case when is_sure then reader_key end) as integer) as reader_count,
        min({{ lineage_graph.in_byte_order('reader_name') }}) as first_reader,
        min({{ lineage_graph.in_byte_order('case when is_opaque then reader_name end') }}) as opaque_reader
    from uses
    group by from_key
),

last_reads as (
    select
        from_node_id,
        max(last_seen_at) as last_read_at
    from (
        select
            from_node_id,
            last_seen_at
        from {{ ref('lineage_observed_edges') }}
        union all
        select
            node_id,
            last_read_at
        from {{ ref('lineage_readers') }}
        where reader_type in ('chart', 'dashboard')
    ) as readings
    group by from_node_id
),

-- What could hide a reader of any table. Unread code hides none where the warehouse itself reports every read.
general_doubt as (
    select
        (
            select min({{ lineage_graph.in_byte_order("gaps.name || ': ' || gaps.reason") }})
            from {{ ref('lineage_feed_gaps') }} as gaps
            where gaps.gap in ('rejected_events', 'needs_alias')
        ) as lost_events,
        (
            select min({{ lineage_graph.in_byte_order(unread_words) }})
            from {{ ref('lineage_asset_gaps') }} as gaps
            where gaps.is_unread
        ) as unread_code
),

arrivals as ({{ lineage_graph.arrivals(ref('lineage_nodes_history'), ref('lineage_baselines')) }}),

watched as (
    {{ lineage_graph.watched_tables(
        ref('lineage_assets'), ref('lineage_watches'), ref('lineage_seed_row_history'), ref('lineage_seed_row_matches')
    ) }}
),

judged as (
    select
        node.node_id,
        node.full_name as name,
        node.node_type,
        watched.node_id as asset_id,
        coalesce(readers.reader_count, 0) as reader_count,
        last_reads.last_read_at,
        watched.feed as watched_by,
        watched.watched_since,
        case
            when readers.reader_count > 0 then null
            when readers.first_reader is not null then readers.first_reader || ' seems to read it'
            when table_readers.opaque_reader is not null
                then table_readers.opaque_reader || ' reads its table, and does not say which columns'
            when watched.unmapped_systems is not null
                then 'an unmapped system may read it: ' || watched.unmapped_systems
            when watched.feed is null then 'no feed watches who reads it'
            when watched.is_stale then 'the feed ' || watched.feed || ' is stale'
            when {{ lineage_graph.days_after('watched.watched_since', days) }} > watched.watched_until
                then 'the feed ' || watched.feed || ' has watched for less than {{ days }} days'
            when {{ lineage_graph.days_after('arrivals.added_at', days) }} > watched.watched_until
                then 'it is less than {{ days }} days old'
            when {{ lineage_graph.days_after('last_reads.last_read_at', days) }} > watched.watched_until
                then 'it was read in the last {{ days }} days'
            when general_doubt.lost_events is not null then general_doubt.lost_events
            when not {{ lineage_graph.is_feed_with('watched.feed', 'sees_every_read') }}
                then general_doubt.unread_code
        end as blind_spot,
        watched.criticality,
        watched.owner,
        case when nearest.is_sure then 'yes' when not nearest.is_sure then 'unknown' else 'no' end as leads_to_use,
        nearest_use.node_id as nearest_use_id
    from watched
    inner join {{ ref('lineage_node_keys') }} as node on watched.node_key = node.asset_key
    cross join general_doubt
    left join readers on node.node_key = readers.from_key
    left join readers as table_readers on watched.node_key = table_readers.from_key
    left join last_reads on node.node_id = last_reads.from_node_id
    left join arrivals on node.node_id = arrivals.node_id
    left join {{ ref('lineage_nearest_uses') }} as nearest on node.node_key = nearest.node_key
    left join {{ ref('lineage_node_keys') }} as nearest_use on nearest.use_key = nearest_use.node_key
)

select
    node_id,
    name,
    node_type,
    asset_id,
    reader_count,
    last_read_at,
    watched_by,
    watched_since,
    blind_spot,
    criticality,
    owner,
    case when reader_count > 0 then 'used' when blind_spot is null then 'unused' else 'unknown' end as usage,
    leads_to_use,
    nearest_use_id
from judged
