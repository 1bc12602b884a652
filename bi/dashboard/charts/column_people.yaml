slice_name: Who to tell about the column
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [person, email, contact, notice, asset_count, test_count]
  order_by_cols: ['["is_person", false]', '["notice_days", false]', '["person", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
  conditional_formatting:
    - {column: person, operator: begins with, targetValue: (no owner), colorScheme: '#fdeeb3', useGradient: false}
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: be21e6e8-990f-55c3-8c0b-3390d46de3ba
dataset_uuid: 7771e692-4c65-5288-8bee-2cc2a656c69e
version: 1.0.0
