slice_name: People below
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: people
  header_font_size: 0.6
  subtitle: for assets and tests
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 3c1bbdaf-9e98-5a02-b5fb-0e26e85fb0e5
dataset_uuid: 7771e692-4c65-5288-8bee-2cc2a656c69e
version: 1.0.0
