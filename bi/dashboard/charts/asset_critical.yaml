slice_name: Critical below
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: critical
  header_font_size: 0.6
  subtitle: among those below
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: e69479f3-719a-560a-baed-898140e7faa6
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
