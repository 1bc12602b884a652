-- One row per completed load. Stored, so that every later model of one run sees the same loads.
-- Its materialization first creates the raw tables and records the host project.
{{ lineage_graph.require_own_materializations() }}

with dated as (
    select
        *,
        -- Where both routes report one invocation, the run itself knew best when it began.
        coalesce(
            min(case when route = 'dbt_run' then observed_at end) over (partition by project, invocation_id),
            observed_at
        ) as started_at
    from {{ source('lineage_raw', 'loads') }}
)

select
    load_id,
    project,
    route,
    target,
    started_at as observed_at,
    loaded_at,
    invocation_id,
    dbt_version,
    adapter,
    resources_set,
    analyses_set,
    catalog_set,
    results_hash,
    row_number() over (
        partition by project
        order by started_at, case when route = 'artifacts' then 1 else 0 end, loaded_at, load_id
    ) as load_number,
    last_value(route) over (
        partition by project order by started_at, loaded_at, load_id
        rows between unbounded preceding and unbounded following
    ) = 'retire' as is_retired
from dated
