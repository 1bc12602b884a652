version: 2

anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_null {not_null: {config: *optional}}

models:
  - name: lineage_steps
    config: {docs: {show: true}}
    description: >-
      One row per step by which a current column is computed, or by which an asset gets its rows.
      A column that only copies an input has none.
    data_tests:
      - lineage_graph.lineage_one_row_per: {arguments: {key: [node_id, step_number]}, config: *optional}
    columns:
      - name: node_id
        description: The column. For a clause that decides rows, or a step of a metric, the asset.
        data_type: varchar
        data_tests:
          - *not_null
          - relationships: {arguments: {to: "ref('lineage_nodes')", field: node_id}, config: *optional}
      - name: step_number
        description: From 1, nearest to the result first. The clauses of one SELECT follow each other as they apply.
        data_type: integer
        data_tests: [*not_null]
      - name: step_type
        description: What the step does, such as expression, aggregate, join or filter. unknown and cut mark what is missing.
        data_type: varchar
        data_tests:
          - accepted_values:
              arguments:
                values: [
                  expression, aggregate, window, constant, rename, union, pivot, expand, snapshot, incremental,
                  from, join, filter, group, distinct, limit, set operation,
                  metric, metric filter, metric group, unknown, cut,
                ]
              config: *optional
      - name: cte_name
        description: The CTE or named subquery that holds it, or a measure's semantic model. Null in the outermost query.
        data_type: varchar
        data_tests: [*not_blank]
      - name: step_name
        description: The name that the step's value has there. For a metric's filter, what it filters. Null for a clause.
        data_type: varchar
        data_tests: [*not_blank]
      - name: expression
        description: Its SQL, up to 2,000 characters and with its literals unless lineage_mask_literals is set. Words where it has no SQL.
        data_type: varchar
        data_tests: [*not_blank]
      - name: file_path
        description: The file that defines the asset.
        data_type: varchar
        data_tests: [*not_blank]
      - name: asset_id
        description: The asset that node_id is, or is a column of.
        data_type: varchar
        data_tests: [*not_null]
      - name: inputs
        description: >-
          JSON with what it reads. `steps` are numbers of the same node's steps, and `nodes` are ids of columns or tables.
          `rows` are the asset's SELECTs, each by the number of its first step, which its other clauses give as `select`.
          `counts` marks a count of rows.
        data_type: varchar
        data_tests: [*not_blank]
