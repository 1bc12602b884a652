version: 2

anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_null {not_null: {config: *optional}}
  - &unique {unique: {config: *optional}}

models:
  - name: lineage_deletion_candidates
    config: {docs: {show: true}}
    description: >-
      One row per table that leads to no known use, and per such column of a table that does. Where nothing in a
      project has a known use, its final tables are listed too, as unjudged.
    columns:
      - name: deletion_order
        description: An order in which they can be deleted, with the surest first.
        data_type: integer
        data_tests: [*unique]
      - name: node_id
        description: The table or column.
        data_type: varchar
        data_tests: [*unique]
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
      - name: action
        description: >-
          delete a table, undeclare a source, remove a column from its select or file, or exclude it from a `*`.
          follows is a copy by `*` that goes when the column that it copies does.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [delete, undeclare, remove, exclude, follows]}, config: *optional}
      - name: confidence
        description: safe with no obstacle. Otherwise likely, possible or unjudged, by the worst obstacle.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [safe, likely, possible, unjudged]}, config: *optional}
      - name: is_safe
        description: Whether nothing stands in the way, once delete_first and edits are done.
        data_type: boolean
        data_tests: [*not_null]
      - name: obstacles
        description: The kinds of obstacle, its own and those of all that goes with it, separated by commas.
        data_type: varchar
        data_tests:
          - not_null: {config: {<<: *optional, where: "not is_safe"}}
      - name: obstacle_reasons
        description: The same in words. One that lies in another table names it in brackets.
        data_type: varchar
        data_tests: [*not_blank]
      - name: delete_first
        description: The dead tables and columns that read it directly, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]
      - name: edits
        description: What else goes with it or must be edited, such as tests and contracts, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]
      - name: owner
        description: The table's owners, separated by commas.
        data_type: varchar
        data_tests: [*not_blank]
      - name: project
        description: The table's dbt project.
        data_type: varchar
        data_tests: [*not_blank]
      - name: file_path
        description: The table's file.
        data_type: varchar
        data_tests: [*not_blank]
