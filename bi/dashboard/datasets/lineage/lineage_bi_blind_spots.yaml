table_name: lineage_bi_blind_spots
description: One row per column or asset and thing that the graph cannot see about a change to it.
schema: GRAPH_SCHEMA
sql: |
  -- An unmapped system's may_touch lists names and globs, as the systems seed has them.
  with recursive listed (system_name, pattern, remainder) as (
      select name, cast('' as varchar), cast(replace(replace(lower(may_touch), '"', ''), '/', '.') || ', ' as varchar)
      from GRAPH_SCHEMA.lineage_coverage
      where gap = 'unmapped_system'
      union all
      select
          system_name,
          cast(substr(remainder, 1, position(', ' in remainder) - 1) as varchar),
          cast(substr(remainder, position(', ' in remainder) + 2) as varchar)
      from listed
      where remainder != ''
  ),

  patterns as (
      select
          system_name,
          replace(replace(replace(replace(replace(pattern, '!', '!!'), '%', '!%'), '_', '!_'), '*', '%'), '?', '_') as pattern
      from listed
      where pattern != ''
  ),

  unmapped_reads as (
      select patterns.system_name, nodes.node_id
      from patterns
      inner join GRAPH_SCHEMA.lineage_nodes as nodes
          on
              '.' || replace(replace(lower(nodes.node_id), '"', ''), '/', '.') like '%.' || patterns.pattern escape '!'
              or lower(nodes.full_name) like patterns.pattern escape '!'
              or lower(nodes.name) like patterns.pattern escape '!'
              or lower(nodes.unique_id) like patterns.pattern escape '!'
              or lower(nodes.project || '.' || nodes.name) = replace(patterns.pattern, '!', '')
      where nodes.node_type in ('model', 'source', 'seed', 'snapshot', 'external', 'table', 'view', 'dataset')
      union
      -- Where nothing else reads a table or a column, the graph's own match is public, under any of the table's names.
      select patterns.system_name, unread.asset_id
      from patterns
      inner join GRAPH_SCHEMA.lineage_usage as unread
          on position(', ' || patterns.system_name || ', ' in replace(unread.blind_spot, 'may read it: ', ', ') || ', ') > 0
      where unread.blind_spot like 'an unmapped system may read it: %'
  ),

  -- What is unseen at each asset.
  doubts as (
      select unmapped_reads.node_id, systems.gap, systems.name, systems.reason, nodes.full_name as table_name
      from unmapped_reads
      inner join GRAPH_SCHEMA.lineage_coverage as systems on unmapped_reads.system_name = systems.name
      inner join GRAPH_SCHEMA.lineage_nodes as nodes on unmapped_reads.node_id = nodes.node_id
      where systems.gap = 'unmapped_system'
      union all
      select node_id, gap, name, reason, null from GRAPH_SCHEMA.lineage_coverage
      where node_id is not null and gap != 'unmatched_table'
      union all
      select edges.to_node_id, 'guessed_use', nodes.full_name, 'whether it needs the column is a guess', null
      from GRAPH_SCHEMA.lineage_edges as edges
      inner join GRAPH_SCHEMA.lineage_nodes as nodes on edges.to_node_id = nodes.node_id
      where edges.edge_type = 'required' and edges.evidence = 'inferred'
  ),

  -- Each asset that a change touches. If any verdict on a column is a doubt, so is the column's own table.
  touched as (
      select
          'column' as root_type, root_name, node_id, on_drop, evidence,
          on_drop in ('may_break', 'may_change') or on_change = 'may_change' as is_doubted
      from GRAPH_SCHEMA.lineage_column_impact
      union all
      select 'column', impact.root_name, nodes.parent_node_id, null, null, true
      from GRAPH_SCHEMA.lineage_column_impact as impact
      inner join GRAPH_SCHEMA.lineage_nodes as nodes on impact.root_node_id = nodes.node_id
      where impact.on_drop in ('may_break', 'may_change') or impact.on_change = 'may_change'
      union all
      select 'asset', root_name, node_id, null, null, false from GRAPH_SCHEMA.lineage_impact
      union all
      select
          case when node_type = 'column' then 'column' else 'asset' end, full_name,
          case when node_type = 'column' then parent_node_id else node_id end, null, null, false
      from GRAPH_SCHEMA.lineage_nodes
  ),

  everywhere as (
      select gap, name, reason from GRAPH_SCHEMA.lineage_coverage
      where
          node_id is null
          and gap != 'unmapped_system'
          and (gap != 'unmatched_name' or reason like 'the links seed%')
      union all
      select
          'unread_code', cast(count(*) as varchar) || case when count(*) = 1 then ' asset' else ' assets' end,
          'code that has not been read may name any table; see Estate health'
      from GRAPH_SCHEMA.lineage_coverage as gaps
      inner join GRAPH_SCHEMA.lineage_nodes as nodes on gaps.node_id = nodes.node_id
      where
          gaps.gap = 'failed'
          or (nodes.node_type in ('model', 'snapshot') and gaps.gap in ('not_loaded', 'not_compiled', 'out_of_date', 'python'))
      having count(*) > 0
      union all
      select
          'unmatched_table', 'BI tools',
          'they read tables that no other feed knows, which may be these under other names; see Estate health'
      from GRAPH_SCHEMA.lineage_coverage
      where gap = 'unmatched_table'
      having count(*) > 0
      union all
      select distinct 'future_load', project, 'a load is dated in the future, and hides all later ones until then'
      from GRAPH_SCHEMA.lineage_feeds
      where age_minutes < -60 and feed != 'dbt_results'
      union all
      select
          'macros_and_vars', declarations.project,
          'it has run since its SQL was loaded, and a change made meanwhile through a macro or a var is not seen'
      from GRAPH_SCHEMA.lineage_feeds as declarations
      inner join GRAPH_SCHEMA.lineage_feeds as compiled on declarations.project = compiled.project
      where declarations.feed = 'dbt' and compiled.feed = 'dbt_sql' and compiled.age_minutes > declarations.age_minutes + 60
      union all
      select 'outside_dbt', 'Readers outside dbt', 'seen only where an exposure, a seed or a feed reports them'
      from GRAPH_SCHEMA.lineage_feeds
      having count(case when feed = 'access_history' then 1 end) = 0
  )

  select
      touched.root_type,
      touched.root_name,
      doubts.gap,
      doubts.name,
      coalesce(
          'it may read ' || min(doubts.table_name)
          || case count(distinct doubts.table_name)
              when 1 then ''
              when 2 then ' and ' || max(doubts.table_name)
              else ' and ' || cast(count(distinct doubts.table_name) - 1 as varchar) || ' more'
          end || '; ',
          ''
      ) || doubts.reason as reason,
      'for this change' as scope,
      case when doubts.gap = 'unmapped_system' then 1 else 2 end as place
  from touched
  inner join doubts on touched.node_id = doubts.node_id
  where case doubts.gap
      when 'unmapped_system' then true
      when 'guessed_use' then touched.on_drop = 'may_break' and touched.evidence = 'inferred'
      -- SQL that was read only in part can give its own asset a sure verdict, and leave a doubt below it.
      when 'partial' then touched.is_doubted or touched.on_drop is not null
      else touched.is_doubted
  end
  group by touched.root_type, touched.root_name, doubts.gap, doubts.name, doubts.reason

  union all

  select
      nodes.root_type, nodes.full_name, everywhere.gap, everywhere.name, everywhere.reason,
      case when everywhere.gap = 'outside_dbt' then 'in general' else 'for any change' end,
      case when everywhere.gap = 'outside_dbt' then 4 else 3 end
  from (
      select distinct case when node_type = 'column' then 'column' else 'asset' end as root_type, full_name
      from GRAPH_SCHEMA.lineage_nodes
  ) as nodes
  cross join everywhere
columns:
  - {column_name: root_type, type: VARCHAR}
  - {column_name: root_name, type: VARCHAR}
  - {column_name: gap, type: VARCHAR}
  - {column_name: name, verbose_name: Where, type: VARCHAR}
  - {column_name: reason, verbose_name: What is unseen, type: VARCHAR}
  - {column_name: scope, verbose_name: Matters, type: VARCHAR}
  - {column_name: place, type: INTEGER}
metrics:
  - metric_name: spots
    verbose_name: Blind spots
    expression: count(*)
uuid: 4e9aa553-0a2b-5190-b200-4fc85cbe88b5
database_uuid: a7f77805-388d-5403-875a-0b9048e613ff
version: 1.0.0
