table_name: lineage_bi_effects
description: One row per column or asset and asset or test that a change to it affects, and one for itself.
schema: GRAPH_SCHEMA
sql: |
  with effects as (
      select
          'column' as root_type, root_name, node_id, name, node_type, hops, criticality, owner, evidence,
          on_drop, on_change, is_blocked, null as route
      from GRAPH_SCHEMA.lineage_column_impact
      union all
      select 'asset', root_name, node_id, name, node_type, hops, criticality, owner, evidence, null, null, false, route
      from GRAPH_SCHEMA.lineage_impact
      union all
      -- With this row a name in the graph counts 0, and any other name has no count at all.
      select
          case when node_type = 'column' then 'column' else 'asset' end, full_name,
          null, null, null, null, null, null, null, null, null, false, null
      from GRAPH_SCHEMA.lineage_nodes
  )

  select
      effects.root_type,
      effects.root_name,
      case when effects.node_id is null then 'root' when effects.node_type = 'test' then 'test' else 'asset' end as kind,
      effects.name,
      replace(replace(effects.node_type, 'bi_', 'BI '), '_', ' ')
      || case when bi.state = 'archived' then ' (archived)' else '' end as node_type,
      case effects.on_drop
          when 'loses_column' then 'loses the column'
          when 'blocked' then case when effects.node_type = 'test' then 'is skipped' else 'stops being refreshed' end
          else replace(effects.on_drop, '_', ' ')
      end
      || case
          when effects.is_blocked and effects.on_drop in ('may_break', 'loses_column') then ', and is below a break' else ''
      end as on_drop,
      coalesce(replace(effects.on_change, '_', ' '), 'no known effect') as on_change,
      case effects.on_drop
          when 'breaks' then 1 when 'may_break' then 2 when 'loses_column' then 3 when 'blocked' then 4 else 5
      end as severity,
      effects.criticality,
      coalesce(effects.owner, case gaps.gap
          when 'left' then '(no owner) ' || gaps.person || ' has left'
          when 'team' then '(no owner) ' || gaps.person || ' is only a team'
          when 'guessed' then '(no owner) ' || gaps.person || ' is only a guess'
          when 'unchecked' then '(no owner) ' || gaps.person || ' was not checked lately'
          else case when gaps.gap is null then '' else '(no owner)' end
      end) as owner,
      case effects.evidence
          when 'observed' then 'seen in a run' when 'parsed' then 'read from SQL' when 'inferred' then 'a guess' else effects.evidence
      end as evidence,
      effects.hops,
      effects.route
  from effects
  left join GRAPH_SCHEMA.lineage_ownership_gaps as gaps on effects.node_id = gaps.node_id
  left join GRAPH_SCHEMA.lineage_bi_assets as bi on effects.node_id = bi.node_id
columns:
  - {column_name: root_type, type: VARCHAR}
  - {column_name: root_name, type: VARCHAR}
  - {column_name: kind, type: VARCHAR}
  - {column_name: name, verbose_name: Name, type: VARCHAR}
  - {column_name: node_type, verbose_name: Type, type: VARCHAR}
  - {column_name: on_drop, verbose_name: If it is dropped, type: VARCHAR}
  - {column_name: on_change, verbose_name: If its values change, type: VARCHAR}
  - {column_name: severity, type: INTEGER}
  - {column_name: criticality, verbose_name: Criticality, type: VARCHAR}
  - {column_name: owner, verbose_name: Owner, type: VARCHAR}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: route, verbose_name: Route, type: VARCHAR}
metrics:
  - metric_name: assets
    verbose_name: Assets
    expression: sum(case when kind = 'asset' then 1 else 0 end)
  - metric_name: tests
    verbose_name: Tests
    expression: sum(case when kind = 'test' then 1 else 0 end)
  - metric_name: breaks
    verbose_name: Break
    expression: sum(case when kind = 'asset' and on_drop = 'breaks' then 1 else 0 end)
  - metric_name: direct
    verbose_name: Direct
    expression: sum(case when kind = 'asset' and hops = 1 then 1 else 0 end)
  - metric_name: critical
    verbose_name: Critical
    expression: sum(case when kind = 'asset' and criticality = 'critical' then 1 else 0 end)
uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
