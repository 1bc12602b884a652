version: 2

# The tests run only where the var lineage_tests asks for them, which dbt_project.yml cannot say: it sees no vars.
anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_null {not_null: {config: *optional}}
  - &public {docs: {show: true}}

models:
  - name: lineage_tags
    config: *public
    description: One row per node, tag and origin. A tag follows values, through renames and functions but not through filters.
    data_tests:
      - lineage_graph.lineage_one_row_per: {arguments: {key: [node_id, tag, origin_node_id]}, config: *optional}
    columns:
      - name: node_id
        description: The column or the asset. A table has the tags of its columns.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: As in lineage_nodes.
        data_type: varchar
        data_tests: [*not_null]
      - name: tag
        description: In lower case. One from meta may have a value, as in classification:secret.
        data_type: varchar
        data_tests: [*not_null]
      - name: origin_node_id
        description: The column or the asset on which it is declared.
        data_type: varchar
        data_tests: [*not_null]
      - name: hops
        description: The fewest steps from the origin, by a certain route if there is one.
        data_type: integer
        data_tests: [*not_null]
      - name: evidence
        description: That of the route's weakest step. inferred means that the node may carry the tag.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [observed, declared, parsed, inferred]}, config: *optional}
      - name: asset_id
        description: The asset that node_id is, or is a column of.
        data_type: varchar
        data_tests: [*not_null]
      - name: previous_node_id
        description: The node before it on that route; null at the origin.
        data_type: varchar
        data_tests: [*not_blank]

  - name: lineage_tags_history
    config: *public
    description: One row per version of a row of lineage_tags. Of a reader that is no longer in doubt, it keeps the reader but not its columns.
    data_tests:
      - lineage_graph.lineage_versions_do_not_overlap: {arguments: {key: [node_id, tag, origin_node_id]}, config: *optional}
    columns:
      - name: node_id
        description: The column or the asset. A table has the tags of its columns.
        data_type: varchar
        data_tests: [*not_null]
      - name: node_type
        description: As in lineage_nodes.
        data_type: varchar
        data_tests: [*not_null]
      - name: tag
        description: In lower case. One from meta may have a value, as in classification:secret.
        data_type: varchar
        data_tests: [*not_null]
      - name: origin_node_id
        description: The column or the asset on which it is declared.
        data_type: varchar
        data_tests: [*not_null]
      - name: hops
        description: The fewest steps from the origin, by a certain route if there is one.
        data_type: integer
        data_tests: [*not_null]
      - name: evidence
        description: That of the route's weakest step. inferred means that the node may carry the tag.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [observed, declared, parsed, inferred]}, config: *optional}
      - name: asset_id
        description: The asset that node_id is, or is a column of.
        data_type: varchar
        data_tests: [*not_null]
      - name: previous_node_id
        description: The node before it on that route; null at the origin.
        data_type: varchar
        data_tests: [*not_blank]
      - name: valid_from
        description: When it began, in UTC.
        data_type: timestamp
        data_tests: [*not_null]
      - name: valid_to
        description: When it ended, in UTC; null while it is current.
        data_type: timestamp
        data_tests:
          - lineage_graph.lineage_is_after: {arguments: {other: valid_from}, config: *optional}

  - name: lineage_descriptions
    config: *public
    description: One row per asset or column that has a description, its own or inherited.
    data_tests:
      - lineage_graph.lineage_one_row_per: {arguments: {key: [node_id]}, config: *optional}
    columns:
      - name: node_id
        description: The column or the asset.
        data_type: varchar
        data_tests: [*not_null]
      - name: description
        description: Its first 4,000 characters.
        data_type: varchar
        data_tests: [*not_null]
      - name: origin_node_id
        description: The node for which it was written.
        data_type: varchar
        data_tests: [*not_null]
      - name: is_inherited
        description: Whether the column has none of its own, and is a plain copy of the origin.
        data_type: boolean
        data_tests: [*not_null]
