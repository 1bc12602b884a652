slice_name: 'Usage: what nothing is known to read'
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, node_type, usage, blind_spot]
  order_by_cols: ['["place", true]', '["usage", false]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: 3df8d4a7-ec5d-5578-a7a0-d04fbffb4297
dataset_uuid: ce8c2a73-a020-5b5b-835f-f2ec0db04710
version: 1.0.0
