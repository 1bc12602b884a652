slice_name: 'Coverage: what the graph cannot see'
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, kind, reason, may_touch]
  order_by_cols: ['["place", true]', '["kind", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: 4a96d8e3-865e-5f0b-ae1c-c9545a353a76
dataset_uuid: 174853b7-6aef-52e2-a6c7-72b29f65af8b
version: 1.0.0
