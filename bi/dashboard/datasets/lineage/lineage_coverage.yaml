table_name: lineage_coverage
description: One row per gap in what the graph can see.
schema: GRAPH_SCHEMA
columns:
  - {column_name: name, verbose_name: Where, type: VARCHAR}
  - {column_name: gap, verbose_name: Gap, type: VARCHAR}
  - {column_name: reason, verbose_name: Reason, type: VARCHAR}
  - {column_name: may_touch, verbose_name: May read, type: VARCHAR}
metrics:
  - {metric_name: gaps, verbose_name: Gaps, expression: count(*)}
uuid: 174853b7-6aef-52e2-a6c7-72b29f65af8b
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
