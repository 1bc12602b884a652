slice_name: What happens to each asset
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, node_type, on_drop, on_change, criticality, owner, evidence, hops]
  order_by_cols: ['["severity", true]', '["hops", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: on_drop, operator: '=', targetValue: breaks, colorScheme: '#f8c9cf', useGradient: false}
    - {column: on_drop, operator: '=', targetValue: may_break, colorScheme: '#fdeeb3', useGradient: false}
    - {column: on_drop, operator: '=', targetValue: loses_column, colorScheme: '#fdeeb3', useGradient: false}
uuid: 882e20d5-1891-5fa9-ae4f-2a253990343e
dataset_uuid: a3a7590b-1ce4-59e8-b277-54342b460a68
version: 1.0.0
