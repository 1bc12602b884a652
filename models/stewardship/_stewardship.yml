version: 2

# The tests run only where the var lineage_tests asks for them, which dbt_project.yml cannot say: it sees no vars.
anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &is_dated {lineage_graph.lineage_is_dated: {config: *optional}}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_negative {lineage_graph.lineage_not_negative: {config: *optional}}
  - &not_null {not_null: {config: *optional}}
  - &unique {unique: {config: *optional}}
  - &public {docs: {show: true}}

models:
  - name: lineage_owners
    config: *public
    description: One row per asset and person named for it.
    data_tests:
      - lineage_graph.lineage_one_row_per: {arguments: {key: [node_id, person]}, config: *optional}
    columns:
      - name: name
        description: The asset's name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests: [*not_null]
      - name: person
        description: A name, else an address, else a team.
        data_type: varchar
        data_tests: [*not_null]
      - name: email
        description: Their addresses, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]
      - name: contact
        description: Another way to reach them.
        data_type: varchar
        data_tests: [*not_blank]
      - name: team
        description: Their team.
        data_type: varchar
        data_tests: [*not_blank]
      - name: role
        description: Whether they own the asset, or operate a source.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [owner, operator]}, config: *optional}
      - name: status
        description: confirmed and declared are owners. The others are gaps.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [confirmed, declared, guessed, unchecked, team, left]}, config: *optional}
      - name: is_owner
        description: Whether the status is one of an owner.
        data_type: boolean
        data_tests: [*not_null]
      - name: checked_on
        description: When the seed's row was last checked.
        data_type: timestamp
        data_tests: [*is_dated]
      - name: notice_days
        description: The notice that they need of a change.
        data_type: integer
        data_tests: [*not_negative]
      - name: origin
        description: Where they are named.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [seed, exposure, meta, group, feed]}, config: *optional}

  - name: lineage_coverage
    config: *public
    description: One row per gap in what the graph can see.
    columns:
      - name: node_id
        description: The asset, where the gap is in one.
        data_type: varchar
        data_tests: [*not_blank]
      - name: unique_id
        description: Its dbt id.
        data_type: varchar
        data_tests: [*not_blank]
      - name: name
        description: The asset, system, feed, file or name that the gap is in.
        data_type: varchar
        data_tests: [*not_null]
      - name: gap
        description: The kind of gap.
        data_type: varchar
        data_tests:
          - accepted_values:
              config: *optional
              arguments:
                values: [unknown_columns, not_loaded, not_compiled, out_of_date, partial, python, failed, ref_outside_sql,
                         unmapped_system, unmatched_name, stale_feed, rejected_events, needs_alias, unmatched_table]
          - lineage_graph.lineage_is_never:
              name: lineage_sql_is_current
              arguments: {values: [not_loaded, not_compiled, out_of_date, failed]}
              config: {severity: warn, enabled: "{{ var('lineage_warnings', false) | as_bool }}"}
      - name: reason
        description: Why, in words.
        data_type: varchar
        data_tests: [*not_null]
      - name: may_touch
        description: What it may read.
        data_type: varchar
        data_tests: [*not_null]

  - name: lineage_feeds
    config: *public
    description: One row per feed of each project, with its age as of now.
    columns:
      - name: project
        description: The dbt project, or else the feed's own name.
        data_type: varchar
        data_tests: [*not_null]
      - name: feed
        description: dbt is what a project declares, by either route. Those that start with dbt_ come from its artifacts.
        data_type: varchar
        data_tests:
          - accepted_values:
              config: *optional
              arguments:
                values: [dbt, dbt_sql, dbt_catalog, dbt_results, seeds, openlineage, access_history, object_dependencies,
                         warehouse, sql_files, superset, metabase, looker, tableau]
      - name: last_loaded_at
        description: When it was last loaded, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: data_through
        description: How far its data reaches, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: lag_minutes
        description: How far behind the feed is by its nature.
        data_type: integer
        data_tests: [*not_null]
      - name: max_age_hours
        description: The age that is allowed.
        data_type: integer
        data_tests: [*not_null]
      - name: age_minutes
        description: The time since data_through.
        data_type: integer
        data_tests: [*not_null]
      - name: is_stale
        description: Whether it is older than allowed.
        data_type: boolean
        data_tests:
          - *not_null
          - lineage_graph.lineage_is_never:
              name: lineage_feeds_are_fresh
              arguments: {values: [true]}
              config: {severity: warn, enabled: "{{ var('lineage_warnings', false) | as_bool }}"}

  - name: lineage_shared_assets
    config: *public
    description: One row per asset that reaches more than one project, its own included.
    columns:
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests: [*not_null, *unique]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: project
        description: The project that produces it.
        data_type: varchar
        data_tests: [*not_blank]
      - name: project_count
        description: How many projects name it or anything downstream of it.
        data_type: integer
        data_tests: [*not_null]
      - name: projects
        description: Those projects, separated by commas.
        data_type: varchar
        data_tests: [*not_null]
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests: [*not_null]
      - name: owner
        description: Its owners, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]

  - name: lineage_hubs
    config: *public
    description: One row per asset that something depends on. Tests are not counted.
    columns:
      - name: hub_rank
        description: Unowned assets with several direct dependents come first, then the others. Each part is by direct, then total dependents.
        data_type: integer
        data_tests: [*not_null, *unique]
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests: [*not_null]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: direct_dependents
        description: How many assets read it.
        data_type: integer
        data_tests: [*not_null]
      - name: total_dependents
        description: How many are downstream of it.
        data_type: integer
        data_tests: [*not_null]
      - name: people_affected
        description: How many people are named for those.
        data_type: integer
        data_tests: [*not_null]
      - name: is_owned
        description: Whether a person owns it.
        data_type: boolean
        data_tests: [*not_null]
      - name: owner
        description: Its owners, separated by commas.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "is_owned"}}
      - name: owner_gap
        description: Why it has no owner.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [no_owner, left, unchecked, guessed, team]}, config: *optional}
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}

  - name: lineage_ownership_gaps
    config: *public
    description: One row per asset that has no owner.
    columns:
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests: [*not_null, *unique]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: gap
        description: Nobody is named; they left; the last check is old; it is a guess; or only a team is named.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [no_owner, left, unchecked, guessed, team]}, config: *optional}
      - name: person
        description: Who is named.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "gap != 'no_owner'"}}
      - name: email
        description: Their addresses.
        data_type: varchar
        data_tests: [*not_blank]
      - name: is_in_use
        description: Whether something depends on it, or it is itself a report, a job or the like. Not if its BI tool says that nobody views it.
        data_type: boolean
        data_tests: [*not_null]
      - name: total_dependents
        description: How many assets are downstream of it.
        data_type: integer
        data_tests: [*not_null]
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}
      - name: gap_rank
        description: 1 for the most pressing. A chart or a dashboard that is still read and whose owner has left comes first.
        data_type: integer
        data_tests: [*not_null, *unique]
      - name: view_count
        description: As in lineage_bi_assets.
        data_type: bigint
      - name: last_used_at
        description: As in lineage_bi_assets.
        data_type: timestamp
      - name: url
        description: Where it opens.
        data_type: varchar
        data_tests: [*not_blank]

  - name: lineage_conversations
    config: *public
    description: One row per source, its operator and person downstream of it.
    columns:
      - name: source_node_id
        description: The source.
        data_type: varchar
        data_tests: [*not_null]
      - name: source_name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: operator_name
        description: Who operates it; null if nobody is named.
        data_type: varchar
        data_tests: [*not_blank]
      - name: operator_email
        description: Their address.
        data_type: varchar
        data_tests: [*not_blank]
      - name: operator_status
        description: As in lineage_owners.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "operator_name is not null"}}
      - name: person
        description: Who relies on it.
        data_type: varchar
        data_tests: [*not_null]
      - name: email
        description: Their address.
        data_type: varchar
        data_tests: [*not_blank]
      - name: notice_days
        description: The notice that they need.
        data_type: integer
        data_tests: [*not_negative]
      - name: asset_count
        description: How many of their assets are downstream of it.
        data_type: integer
        data_tests: [*not_null]
      - name: main_asset
        description: The most critical of those, and among equals the furthest.
        data_type: varchar
        data_tests: [*not_null]
      - name: criticality
        description: That asset's.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}
      - name: hops
        description: From the source to that asset.
        data_type: integer
        data_tests: [*not_null]

  - name: lineage_planned_changes
    config: *public
    description: One row per planned change, asset that it affects and person to tell. A change that affects nothing has one row.
    columns:
      - name: root_node_id
        description: The table or column that will change.
        data_type: varchar
        data_tests: [*not_null]
      - name: root_name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: change
        description: What will happen to it.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [drop, rename, retype, logic, add, rows, timing]}, config: *optional}
      - name: planned_on
        description: When.
        data_type: timestamp
        data_tests: [*not_null]
      - name: operator_name
        description: Who will do it.
        data_type: varchar
        data_tests: [*not_blank]
      - name: description
        description: The seed's note.
        data_type: varchar
        data_tests: [*not_blank]
      - name: node_id
        description: The affected asset.
        data_type: varchar
        data_tests: [*not_blank]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_id is not null"}}
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_id is not null"}}
      - name: verdict
        description: What will happen to it, as in the impact report.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_id is not null"}}
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}
      - name: person
        description: Whom to tell; null where nobody can be.
        data_type: varchar
        data_tests: [*not_blank]
      - name: email
        description: Their address.
        data_type: varchar
        data_tests: [*not_blank]
      - name: owner_gap
        description: Why the affected asset has no owner.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [no_owner, left, unchecked, guessed, team]}, config: *optional}
      - name: notice_days
        description: The notice that they need, or else the var lineage_notice_days.
        data_type: integer
        data_tests: [*not_null]
      - name: tell_by
        description: The last day to tell them.
        data_type: timestamp
        data_tests: [*not_null]

  - name: lineage_usage
    config: *public
    description: One row per table and per column, as of the last build.
    columns:
      - name: node_id
        description: The table or column.
        data_type: varchar
        data_tests: [*not_null, *unique]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: asset_id
        description: The table.
        data_type: varchar
        data_tests: [*not_null]
      - name: reader_count
        description: How many assets read it. Tests are not counted.
        data_type: integer
        data_tests: [*not_null]
      - name: last_read_at
        description: When a feed last saw it read, in UTC.
        data_type: timestamp
        data_tests: [*is_dated]
      - name: watched_by
        description: The feed that watches for its readers.
        data_type: varchar
        data_tests: [*not_blank]
      - name: watched_since
        description: Since when, in UTC.
        data_type: timestamp
        data_tests:
          - not_null: {config: {<<: *optional, where: "watched_by is not null"}}
      - name: blind_spot
        description: What stands in the way of calling it unused.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "usage = 'unknown'"}}
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}
      - name: owner
        description: The table's owners, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]
      - name: usage
        description: unused only if a feed has watched long enough, and no blind spot could hide a reader.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [used, unused, unknown]}, config: *optional}
      - name: leads_to_use
        description: >-
          Whether anything that people are known to use lies downstream, through any number of steps. unknown if the
          only way there is a guess, or passes a reader whose columns are unknown, or ends in what is only presumed used.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: ["yes", "no", unknown]}, config: *optional}
      - name: nearest_use_id
        description: The nearest such use, a sure one if there is any. Null if leads_to_use is no.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "leads_to_use != 'no'"}}

  - name: lineage_readers
    config: *public
    description: One row per reader, job or viewed chart or dashboard, and table or column that it was seen to read.
    columns:
      - name: reader_id
        description: The reader, job, chart or dashboard.
        data_type: varchar
        data_tests: [*not_null]
      - name: reader_name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: reader_type
        description: Which it is.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [reader, job, chart, dashboard]}, config: *optional}
      - name: node_id
        description: What it read.
        data_type: varchar
        data_tests: [*not_null]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: read_count
        description: In how many queries, runs or views, over all history. Null where a BI tool tells only the last.
        data_type: integer
        data_tests:
          - not_null: {config: {<<: *optional, where: "reader_type in ('reader', 'job')"}}
      - name: last_read_at
        description: When last, in UTC. Null where a BI tool tells only how often.
        data_type: timestamp
        data_tests:
          - not_null: {config: {<<: *optional, where: "reader_type in ('reader', 'job')"}}

  - name: lineage_disagreements
    config: *public
    description: One row per dependency of a dbt asset on which the feeds disagree.
    columns:
      - name: disagreement
        description: Found but never declared, or declared but not seen in any recent run.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [not_declared, not_observed]}, config: *optional}
      - name: from_node_id
        description: The upstream asset.
        data_type: varchar
        data_tests: [*not_null]
      - name: from_name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: to_node_id
        description: The downstream asset.
        data_type: varchar
        data_tests: [*not_null]
      - name: to_name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: to_node_type
        description: Its type.
        data_type: varchar
        data_tests: [*not_null]
      - name: feeds
        description: The feeds that report it, separated by commas.
        data_type: varchar
        data_tests: [*not_null]
      - name: last_seen_at
        description: When it was last confirmed, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
