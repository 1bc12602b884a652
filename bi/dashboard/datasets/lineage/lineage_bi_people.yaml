table_name: lineage_bi_people
description: One row per column or asset and person to tell, and one for the affected assets that have no owner.
schema: GRAPH_SCHEMA
sql: |
  with effects as (
      select 'column' as root_type, root_name, node_id, node_type from GRAPH_SCHEMA.lineage_column_impact
      union all
      select 'asset', root_name, node_id, node_type from GRAPH_SCHEMA.lineage_impact
  ),

  -- As in the report, a person is known by their address, and nobody is told about what is archived.
  named as (
      select node_id, lower(coalesce(email, person)) as person_key, person, email, contact, notice_days, status
      from GRAPH_SCHEMA.lineage_owners
      where
          status not in ('left', 'team')
          and node_id not in (select node_id from GRAPH_SCHEMA.lineage_bi_assets where state = 'archived')
      union all
      select node_id, null, '(no owner)', null, null, null, null from GRAPH_SCHEMA.lineage_ownership_gaps
  )

  select
      effects.root_type,
      effects.root_name,
      case when named.person_key is null then 0 else 1 end as is_person,
      coalesce(min(nullif(named.person, named.email)), min(named.email))
      || case
          when count(case when named.status in ('confirmed', 'declared') then 1 end) > 0 then ''
          when max(named.status) = 'unchecked' then ' (not checked lately)'
          when max(named.status) = 'guessed' then ' (only a guess)'
          else ''
      end as person,
      coalesce(min(named.email), '') as email,
      coalesce(min(named.contact), '') as contact,
      case
          when named.person_key is null then ''
          when max(named.notice_days) is null then 'not stated'
          when max(named.notice_days) = 1 then '1 day'
          else cast(max(named.notice_days) as varchar) || ' days'
      end as notice,
      coalesce(max(named.notice_days), -1) as notice_days,
      count(distinct case when effects.node_type != 'test' then effects.node_id end) as asset_count,
      count(distinct case when effects.node_type = 'test' then effects.node_id end) as test_count
  from effects
  inner join named on effects.node_id = named.node_id
  group by effects.root_type, effects.root_name, named.person_key
columns:
  - {column_name: root_type, type: VARCHAR}
  - {column_name: root_name, type: VARCHAR}
  - {column_name: is_person, type: INTEGER}
  - {column_name: person, verbose_name: Person, type: VARCHAR}
  - {column_name: email, verbose_name: Email, type: VARCHAR}
  - {column_name: contact, verbose_name: Channel, type: VARCHAR}
  - {column_name: notice, verbose_name: Notice, type: VARCHAR}
  - {column_name: notice_days, type: INTEGER}
  - {column_name: asset_count, verbose_name: Assets, type: INTEGER}
  - {column_name: test_count, verbose_name: Tests, type: INTEGER}
metrics:
  - metric_name: people
    verbose_name: People
    expression: count(case when is_person = 1 then 1 end)
uuid: 7771e692-4c65-5288-8bee-2cc2a656c69e
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
