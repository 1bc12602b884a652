slice_name: Stale feeds
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: stale
  header_font_size: 0.6
  subtitle: older than allowed
  subtitle_font_size: 0.3
  y_axis_format: ',d'
uuid: 897ee5aa-d17f-5e25-b69a-f438fedbd1fc
dataset_uuid: d7370b13-c07e-5a49-aae2-6b16b914ddaa
version: 1.0.0
