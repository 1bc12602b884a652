slice_name: What the graph cannot see about the column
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
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: d7515ad0-647a-5288-bc67-497d3fc619db
dataset_uuid: 4e9aa553-0a2b-5190-b200-4fc85cbe88b5
version: 1.0.0
