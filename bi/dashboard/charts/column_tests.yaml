slice_name: What happens to each test
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, on_drop, on_change, owner]
  order_by_cols: ['["severity", true]', '["hops", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: on_drop, operator: '=', targetValue: breaks, colorScheme: '#f8c9cf', useGradient: false}
    - {column: on_drop, operator: begins with, targetValue: may break, colorScheme: '#fdeeb3', useGradient: false}
    - {column: on_drop, operator: begins with, targetValue: loses, colorScheme: '#fdeeb3', useGradient: false}
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: kind, operator: ==, comparator: test}
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: 26a01e4a-51b3-5d51-9596-238b5966a2ee
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
