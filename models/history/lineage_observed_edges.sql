-- One row per period in which a job, or a reader, was seen to use an edge.
with seen as (
    select distinct
        edges.*,
        periods.project,
        periods.feed,
        periods.job_id,
        periods.model_id,
        periods.last_seen_at,
        periods.query_count,
        periods.valid_from,
        periods.valid_until
    from {{ ref('lineage_observation_periods') }} as periods
    inner join {{ lineage_graph.staged_rows('edges') }} as edges on periods.content_hash = edges.content_hash
),

-- Raw also holds what only a withdrawn load declared.
declared as (
    select
        resource_hash,
        node_id,
        materialized
    from {{ lineage_graph.staged_rows('resources') }} as resources
    where resource_hash in (select periods.resource_hash from {{ ref('lineage_resource_periods') }} as periods)
),

refs as (
    select distinct
        edges.from_node_id,
        edges.to_node_id
    from {{ lineage_graph.staged_rows('edges') }} as edges
    inner join declared on edges.content_hash = declared.resource_hash
),

ephemerals as (
    select node_id from declared
    where materialized = 'ephemeral'
),

-- A run sees through ephemerals, to tables that dbt has already linked by way of them.
behind_ephemerals as (
    select
        from_asset_id,
        model_id
    from seen
    where
        model_id in (
            select refs.to_node_id from refs
            inner join ephemerals on refs.from_node_id = ephemerals.node_id
        )
        and from_asset_id in (
            select refs.from_node_id from refs
            inner join ephemerals on refs.to_node_id = ephemerals.node_id
        )
    except
    select
        from_node_id,
        to_node_id
    from refs
),

-- A dropped table that fed another stays, since it may be scratch space that every run makes anew.
drops as (
    select
        to_node_id as node_id,
        last_seen_at as dropped_at
    from seen
    where
        edge_type = 'drops'
        and to_node_id not in (
            select onward.from_node_id from seen as onward
            where onward.edge_type = 'depends_on' and onward.to_node_id != onward.job_id
        )
),

known_columns as (
    select distinct
        asset_id,
        node_id
    from {{ ref('lineage_column_claims') }}
    where asset_id in (
        select seen.from_asset_id from seen
        union
        select seen.to_asset_id from seen
    )
),

-- A reported field that is no column of its table may mean any of them.
unmatched_fields as (
    {% for side in ['from', 'to'] %}
        select distinct
            seen.content_hash,
            seen.from_asset_id,
            seen.to_asset_id
        from seen
        left join known_columns on seen.{{ side }}_node_id = known_columns.node_id
        where
            {{ lineage_graph.is_feed_with('seen.feed', 'names_jobs') }}
            and seen.{{ side }}_node_id != seen.{{ side }}_asset_id
            and seen.{{ side }}_asset_id in (select listed.asset_id from known_columns as listed)
            and known_columns.node_id is null
        {{ 'union' if not loop.last }}
    {% endfor %}
),

first_drops as (
    select
        seen.to_asset_id,
        seen.last_seen_at,
        min(drops.dropped_at) as dropped_at
    from seen
    inner join drops on seen.to_asset_id = drops.node_id and seen.last_seen_at < drops.dropped_at
    group by seen.to_asset_id, seen.last_seen_at
)

select
    seen.from_asset_id,
    seen.from_node_id,
    coalesce(aliases.node_id, seen.to_asset_id) as to_asset_id,
    coalesce(aliases.node_id, seen.to_node_id) as to_node_id,
    seen.edge_type,
    case
        when seen.edge_type = 'reads' and unmatched_fields.content_hash is not null then 'unknown' else seen.detail
    end as detail,
    seen.evidence,
    seen.is_star,
    seen.drop_group,
    seen.project,
    seen.feed,
    seen.job_id,
    seen.model_id,
    seen.last_seen_at,
    seen.query_count,
    seen.valid_from,
    least(seen.valid_until, coalesce(first_drops.dropped_at, seen.valid_until)) as valid_until
from seen
left join {{ ref('lineage_reader_aliases') }} as aliases on seen.to_node_id = aliases.reader_id
left join behind_ephemerals as hidden on seen.from_asset_id = hidden.from_asset_id and seen.model_id = hidden.model_id
left join first_drops on seen.to_asset_id = first_drops.to_asset_id and seen.last_seen_at = first_drops.last_seen_at
left join unmatched_fields
    on
        seen.content_hash = unmatched_fields.content_hash
        and seen.from_asset_id = unmatched_fields.from_asset_id
        and seen.to_asset_id = unmatched_fields.to_asset_id
where seen.edge_type != 'drops' and hidden.model_id is null
