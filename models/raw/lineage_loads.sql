-- One row per completed load that is not withdrawn. Stored, so that every later model of one run sees the same loads.
-- Its hooks are all that `dbt run` adds to raw. After them it builds the whole graph: see macros/build/.
{{ config(
    pre_hook=[
        "{% do lineage_graph.prepare_raw_tables() if execute %}",
        "{% do lineage_graph.record_seeds() if execute and lineage_graph.has_host() %}",
        "{% do lineage_graph.record_host() if execute and lineage_graph.has_host() %}",
        "{% do lineage_graph.record_account_usage() if execute %}",
    ],
    meta={'lineage_builds_graph': true, 'lineage_is_always_run': true},
) }}
{% do lineage_graph.require_own_materializations() %}
{% do lineage_graph.depend_on_host_seeds() %}

with counted as (
    select
        *,
        count(*) over () as raw_load_count
    from {{ source('lineage_raw', 'loads') }}
),

dated as (
    select
        *,
        -- Each load of a stream replaces the one before.
        project || '/' || feed || '/' || coalesce(scope, '') as stream,
        -- Where both routes report one invocation, the run itself knew best when it began.
        coalesce(
            min(case when route = 'dbt_run' and feed = 'dbt' then observed_at end)
                over (partition by project, feed, invocation_id),
            observed_at
        ) as started_at
    from counted
    where {{ lineage_graph.is_standing() }}
)

select
    load_id,
    project,
    feed,
    scope,
    stream,
    route,
    target,
    started_at as observed_at,
    coalesce(observed_since, started_at) as observed_since,
    loaded_at,
    invocation_id,
    dbt_version,
    adapter,
    resources_set,
    analyses_set,
    catalog_set,
    settings_set,
    annotations_set,
    usage_set,
    results_hash,
    sql_at,
    catalog_at,
    results_at,
    entries_hash,
    raw_load_count,
    row_number() over (
        partition by stream
        order by started_at, case when route = 'artifacts' then 1 else 0 end, loaded_at, load_id
    ) as load_number,
    last_value(route) over (
        partition by stream order by started_at, loaded_at, load_id
        rows between unbounded preceding and unbounded following
    ) = 'retire' as is_retired
from dated
