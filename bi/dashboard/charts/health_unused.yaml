slice_name: Unused tables
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: unused
  header_font_size: 0.6
  subtitle: watched, and not read
  subtitle_font_size: 0.3
  y_axis_format: ',d'
uuid: 8bdaa6e0-9172-55f8-92ee-613d5bc1cea0
dataset_uuid: ce8c2a73-a020-5b5b-835f-f2ec0db04710
version: 1.0.0
