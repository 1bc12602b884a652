slice_name: How it reaches each asset
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, node_type, criticality, owner, previous_name, route]
  order_by_cols: ['["hops", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: 4c3bd321-c6e6-582c-a42a-f88c5ed4bf16
dataset_uuid: 7cc3e206-9338-5284-b0bc-3300ae9c848a
version: 1.0.0
