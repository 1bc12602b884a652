slice_name: Assets that break
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: breaks
  header_font_size: 0.6
  subtitle: if it is dropped
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: 3200be57-1e2e-526c-9b6e-912980492f81
dataset_uuid: 87e2b623-4f3b-519c-bcae-bea84105b292
version: 1.0.0
