table_name: lineage_bi_origins
description: One row per column and column at which its trail ends, with one shortest route between them.
schema: GRAPH_SCHEMA
sql: |
  -- Each pair has one predecessor, so this walks a tree from each first column and meets no pair twice.
  with recursive walk (source_id, source_name, node_id, name, hops, evidence, route) as (
      select root_node_id, root_name, node_id, name, hops, evidence, cast(root_name || ' > ' || name as varchar)
      from GRAPH_SCHEMA.lineage_column_lineage as pairs
      left join (select distinct to_node_id from GRAPH_SCHEMA.lineage_edges where edge_type = 'value' and from_node_id != to_node_id) as computed
          on pairs.root_node_id = computed.to_node_id
      where pairs.hops = 1 and pairs.node_id != pairs.root_node_id and computed.to_node_id is null
      union all
      select
          walk.source_id, walk.source_name, pairs.node_id, pairs.name, pairs.hops, pairs.evidence,
          cast(walk.route || ' > ' || pairs.name as varchar)
      from walk
      inner join GRAPH_SCHEMA.lineage_column_lineage as pairs
          on walk.source_id = pairs.root_node_id and walk.node_id = pairs.previous_node_id and walk.hops + 1 = pairs.hops
  )

  select
      name as root_name,
      source_name,
      hops,
      case evidence
          when 'observed' then 'seen in a run' when 'parsed' then 'read from SQL' when 'inferred' then 'a guess' else evidence
      end as evidence,
      route
  from walk
columns:
  - {column_name: root_name, type: VARCHAR}
  - {column_name: source_name, verbose_name: First column, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: route, verbose_name: Route, type: VARCHAR}
metrics: []
uuid: f2cd7082-3142-5f18-b187-24cccd00ddd1
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
