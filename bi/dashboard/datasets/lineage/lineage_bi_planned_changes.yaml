table_name: lineage_bi_planned_changes
description: One row per planned change, asset that it affects and person to tell.
schema: GRAPH_SCHEMA
sql: |
  select root_name, change, planned_on, tell_by, node_id, coalesce(person, '(no owner)') as person
  from GRAPH_SCHEMA.lineage_planned_changes
  where coalesce(node_type, '') != 'test'
columns:
  - {column_name: root_name, verbose_name: Table or column, type: VARCHAR}
  - {column_name: change, verbose_name: Change, type: VARCHAR}
  - {column_name: planned_on, verbose_name: Planned on, type: TIMESTAMP, is_dttm: true}
  - {column_name: person, verbose_name: Person, type: VARCHAR}
  - {column_name: tell_by, verbose_name: Tell by, type: TIMESTAMP, is_dttm: true}
  - {column_name: node_id, type: VARCHAR}
metrics:
  - {metric_name: assets, verbose_name: Assets, expression: count(distinct node_id)}
uuid: 8760f95c-d8c8-5f4b-8c74-85acdee18c95
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
