slice_name: Planned changes
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [root_name, plan, planned_on, recipient, email, tell_by, asset_count]
  order_by_cols: ['["tell_by", true]', '["root_name", true]', '["recipient", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d'
  conditional_formatting:
    - {column: recipient, operator: begins with, targetValue: (no owner), colorScheme: '#fdeeb3', useGradient: false}
uuid: c9b36a2b-2a2b-5bac-868e-b38142f4ce5c
dataset_uuid: 8760f95c-d8c8-5f4b-8c74-85acdee18c95
version: 1.0.0
