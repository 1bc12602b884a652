slice_name: Steps, nearest first
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, step, place, doubt, hops]
  order_by_cols: ['["hops", true]', '["name", true]', '["step_number", true]', '["step", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: step, operator: begins with, targetValue: not known, colorScheme: '#fdeeb3', useGradient: false}
    - {column: step, operator: begins with, targetValue: may come from, colorScheme: '#fdeeb3', useGradient: false}
uuid: 6250208b-1249-5de2-8a45-57d10ca8402e
dataset_uuid: c423d061-0d61-53ec-8a59-8cf6297bc977
version: 1.0.0
