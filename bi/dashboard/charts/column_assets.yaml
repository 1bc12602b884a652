slice_name: Assets affected
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: assets
  header_font_size: 0.6
  subtitle: that the graph can see
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: a1c4eb65-d29e-5dc7-92f0-ac1587a32314
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
