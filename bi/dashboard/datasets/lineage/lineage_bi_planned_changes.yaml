table_name: lineage_bi_planned_changes
description: One row per planned change and person to tell.
schema: GRAPH_SCHEMA
sql: |
  select
      root_name,
      case change
          when 'retype' then 'new type'
          when 'logic' then 'new logic'
          when 'add' then 'new column'
          when 'rows' then 'other rows'
          when 'timing' then 'delay'
          else change
      end as plan,
      planned_on,
      case when node_id is null then '(affects nothing that the graph can see)' else coalesce(person, '(no owner)') end as recipient,
      coalesce(min(email), '') as email,
      min(tell_by) as tell_by,
      count(distinct node_id) as asset_count
  from GRAPH_SCHEMA.lineage_planned_changes
  group by 1, 2, 3, 4
columns:
  - {column_name: root_name, verbose_name: Table or column, type: VARCHAR}
  - {column_name: plan, verbose_name: Change, type: VARCHAR}
  - {column_name: planned_on, verbose_name: Planned on, type: TIMESTAMP, is_dttm: true}
  - {column_name: recipient, verbose_name: Person, type: VARCHAR}
  - {column_name: email, verbose_name: Email, type: VARCHAR}
  - {column_name: tell_by, verbose_name: Tell by, type: TIMESTAMP, is_dttm: true}
  - {column_name: asset_count, verbose_name: Assets, type: INTEGER}
metrics: []
uuid: 8760f95c-d8c8-5f4b-8c74-85acdee18c95
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
