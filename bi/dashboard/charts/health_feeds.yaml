slice_name: Feed ages
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [project, feed, age_hours, max_age_hours, state]
  order_by_cols: ['["state", false]', '["project", true]', '["feed", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: state, operator: '=', targetValue: stale, colorScheme: '#f8c9cf', useGradient: false}
uuid: f7642226-3989-53b6-852e-e38704c3a769
dataset_uuid: d7370b13-c07e-5a49-aae2-6b16b914ddaa
version: 1.0.0
