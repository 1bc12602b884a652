slice_name: Who to tell about the column
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [person, email]
  metrics: [assets]
  order_desc: true
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: be21e6e8-990f-55c3-8c0b-3390d46de3ba
dataset_uuid: 7af29cba-3575-5ea3-ade4-4a0e762539d6
version: 1.0.0
