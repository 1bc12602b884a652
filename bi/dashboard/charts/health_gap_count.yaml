slice_name: Gaps in coverage
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: gaps
  header_font_size: 0.6
  subtitle: that the graph cannot see into
  subtitle_font_size: 0.3
  y_axis_format: ',d'
uuid: dea9973d-1096-59e7-9d88-0d97895b748f
dataset_uuid: 174853b7-6aef-52e2-a6c7-72b29f65af8b
version: 1.0.0
