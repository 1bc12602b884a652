slice_name: Its blind spots
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: spots
  header_font_size: 0.6
  subtitle: that may hide more
  subtitle_font_size: 0.3
  y_axis_format: ',d'
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: root_type, operator: ==, comparator: asset}
uuid: 1bd6fcad-8888-5505-8806-e32b24c10146
dataset_uuid: 4e9aa553-0a2b-5190-b200-4fc85cbe88b5
version: 1.0.0
