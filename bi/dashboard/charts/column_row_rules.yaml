slice_name: What decides the rows
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, clause, cte_name]
  order_by_cols: ['["hops", true]', '["name", true]', '["step_number", true]', '["clause", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: 5b1bef39-181a-5651-8ecd-5bd687e57cbd
dataset_uuid: ca057e39-358c-5798-ba08-05b0245fd0e1
version: 1.0.0
