slice_name: Hubs, unowned first
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, direct_dependents, total_dependents, people_affected, owner]
  order_by_cols: ['["has_owner", true]', '["hub_rank", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: owner, operator: begins with, targetValue: (no owner), colorScheme: '#fdeeb3', useGradient: false}
uuid: 896e156a-033a-5a56-9b60-0aaa912fb360
dataset_uuid: fc5dac49-ba7f-5dc8-9ed9-0954afda0f02
version: 1.0.0
