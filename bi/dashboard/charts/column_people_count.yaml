slice_name: People to tell
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: people
  header_font_size: 0.6
  subtitle: for assets and tests
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: column}
uuid: 8fcbcc0e-e9f9-5e90-938e-6a864baf085b
dataset_uuid: 7771e692-4c65-5288-8bee-2cc2a656c69e
version: 1.0.0
