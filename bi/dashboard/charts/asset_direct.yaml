slice_name: Direct readers
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: direct
  header_font_size: 0.6
  subtitle: among those below
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 09dd55bd-fc8c-58a2-b73d-80b0a93e2987
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
