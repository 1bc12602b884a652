table_name: lineage_bi_verdicts
description: One row per column and asset that it affects. As in the report, a test is listed only if it breaks.
schema: GRAPH_SCHEMA
sql: |
  select
      root_name, name, node_type, on_drop, criticality, evidence, hops,
      coalesce(on_change, '') as on_change,
      coalesce(owner, '(no owner)') as owner,
      case on_drop
          when 'breaks' then 1 when 'may_break' then 2 when 'loses_column' then 3 when 'blocked' then 4 else 5
      end + case when node_type = 'test' then 10 else 0 end as severity
  from GRAPH_SCHEMA.lineage_column_impact
  where node_type != 'test' or on_drop = 'breaks'
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: name, verbose_name: Asset, type: VARCHAR}
  - {column_name: node_type, verbose_name: Type, type: VARCHAR}
  - {column_name: on_drop, verbose_name: If dropped, type: VARCHAR}
  - {column_name: on_change, verbose_name: If its values change, type: VARCHAR}
  - {column_name: criticality, verbose_name: Criticality, type: VARCHAR}
  - {column_name: owner, verbose_name: Owner, type: VARCHAR}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: severity, type: INTEGER}
metrics:
  - {metric_name: assets, verbose_name: Assets, expression: count(case when node_type != 'test' then 1 end)}
  - {metric_name: breaks, verbose_name: Break, expression: count(case when node_type != 'test' and on_drop = 'breaks'
      then 1 end)}
  - {metric_name: critical, verbose_name: Critical, expression: count(case when node_type != 'test' and criticality =
      'critical' then 1 end)}
uuid: a3a7590b-1ce4-59e8-b277-54342b460a68
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
