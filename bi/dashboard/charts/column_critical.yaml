slice_name: Critical assets
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: critical
  header_font_size: 0.6
  subtitle: among those affected
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: 9516da13-ce26-526a-a3d6-2fc7fd8ae4a2
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
