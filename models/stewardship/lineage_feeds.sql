-- One row per feed of each project. A view, so that the age is as of now.
{{ config(materialized='lineage_view') }}

with loads as (
    select
        project,
        'dbt' as feed,
        observed_at,
        loaded_at
    from {{ ref('lineage_loads') }}
    union all
    select
        project,
        'dbt_sql' as feed,
        observed_at,
        loaded_at
    from {{ ref('lineage_loads') }}
    where analyses_set is not null
),

feeds as (
    select
        project,
        feed,
        max(loaded_at) as last_loaded_at,
        max(observed_at) as data_through,
        0 as lag_minutes,
        {{ var('lineage_max_age_hours', 48) | int }} as max_age_hours
    from loads
    group by project, feed
),

aged as (
    select
        *,
        {{ lineage_graph.minutes_since('data_through') }} as age
    from feeds
)

select
    project,
    feed,
    last_loaded_at,
    data_through,
    lag_minutes,
    max_age_hours,
    cast(age as integer) as age_minutes,
    age > max_age_hours * 60 as is_stale
from aged
