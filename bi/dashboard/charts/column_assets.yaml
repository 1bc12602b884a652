slice_name: Assets affected
viz_type: big_number_total
params: {viz_type: big_number_total, metric: assets, header_font_size: 0.9, y_axis_format: ',d'}
uuid: a1c4eb65-d29e-5dc7-92f0-ac1587a32314
dataset_uuid: a3a7590b-1ce4-59e8-b277-54342b460a68
version: 1.0.0
