table_name: lineage_bi_column_people
description: One row per column, asset that it affects and person to tell.
schema: GRAPH_SCHEMA
sql: |
  select
      impact.root_name,
      impact.node_id,
      coalesce(owners.person, '(no owner)') as person,
      coalesce(owners.email, '') as email,
      owners.notice_days
  from GRAPH_SCHEMA.lineage_column_impact as impact
  left join GRAPH_SCHEMA.lineage_owners as owners
      on impact.node_id = owners.node_id and owners.status not in ('left', 'team')
  where impact.node_type != 'test' or (impact.on_drop = 'breaks' and owners.person is not null)
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: node_id, type: VARCHAR}
  - {column_name: person, verbose_name: Person, type: VARCHAR}
  - {column_name: email, verbose_name: Email, type: VARCHAR}
  - {column_name: notice_days, verbose_name: 'Notice, days', type: INTEGER}
metrics:
  - {metric_name: assets, verbose_name: Assets, expression: count(distinct node_id)}
  - {metric_name: people, verbose_name: People, expression: count(distinct case when person != '(no owner)' then person
      end)}
uuid: 7af29cba-3575-5ea3-ade4-4a0e762539d6
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
