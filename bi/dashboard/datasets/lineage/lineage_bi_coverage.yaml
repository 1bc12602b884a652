table_name: lineage_bi_coverage
description: One row per gap in what the graph can see.
schema: GRAPH_SCHEMA
sql: |
  select
      name, reason, may_touch,
      case when node_id is null then 1 else 2 end as place,
      case gap
          when 'unknown_columns' then 'columns not known'
          when 'not_loaded' then 'SQL not loaded'
          when 'not_compiled' then 'SQL not compiled'
          when 'out_of_date' then 'SQL out of date'
          when 'partial' then 'SQL read in part'
          when 'python' then 'Python model'
          when 'failed' then 'could not be read'
          when 'ref_outside_sql' then 'ref outside its SQL'
          when 'unmapped_system' then 'system not mapped'
          when 'unmatched_name' then 'name matches nothing'
          when 'unmatched_table' then 'table matches nothing'
          when 'needs_alias' then 'needs an alias'
          else replace(gap, '_', ' ')
      end as kind
  from GRAPH_SCHEMA.lineage_coverage
columns:
  - {column_name: name, verbose_name: Where, type: VARCHAR}
  - {column_name: kind, verbose_name: Gap, type: VARCHAR}
  - {column_name: reason, verbose_name: Reason, type: VARCHAR}
  - {column_name: may_touch, verbose_name: May read, type: VARCHAR}
  - {column_name: place, type: INTEGER}
metrics:
  - metric_name: gaps
    verbose_name: Gaps
    expression: count(*)
uuid: 174853b7-6aef-52e2-a6c7-72b29f65af8b
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
