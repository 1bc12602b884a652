slice_name: Tests below
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: tests
  header_font_size: 0.6
  subtitle: not counted as assets
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 71efacb0-ba6e-5ab1-8789-ae9e25d4224a
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
