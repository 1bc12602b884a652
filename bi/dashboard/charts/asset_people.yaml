slice_name: Who to tell about the asset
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
uuid: d30aed69-1665-5c46-82a7-c8ebf265fa59
dataset_uuid: 2a3085a1-3f37-5ddc-8dad-a1aae69d827b
version: 1.0.0
