table_name: lineage_bi_steps
description: One row per column and step by which it, or a column that it comes from, is computed.
schema: GRAPH_SCHEMA
sql: |
  with trail as (
      select full_name as root_name, node_id, 0 as hops from GRAPH_SCHEMA.lineage_nodes
      where node_type = 'column'
      union all
      select name, root_node_id, hops from GRAPH_SCHEMA.lineage_column_lineage
      where root_node_id != node_id
  )

  select
      trail.root_name,
      trail.hops,
      nodes.full_name as name,
      coalesce(steps.step_number, 0) as step_number,
      case
          when steps.step_type in ('unknown', 'cut') then 'not known: ' || steps.expression
          when steps.node_id is not null
              then coalesce(steps.step_name || ' = ', '') || coalesce(steps.expression, steps.step_type)
          when edges.evidence = 'inferred' then 'may come from ' || inputs.full_name || ', which is a guess'
          when edges.detail in ('copied', 'merged') then edges.detail || ' from ' || inputs.full_name
          when inputs.node_id is not null
              then 'computed from ' || inputs.full_name || coalesce(', as ' || nodes.expression, ', by steps that are not known')
          when gaps.node_id is not null then 'not known: the trail stops short of a source'
          else 'a source: the trail ends here'
      end as step,
      coalesce(steps.file_path, '') || coalesce(', in ' || steps.cte_name, '') as place,
      case
          when gaps.gap = 'unknown_columns' then 'no feed says from which columns it is filled' else coalesce(gaps.reason, '')
      end as doubt
  from trail
  inner join GRAPH_SCHEMA.lineage_nodes as nodes on trail.node_id = nodes.node_id
  left join GRAPH_SCHEMA.lineage_steps as steps on trail.node_id = steps.node_id
  -- A column with no steps is told by its inputs.
  left join GRAPH_SCHEMA.lineage_edges as edges
      on trail.node_id = edges.to_node_id and edges.edge_type = 'value' and steps.node_id is null
  left join GRAPH_SCHEMA.lineage_nodes as inputs on edges.from_node_id = inputs.node_id
  left join GRAPH_SCHEMA.lineage_coverage as gaps on nodes.parent_node_id = gaps.node_id and gaps.gap != 'ref_outside_sql'
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: name, verbose_name: Column, type: VARCHAR}
  - {column_name: step_number, type: INTEGER}
  - {column_name: step, verbose_name: How, type: VARCHAR}
  - {column_name: place, verbose_name: File, type: VARCHAR}
  - {column_name: doubt, verbose_name: Doubt, type: VARCHAR}
metrics: []
uuid: c423d061-0d61-53ec-8a59-8cf6297bc977
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
