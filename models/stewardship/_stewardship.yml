version: 2

models:
  - name: lineage_owners
    description: One row per asset and person who owns it.
    data_tests:
      - lineage_graph.lineage_one_row_per: {arguments: {key: [node_id, person]}}
    columns:
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests:
          - not_null
          - relationships: {arguments: {to: "ref('lineage_nodes')", field: node_id}}
      - name: person
        description: A name, or else an address.
        data_type: varchar
        data_tests: [not_null]
      - name: origin
        description: "Where dbt declares it: exposure, meta or group."
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [exposure, meta, group]}}
      - name: status
        description: "declared: dbt names this owner, and nobody has confirmed it."
        data_type: varchar
        data_tests: [not_null]
      - name: email
        description: Their addresses, separated by commas.
        data_type: varchar
        data_tests: [lineage_graph.lineage_not_blank]

  - name: lineage_coverage
    description: One row per gap in what the graph can see.
    columns:
      - name: node_id
        description: The asset whose use of columns is unknown.
        data_type: varchar
        data_tests: [not_null]
      - name: unique_id
        description: Its dbt id.
        data_type: varchar
        data_tests: [not_null]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [not_null]
      - name: gap
        description: The kind of gap.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [unknown_columns, not_loaded, not_compiled, out_of_date, partial, python, failed, ref_outside_sql]}}
          - lineage_graph.lineage_is_never:
              name: lineage_sql_is_current
              arguments: {values: [not_loaded, not_compiled, out_of_date, failed]}
              config: {severity: warn, enabled: "{{ var('lineage_warnings', false) | as_bool }}"}
      - name: reason
        description: Why, in words.
        data_type: varchar
        data_tests: [not_null]
      - name: may_touch
        description: What it may read.
        data_type: varchar
        data_tests: [not_null]

  - name: lineage_feeds
    description: One row per feed of each project, with its age as of now.
    columns:
      - name: project
        description: The dbt project.
        data_type: varchar
        data_tests: [not_null]
      - name: feed
        description: dbt is what the project declares, by either route. The others come from its artifacts.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [dbt, dbt_sql, dbt_catalog, dbt_results]}}
      - name: last_loaded_at
        description: When it was last loaded, in UTC.
        data_type: timestamp
        data_tests: [not_null]
      - name: data_through
        description: How far its data reaches, in UTC.
        data_type: timestamp
        data_tests: [not_null]
      - name: lag_minutes
        description: How far behind the feed is by its nature.
        data_type: integer
        data_tests: [not_null]
      - name: max_age_hours
        description: The age that is allowed.
        data_type: integer
        data_tests: [not_null]
      - name: age_minutes
        description: The time since data_through.
        data_type: integer
        data_tests: [not_null]
      - name: is_stale
        description: Whether it is older than allowed.
        data_type: boolean
        data_tests:
          - not_null
          - lineage_graph.lineage_is_never:
              name: lineage_feeds_are_fresh
              arguments: {values: [true]}
              config: {severity: warn, enabled: "{{ var('lineage_warnings', false) | as_bool }}"}

  - name: lineage_shared_assets
    description: One row per asset that reaches more than one project, its own included.
    columns:
      - name: node_id
        description: The asset.
        data_type: varchar
        data_tests: [not_null, unique]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [not_null]
      - name: node_type
        description: Its type.
        data_type: varchar
        data_tests: [not_null]
      - name: project
        description: The project that produces it.
        data_type: varchar
        data_tests: [lineage_graph.lineage_not_blank]
      - name: project_count
        description: How many projects name it or anything downstream of it.
        data_type: integer
        data_tests: [not_null]
      - name: projects
        description: Those projects, separated by commas.
        data_type: varchar
        data_tests: [not_null]
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests: [not_null]
      - name: owner
        description: Its owners, separated by commas.
        data_type: varchar
        data_tests: [lineage_graph.lineage_not_blank]
