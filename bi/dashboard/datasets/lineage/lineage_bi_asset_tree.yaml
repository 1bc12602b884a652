table_name: lineage_bi_asset_tree
description: One row per asset and asset below it, and one for itself, which a tree chart needs as its root.
schema: GRAPH_SCHEMA
sql: |
  select root_name, node_id, previous_node_id, name, hops
  from GRAPH_SCHEMA.lineage_impact
  where node_type != 'test'
  union all
  select full_name as root_name, node_id, null as previous_node_id, full_name as name, 0 as hops
  from GRAPH_SCHEMA.lineage_nodes
  where node_type not in ('column', 'test')
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: node_id, type: VARCHAR}
  - {column_name: previous_node_id, type: VARCHAR}
  - {column_name: name, verbose_name: Asset, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
metrics:
  - {metric_name: hops_away, verbose_name: Hops, expression: min(hops)}
uuid: 4d84b860-003d-51be-a321-90db561d33d4
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
