-- One row per period in which any feed described a resource in the same way.
with seen as (
    select
        periods.project,
        periods.feed,
        periods.stream,
        listed.member_key as node_id,
        listed.member_hash as resource_hash,
        periods.last_seen_at,
        periods.valid_from,
        periods.valid_until
    from {{ ref('lineage_observation_periods') }} as periods
    inner join {{ lineage_graph.staged_rows('sets') }} as listed on periods.content_hash = listed.set_hash
),

drops as (
    select
        edges.to_node_id as node_id,
        periods.last_seen_at as dropped_at
    from {{ ref('lineage_observation_periods') }} as periods
    inner join {{ lineage_graph.staged_rows('edges') }} as edges on periods.content_hash = edges.content_hash
    where edges.edge_type = 'drops'
),

until_dropped as (
    select
        seen.project,
        seen.feed,
        seen.stream,
        seen.resource_hash,
        seen.valid_from,
        min(least(seen.valid_until, coalesce(drops.dropped_at, seen.valid_until))) as valid_until
    from seen
    left join drops on seen.node_id = drops.node_id and seen.last_seen_at < drops.dropped_at
    group by
        seen.project, seen.feed, seen.stream, seen.resource_hash, seen.valid_from, seen.last_seen_at
),

observed as ({{ lineage_graph.merged_periods('until_dropped', ['project', 'feed', 'stream', 'resource_hash']) }}),

periods as (
    select
        project,
        feed,
        stream,
        resource_hash,
        catalog_hash,
        valid_from,
        valid_until,
        analysis_hash,
        analysed_at,
        has_changed_since,
        failure
    from {{ ref('lineage_resource_periods') }}

    union all

    select
        project,
        feed,
        stream,
        resource_hash,
        resource_hash as catalog_hash,
        valid_from,
        valid_until,
        null as analysis_hash,
        null as analysed_at,
        null as has_changed_since,
        null as failure
    from observed
)

select
    periods.project,
    periods.feed,
    periods.stream,
    {% for name in lineage_graph.staged_columns('resources') if name != 'node_id' %}
        resources.{{ name }},
    {% endfor %}
    coalesce(aliases.node_id, resources.node_id) as node_id,
    periods.analysis_hash,
    periods.analysed_at,
    periods.failure,
    analyses.sql_hash,
    periods.catalog_hash,
    periods.valid_from,
    periods.valid_until,
    case
        when analyses.status in ('failed', 'not_compiled') then analyses.status
        when periods.has_changed_since then 'out_of_date'
        else analyses.status
    end as analysis_status,
    -- Where several resources name one relation, its producer describes it.
    case
        when aliases.node_id is not null then 10
        when {{ lineage_graph.is_bi('resources', 'periods.feed') }} then 9
        when {{ lineage_graph.is_feed_with('periods.feed', 'defines_tables') }} then 6
        when periods.feed != 'dbt' then case when resources.parent_id is null then 8 else 7 end
        when resources.file_path is null then 4  -- a ref to another project's model
        when resources.node_type = 'model' then 1
        when resources.node_type = 'snapshot' then 2
        when resources.node_type = 'seed' then 3
        else 5
    end as precedence,
    analyses.reason as analysis_reason,
    coalesce(analyses.status = 'parsed', false) as lists_all_columns
from periods
inner join {{ lineage_graph.staged_rows('resources') }} as resources on periods.resource_hash = resources.resource_hash
left join {{ lineage_graph.staged_rows('analyses') }} as analyses on periods.analysis_hash = analyses.analysis_hash
left join {{ ref('lineage_reader_aliases') }} as aliases on resources.node_id = aliases.reader_id
