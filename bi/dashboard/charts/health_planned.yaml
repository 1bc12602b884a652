slice_name: Planned changes
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [root_name, change, planned_on, person, tell_by]
  metrics: [assets]
  order_desc: true
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d'
uuid: c9b36a2b-2a2b-5bac-868e-b38142f4ce5c
dataset_uuid: 8760f95c-d8c8-5f4b-8c74-85acdee18c95
version: 1.0.0
