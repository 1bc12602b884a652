slice_name: Break if it is dropped
viz_type: big_number_total
params: {viz_type: big_number_total, metric: breaks, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 3200be57-1e2e-526c-9b6e-912980492f81
dataset_uuid: a3a7590b-1ce4-59e8-b277-54342b460a68
version: 1.0.0
