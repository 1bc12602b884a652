version: 2

# The tests run only where the var lineage_tests asks for them, which dbt_project.yml cannot say: it sees no vars.
anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_null {not_null: {config: *optional}}
  - &public {docs: {show: true}}

models:
  - name: lineage_nodes_history
    config: *public
    description: One row per version of a node. Versions of one node never overlap.
    data_tests:
      - lineage_graph.lineage_versions_do_not_overlap: {arguments: {key: [node_id]}, config: *optional}
    columns:
      - name: node_id
        description: A relation's full name, with one more part for a column. What is no relation keeps its dbt unique_id.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: column; dbt's resource type; a type of the assets seed; table, view, dataset, job or reader; or external, which is only named by another.
        data_type: varchar
        data_tests: [*not_null]
      - name: name
        description: dbt's name, or a column's own.
        data_type: varchar
        data_tests: [*not_null]
      - name: full_name
        description: The name with its source or version.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_type != 'column'"}}
      - name: parent_node_id
        description: A column's table, or a job's parent.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_type = 'column'"}}
      - name: unique_id
        description: dbt's id of the resource that produces it.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_type in ('model', 'snapshot', 'seed', 'source', 'test', 'exposure')"}}
      - name: project
        description: The dbt project that declares it.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_type in ('model', 'snapshot', 'seed', 'source', 'test', 'exposure')"}}
      - name: materialized
        description: How a model is built.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "node_type = 'model'"}}
      - name: data_type
        description: A column's type, from the last catalog that had it.
        data_type: varchar
        data_tests: [*not_blank]
      - name: expression
        description: The SQL that computes a column; null for a copy.
        data_type: varchar
        data_tests: [*not_blank]
      - name: logic_hash
        description: Changes with any step that computes a column, but not with its spelling.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "expression is not null"}}
      - name: evidence
        description: How the node is known to exist.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [observed, declared, parsed, inferred]}, config: *optional}
      - name: valid_from
        description: When this version began, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: valid_to
        description: When it ended, in UTC; null while it is current.
        data_type: timestamp
        data_tests:
          - lineage_graph.lineage_is_after: {arguments: {other: valid_from}, config: *optional}

  - name: lineage_edges_history
    config: *public
    description: One row per version of an edge. Versions of one edge never overlap.
    data_tests:
      - lineage_graph.lineage_versions_do_not_overlap: {arguments: {key: [from_node_id, to_node_id, edge_type]}, config: *optional}
    columns:
      - name: from_node_id
        description: The upstream node.
        data_type: varchar
        data_tests: [*not_null]
      - name: to_node_id
        description: The downstream node.
        data_type: varchar
        data_tests: [*not_null]
      - name: edge_type
        description: depends_on joins two assets, and value two columns. rows, required and result go from a column to an asset. A job writes a table, and runs a job.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [depends_on, value, rows, required, result, writes, runs]}, config: *optional}
      - name: detail
        description: How it is used, such as copied, filter or contract.
        data_type: varchar
        data_tests: [*not_null]
      - name: is_star
        description: Whether `*` carries the column, so that it vanishes with its source.
        data_type: boolean
        data_tests: [*not_null]
      - name: drop_group
        description: Shared by required edges whose columns count together, as at one position of a union.
        data_type: varchar
        data_tests: [*not_blank]
      - name: evidence
        description: "How it is known. Strongest first: observed, declared, parsed, inferred."
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [observed, declared, parsed, inferred]}, config: *optional}
      - name: feed
        description: The feed that gives the best evidence, as in lineage_feeds.
        data_type: varchar
        data_tests: [*not_null]
      - name: feeds
        description: All the feeds that report it, separated by commas.
        data_type: varchar
        data_tests: [*not_null]
      - name: job_id
        description: The job that moves the data.
        data_type: varchar
        data_tests: [*not_blank]
      - name: project
        description: The dbt project that reports it, or else the feed.
        data_type: varchar
        data_tests: [*not_null]
      - name: valid_from
        description: When this version began, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: valid_to
        description: When it ended, in UTC; null while it is current.
        data_type: timestamp
        data_tests:
          - lineage_graph.lineage_is_after: {arguments: {other: valid_from}, config: *optional}

  - name: lineage_changes
    config: *public
    description: One row per change to an asset, one of its settings, a column, an edge or a declared tag.
    columns:
      - name: changed_at
        description: When the invocation that first showed it began, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: change
        description: What happened. Only a column is retyped. A model is redefined when its compiled SQL or a setting changes.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [added, removed, retyped, redefined]}, config: *optional}
      - name: subject
        description: What it happened to.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [asset, column, edge, tag]}, config: *optional}
      - name: node_id
        description: The node, or an edge's downstream end. For a macro, a unit test or the project, dbt's id.
        data_type: varchar
        data_tests: [*not_null]
      - name: asset_id
        description: The asset that node_id is, or is a column of.
        data_type: varchar
        data_tests: [*not_null]
      - name: from_node_id
        description: An edge's upstream end.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "subject = 'edge'"}}
      - name: edge_type
        description: An edge's type.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "subject = 'edge'"}}
      - name: old_value
        description: The type, the expression, the setting or the tag before. A setting that may hold a secret is masked.
        data_type: varchar
        data_tests: [*not_blank]
      - name: new_value
        description: The type, the expression, the setting or the tag after.
        data_type: varchar
        data_tests: [*not_blank]
      - name: project
        description: The project that reported it.
        data_type: varchar
        data_tests: [*not_blank]
      - name: is_baseline
        description: Whether it was added by the first load of a feed, and so is new only to the graph.
        data_type: boolean
        data_tests: [*not_null]
      - name: setting
        description: "The field or config that changed, such as unique_key or measures.revenue.agg. For a tag, tag or clears. Null for any other change."
        data_type: varchar
        data_tests: [*not_blank]
