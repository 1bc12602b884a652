slice_name: Who to tell about the asset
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
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: d30aed69-1665-5c46-82a7-c8ebf265fa59
dataset_uuid: 7771e692-4c65-5288-8bee-2cc2a656c69e
version: 1.0.0
