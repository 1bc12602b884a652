table_name: lineage_bi_ownership_gaps
description: One row per asset that is in use and has no owner.
schema: GRAPH_SCHEMA
sql: |
  select
      gaps.gap_rank, gaps.name, gaps.total_dependents, gaps.criticality,
      case gaps.gap
          when 'left' then gaps.person || ' has left'
          when 'team' then gaps.person || ' is only a team'
          when 'guessed' then gaps.person || ' is only a guess'
          when 'unchecked' then gaps.person || ' was not checked lately'
          else 'nobody is named'
      end as reason
  from GRAPH_SCHEMA.lineage_ownership_gaps as gaps
  where gaps.is_in_use
columns:
  - {column_name: gap_rank, type: INTEGER}
  - {column_name: name, verbose_name: Asset, type: VARCHAR}
  - {column_name: reason, verbose_name: Why, type: VARCHAR}
  - {column_name: total_dependents, verbose_name: Downstream, type: INTEGER}
  - {column_name: criticality, verbose_name: Criticality, type: VARCHAR}
metrics:
  - metric_name: assets
    verbose_name: Assets
    expression: count(*)
uuid: 44938db5-9838-5af7-b043-6c43c24bcc31
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
