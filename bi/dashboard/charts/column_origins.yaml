slice_name: Where the column comes from
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, route, evidence]
  order_by_cols: ['["hops", true]', '["name", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: direction, operator: ==, comparator: upstream}
uuid: 8e2d544c-e8ed-50e6-9166-886e5bc1b867
dataset_uuid: f2cd7082-3142-5f18-b187-24cccd00ddd1
version: 1.0.0
