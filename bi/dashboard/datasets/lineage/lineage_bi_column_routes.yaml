table_name: lineage_bi_column_routes
description: One row per column and column computed from it, or at which its trail ends, with one shortest route.
schema: GRAPH_SCHEMA
sql: |
  -- Each pair has one predecessor, so this walks a tree from each column and meets no pair twice.
  with recursive walk (first_id, first_name, last_id, last_name, hops, evidence, route) as (
      select root_node_id, root_name, node_id, name, hops, evidence, cast(root_name || ' > ' || name as varchar)
      from GRAPH_SCHEMA.lineage_column_lineage
      where hops = 1 and node_id != root_node_id
      union all
      select
          walk.first_id, walk.first_name, pairs.node_id, pairs.name, pairs.hops, pairs.evidence,
          cast(walk.route || ' > ' || pairs.name as varchar)
      from walk
      inner join GRAPH_SCHEMA.lineage_column_lineage as pairs
          on walk.first_id = pairs.root_node_id and walk.last_id = pairs.previous_node_id and walk.hops + 1 = pairs.hops
  ),

  computed as (select distinct to_node_id from GRAPH_SCHEMA.lineage_edges where edge_type = 'value' and from_node_id != to_node_id),

  directions as (select 'downstream' as direction union all select 'upstream')

  select
      directions.direction,
      case when directions.direction = 'downstream' then walk.first_name else walk.last_name end as root_name,
      case when directions.direction = 'downstream' then walk.last_name else walk.first_name end as name,
      walk.hops,
      case walk.evidence
          when 'observed' then 'seen in a run' when 'parsed' then 'read from SQL' when 'inferred' then 'a guess' else walk.evidence
      end as evidence,
      walk.route
  from walk
  cross join directions
  left join computed on walk.first_id = computed.to_node_id
  where directions.direction = 'downstream' or computed.to_node_id is null
columns:
  - {column_name: direction, type: VARCHAR}
  - {column_name: root_name, type: VARCHAR}
  - {column_name: name, verbose_name: Column, type: VARCHAR}
  - {column_name: hops, verbose_name: Hops, type: INTEGER}
  - {column_name: evidence, verbose_name: Evidence, type: VARCHAR}
  - {column_name: route, verbose_name: Route, type: VARCHAR}
metrics: []
uuid: f2cd7082-3142-5f18-b187-24cccd00ddd1
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
