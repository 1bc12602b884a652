table_name: lineage_bi_origins
description: One row per column and column that it is computed from.
schema: GRAPH_SCHEMA
sql: |
  select name as root_name, root_name as source_name, hops, evidence, route
  from GRAPH_SCHEMA.lineage_column_lineage
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: source_name, verbose_name: Column, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: route, verbose_name: Route, type: VARCHAR}
metrics: []
uuid: f2cd7082-3142-5f18-b187-24cccd00ddd1
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
