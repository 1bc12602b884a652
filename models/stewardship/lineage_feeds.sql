-- One row per feed of each project. A view, so that the age is as of now.
{{ config(materialized='lineage_view') }}
{% set feeds = {
    'dbt': 'resources_set', 'dbt_sql': 'analyses_set', 'dbt_catalog': 'catalog_set', 'dbt_results': 'results_hash'
} %}

with feeds as (
    {% for feed, content in feeds.items() %}
        select
            project,
            '{{ feed }}' as feed,
            max(loaded_at) as last_loaded_at,
            max(observed_at) as data_through,
            0 as lag_minutes,
            {{ lineage_graph.allowed_age(feed) }} as max_age_hours
        from {{ ref('lineage_loads') }}
        where {{ content }} is not null and not is_retired
        group by project
        {{ 'union all' if not loop.last }}
    {% endfor %}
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
