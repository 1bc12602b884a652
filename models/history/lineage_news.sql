-- One row per change that happened: lineage_changes, less what the graph only came to see, such as a first load.
{{ config(materialized='lineage_view') }}

with first_loads as (
    select
        stream,
        min(observed_at) as observed_at,
        min(case when resources_set is not null then observed_at end) as listed_at
    from {{ ref('lineage_loads') }}
    group by stream
),

-- A first load of events spans many days, and a job is not new on the first of them that shows it.
sightings as (
    select
        periods.valid_from,
        periods.valid_from > min(periods.valid_from) over (partition by periods.stream, periods.job_id)
        and {{ lineage_graph.is_feed_with('periods.feed', 'names_jobs') }} as is_known_job
    from {{ ref('lineage_observation_periods') }} as periods
    inner join first_loads on periods.stream = first_loads.stream and periods.valid_from <= first_loads.observed_at
),

first_moments as (
    select observed_at from {{ ref('lineage_baselines') }}
    union
    select valid_from as observed_at from sightings
    where not is_known_job
),

{% set in_order = 'over (partition by node_id, stream, unique_id order by valid_from)' %}
{% set is_read = "coalesce(analysis_status in ('parsed', 'partial', 'out_of_date'), false)" %}

periods as (
    select
        node_id,
        node_type,
        feed,
        stream,
        valid_from,
        analysis_status,
        coalesce(lists_all_columns, false) or catalog_hash is not null as has_columns,
        {{ is_read }} as is_read,
        lag({{ is_read }}) {{ in_order }} as was_read,
        lag(lists_all_columns) {{ in_order }} as was_whole,
        lag(catalog_hash is not null) {{ in_order }} as was_catalogued,
        coalesce(lag(valid_until) {{ in_order }} >= valid_from, false) as continues,
        coalesce(lag(resource_hash) {{ in_order }} != resource_hash, false) as is_redeclared,
        coalesce(lag(code_hash) {{ in_order }} != code_hash, false) as has_new_code,
        coalesce(lag(sql_hash) {{ in_order }} != sql_hash, false) as has_new_sql,
        coalesce(lag(analysis_hash) {{ in_order }} != analysis_hash, false) as has_new_analysis
    from {{ ref('lineage_resource_history') }}
),

boundaries as (
    select
        periods.node_id,
        periods.valid_from as turned_at,
        periods.valid_from > first_loads.listed_at
        and (periods.is_redeclared or periods.has_new_sql or not periods.continues) as is_edited,
        not periods.continues
        and first_moments.observed_at is not null
        and not coalesce(periods.valid_from > first_loads.listed_at, false) as is_newly_seen,
        periods.continues and periods.is_read and not periods.was_read as is_first_read,
        -- The same SQL, read again now that the columns of its inputs are known.
        periods.continues and periods.has_new_analysis and not (periods.was_whole or periods.has_new_sql) as is_reread,
        periods.continues and not (periods.was_whole or periods.was_catalogued or periods.has_new_sql) as was_unlisted
    from periods
    inner join first_loads on periods.stream = first_loads.stream
    left join first_moments on periods.valid_from = first_moments.observed_at

    union all

    select
        node_id,
        valid_until as turned_at,
        false as is_edited,
        false as is_newly_seen,
        false as is_first_read,
        false as is_reread,
        false as was_unlisted
    from {{ ref('lineage_resource_history') }}
),

-- One row per asset and moment at which a feed began or ceased to describe it in some way.
turns as (
    select
        node_id,
        turned_at,
        count(case when is_edited then 1 end) > 0 as is_edited,
        count(case when is_newly_seen then 1 end) > 0 as is_newly_seen,
        count(case when is_first_read or is_reread then 1 end) > 0 as is_newly_read,
        count(case when is_first_read or was_unlisted then 1 end) > 0 as is_newly_listed
    from boundaries
    group by node_id, turned_at
),

{% set by_version = 'over (partition by node_id order by valid_from)' %}

asset_versions as (
    select
        node_id,
        node_type,
        unique_id,
        valid_from,
        lag(node_type) {{ by_version }} as old_type,
        lag(unique_id) {{ by_version }} as old_unique_id,
        lag(valid_to) {{ by_version }} as old_valid_to
    from {{ ref('lineage_nodes_history') }}
    where node_type != 'column'
),

column_versions as (
    select
        node_id,
        parent_node_id,
        valid_from,
        evidence = 'inferred' as is_only_named,
        lag(evidence) {{ by_version }} = 'inferred' as was_only_named,
        lag(valid_to) {{ by_version }} as old_valid_to
    from {{ ref('lineage_nodes_history') }}
    where node_type = 'column'
),

changes as (
    select
        changed_at,
        change,
        subject,
        node_id,
        asset_id,
        from_node_id,
        edge_type,
        setting,
        old_value,
        new_value
    from {{ ref('lineage_changes') }}

    union all

    -- A deleted model stays in the graph while something still names its table.
    select
        valid_from as changed_at,
        case when unique_id is null then 'removed' else 'added' end as change,
        'asset' as subject,
        node_id,
        node_id as asset_id,
        null as from_node_id,
        null as edge_type,
        null as setting,
        old_type as old_value,
        node_type as new_value
    from asset_versions
    where old_valid_to = valid_from and (unique_id is null) != (old_unique_id is null)

    union all

    -- So does a dropped column, and that is the drop that breaks something.
    select distinct
        column_versions.valid_from as changed_at,
        case when column_versions.is_only_named then 'removed' else 'added' end as change,
        'column' as subject,
        column_versions.node_id,
        column_versions.parent_node_id as asset_id,
        cast(null as varchar) as from_node_id,
        cast(null as varchar) as edge_type,
        cast(null as varchar) as setting,
        cast(null as varchar) as old_value,
        cast(null as varchar) as new_value
    from column_versions
    inner join periods
        on column_versions.parent_node_id = periods.node_id and column_versions.valid_from = periods.valid_from
    where
        periods.has_columns
        and column_versions.old_valid_to = column_versions.valid_from
        and column_versions.is_only_named != column_versions.was_only_named

    union all

    -- An edit that `dbt run` saw, and whose SQL was not loaded with it.
    select
        valid_from as changed_at,
        'edited' as change,
        'asset' as subject,
        node_id,
        node_id as asset_id,
        null as from_node_id,
        null as edge_type,
        null as setting,
        null as old_value,
        null as new_value
    from periods
    where
        feed = 'dbt'
        and node_type in ('model', 'snapshot')
        and continues
        and has_new_code
        and coalesce(analysis_status, '') not in ('parsed', 'partial')
)

select changes.*
from changes
left join turns on changes.asset_id = turns.node_id and changes.changed_at = turns.turned_at
left join first_moments on changes.changed_at = first_moments.observed_at and changes.change = 'added'
where
    case
        when changes.subject = 'tag' then true
        -- Without a turn, the table or the column is known only from what reads it.
        when changes.subject != 'edge' and changes.setting is null and turns.node_id is null then false
        when changes.subject = 'column' and changes.change = 'redefined'
            then not (turns.is_newly_seen or turns.is_newly_read)
        when changes.subject = 'column' then not (turns.is_newly_seen or turns.is_newly_listed)
        when changes.subject = 'edge' and turns.is_newly_read then changes.edge_type = 'depends_on' and turns.is_edited
        else first_moments.observed_at is null or coalesce(turns.is_edited, false)
    end
