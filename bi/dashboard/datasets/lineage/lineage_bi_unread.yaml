table_name: lineage_bi_unread
description: One row per table or column that nothing is known to read.
schema: GRAPH_SCHEMA
sql: |
  select
      name, node_type, usage, coalesce(blind_spot, '') as blind_spot,
      case when node_type = 'column' then 2 else 1 end as place
  from GRAPH_SCHEMA.lineage_usage
  where usage != 'used'
columns:
  - {column_name: name, verbose_name: Table or column, type: VARCHAR}
  - {column_name: node_type, verbose_name: Type, type: VARCHAR}
  - {column_name: usage, verbose_name: Usage, type: VARCHAR}
  - {column_name: blind_spot, verbose_name: Why it is unknown, type: VARCHAR}
  - {column_name: place, type: INTEGER}
metrics:
  - metric_name: unused
    verbose_name: Unused
    expression: count(case when usage = 'unused' and node_type != 'column' then 1 end)
uuid: ce8c2a73-a020-5b5b-835f-f2ec0db04710
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
