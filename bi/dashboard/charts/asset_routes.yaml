slice_name: How it reaches each asset
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, node_type, criticality, owner, evidence, route]
  order_by_cols: ['["hops", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  column_config:
    evidence: {columnWidth: 100}
  conditional_formatting:
    - {column: owner, operator: begins with, targetValue: (no owner), colorScheme: '#fdeeb3', useGradient: false}
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: kind, operator: ==, comparator: asset}
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 4c3bd321-c6e6-582c-a42a-f88c5ed4bf16
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
