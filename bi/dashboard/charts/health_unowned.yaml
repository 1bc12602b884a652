slice_name: In use with no owner
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: assets
  header_font_size: 0.6
  subtitle: assets that need one
  subtitle_font_size: 0.3
  y_axis_format: ',d'
uuid: 16764a32-dd53-53a3-bf3f-6a55e8f045d1
dataset_uuid: 44938db5-9838-5af7-b043-6c43c24bcc31
version: 1.0.0
