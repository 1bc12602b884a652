table_name: lineage_bi_row_rules
description: One row per column and clause that decides the rows of a table on its trail.
schema: GRAPH_SCHEMA
sql: |
  with trail as (
      select full_name as root_name, parent_node_id as asset_id, 0 as hops from GRAPH_SCHEMA.lineage_nodes
      where node_type = 'column'
      union all
      select lineage.name, nodes.parent_node_id, lineage.hops
      from GRAPH_SCHEMA.lineage_column_lineage as lineage
      inner join GRAPH_SCHEMA.lineage_nodes as nodes on lineage.root_node_id = nodes.node_id
  ),

  clauses as (
      select
          node_id, step_number, step_type, coalesce(cte_name, '') as cte_name, coalesce(expression, step_type) as clause,
          count(case when step_type != 'from' then 1 end) over (partition by node_id) as rule_count
      from GRAPH_SCHEMA.lineage_steps
      where node_id = asset_id
  ),

  rules as (
      -- A table with nothing but FROM passes every row on.
      select node_id, step_number, cte_name, clause from clauses
      where rule_count > 0
      union all
      select edges.to_node_id, 0, '', edges.detail || ', by ' || inputs.full_name || ' (its SQL was not read)'
      from GRAPH_SCHEMA.lineage_edges as edges
      inner join GRAPH_SCHEMA.lineage_nodes as inputs on edges.from_node_id = inputs.node_id
      left join clauses on edges.to_node_id = clauses.node_id
      where edges.edge_type = 'rows' and clauses.node_id is null
  )

  select trail.root_name, min(trail.hops) as hops, assets.full_name as name, rules.step_number, rules.cte_name, rules.clause
  from trail
  inner join rules on trail.asset_id = rules.node_id
  inner join GRAPH_SCHEMA.lineage_nodes as assets on trail.asset_id = assets.node_id
  group by trail.root_name, assets.node_id, assets.full_name, rules.step_number, rules.cte_name, rules.clause
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: name, verbose_name: Table, type: VARCHAR}
  - {column_name: step_number, type: INTEGER}
  - {column_name: cte_name, verbose_name: In CTE, type: VARCHAR}
  - {column_name: clause, verbose_name: Clause, type: VARCHAR}
metrics: []
uuid: ca057e39-358c-5798-ba08-05b0245fd0e1
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
