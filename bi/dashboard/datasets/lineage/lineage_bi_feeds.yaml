table_name: lineage_bi_feeds
description: One row per feed of each project.
schema: GRAPH_SCHEMA
sql: |
  select
      project,
      case feed
          when 'dbt' then 'dbt declarations'
          when 'dbt_sql' then 'dbt compiled SQL'
          when 'dbt_results' then 'dbt run results'
          when 'sql_files' then 'SQL files'
          else replace(feed, '_', ' ')
      end as feed,
      max_age_hours,
      round(age_minutes / 60.0, 1) as age_hours,
      case when is_stale then 'stale' else 'fresh' end as state
  from GRAPH_SCHEMA.lineage_feeds
columns:
  - {column_name: project, verbose_name: Project, type: VARCHAR}
  - {column_name: feed, verbose_name: Feed, type: VARCHAR}
  - {column_name: age_hours, verbose_name: 'Age, hours', type: INTEGER}
  - {column_name: max_age_hours, verbose_name: 'Allowed, hours', type: INTEGER}
  - {column_name: state, verbose_name: State, type: VARCHAR}
metrics:
  - metric_name: stale
    verbose_name: Stale
    expression: count(case when state = 'stale' then 1 end)
uuid: d7370b13-c07e-5a49-aae2-6b16b914ddaa
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
