slice_name: What the graph cannot see about the asset
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, reason, scope]
  order_by_cols: ['["place", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  column_config:
    name: {columnWidth: 150}
    scope: {columnWidth: 105}
  conditional_formatting:
    - {column: scope, operator: begins with, targetValue: for, colorScheme: '#fdeeb3', useGradient: false}
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: b20fd89e-a0de-515d-b8b7-9a460a6b80b8
dataset_uuid: 4e9aa553-0a2b-5190-b200-4fc85cbe88b5
version: 1.0.0
