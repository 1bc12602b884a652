table_name: lineage_bi_hubs
description: One row per asset that something depends on.
schema: GRAPH_SCHEMA
sql: |
  select
      case when is_owned then 1 else 0 end as has_owner,
      hub_rank, name, direct_dependents, total_dependents, people_affected, coalesce(owner, '(no owner)') as owner
  from GRAPH_SCHEMA.lineage_hubs
columns:
  - {column_name: has_owner, type: INTEGER}
  - {column_name: hub_rank, type: INTEGER}
  - {column_name: name, verbose_name: Asset, type: VARCHAR}
  - {column_name: direct_dependents, verbose_name: Direct readers, type: INTEGER}
  - {column_name: total_dependents, verbose_name: Downstream, type: INTEGER}
  - {column_name: people_affected, verbose_name: People, type: INTEGER}
  - {column_name: owner, verbose_name: Owner, type: VARCHAR}
metrics: []
uuid: fc5dac49-ba7f-5dc8-9ed9-0954afda0f02
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
