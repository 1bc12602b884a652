table_name: lineage_bi_column_tree
description: One row per column and column below it, and one for itself, which a tree chart needs as its root.
schema: GRAPH_SCHEMA
sql: |
  with tree as (
      select root_name, node_id, previous_node_id, hops from GRAPH_SCHEMA.lineage_column_lineage
      union all
      select full_name, node_id, null, 0 from GRAPH_SCHEMA.lineage_nodes
      where node_type = 'column'
  )

  -- On two lines, a label is less likely to run into the next.
  select tree.root_name, tree.node_id, tree.previous_node_id, assets.full_name || chr(10) || nodes.name as name, tree.hops
  from tree
  inner join GRAPH_SCHEMA.lineage_nodes as nodes on tree.node_id = nodes.node_id
  inner join GRAPH_SCHEMA.lineage_nodes as assets on nodes.parent_node_id = assets.node_id
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: node_id, type: VARCHAR}
  - {column_name: previous_node_id, type: VARCHAR}
  - {column_name: name, verbose_name: Column, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
metrics:
  - metric_name: hops_away
    verbose_name: Hops
    expression: min(hops)
uuid: a3060128-17a5-5928-8e11-c37f6d996f31
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
