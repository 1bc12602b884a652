table_name: lineage_bi_downstream
description: One row per asset and asset below it, without tests.
schema: GRAPH_SCHEMA
sql: |
  select root_name, name, node_type, previous_name, hops, criticality, evidence, route, coalesce(owner, '(no owner)') as owner
  from GRAPH_SCHEMA.lineage_impact
  where node_type != 'test'
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: name, verbose_name: Asset, type: VARCHAR}
  - {column_name: node_type, verbose_name: Type, type: VARCHAR}
  - {column_name: previous_name, verbose_name: Reads, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: criticality, verbose_name: Criticality, type: VARCHAR}
  - {column_name: owner, verbose_name: Owner, type: VARCHAR}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: route, verbose_name: Route, type: VARCHAR}
metrics:
  - {metric_name: assets, verbose_name: Assets, expression: count(*)}
  - {metric_name: direct, verbose_name: Direct, expression: count(case when hops = 1 then 1 end)}
  - {metric_name: critical, verbose_name: Critical, expression: count(case when criticality = 'critical' then 1 end)}
uuid: 7cc3e206-9338-5284-b0bc-3300ae9c848a
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
