slice_name: Tests affected
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: tests
  header_font_size: 0.6
  subtitle: not counted as assets
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: 1d9a9f63-c260-5e4b-b03e-08f2e29c8ce1
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
