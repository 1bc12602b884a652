slice_name: Assets below
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: assets
  header_font_size: 0.6
  subtitle: that the graph can see
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 1c977ed2-9bad-5bc5-9514-1ccdafbd42bf
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
