version: 2

anchors:
  - &optional {enabled: "{{ var('lineage_tests', false) | as_bool }}"}
  - &not_blank {lineage_graph.lineage_not_blank: {config: *optional}}
  - &not_null {not_null: {config: *optional}}
  - &unique {unique: {config: *optional}}

models:
  - name: lineage_bi_assets
    config: {docs: {show: true}}
    description: One row per chart, dashboard, field or dataset of a BI tool.
    columns:
      - name: node_id
        description: Its node. A dashboard that is also an exposure has the exposure's.
        data_type: varchar
        data_tests: [*not_null, *unique]
      - name: name
        description: Its name.
        data_type: varchar
        data_tests: [*not_null]
      - name: bi_type
        description: What it is in its tool.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [chart, dashboard, field, bi_dataset]}, config: *optional}
      - name: tool
        description: Its feed.
        data_type: varchar
        data_tests: [*not_null]
      - name: url
        description: Where it opens.
        data_type: varchar
        data_tests: [*not_blank]
      - name: state
        description: Whether it is in service, unpublished, or put away.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [live, draft, archived]}, config: *optional}
      - name: view_count
        description: How often it was viewed. Null where the tool does not tell.
        data_type: bigint
      - name: last_used_at
        description: When last, in UTC. Null where the tool does not tell.
        data_type: timestamp
      - name: is_unviewed
        description: Whether it had no view in the lineage_watch_days before its last load. Null where that is not known.
        data_type: boolean
      - name: owner
        description: As in lineage_impact.
        data_type: varchar
        data_tests: [*not_blank]
      - name: criticality
        description: As in lineage_impact.
        data_type: varchar
        data_tests:
          - accepted_values: {arguments: {values: [critical, high, medium, low]}, config: *optional}
