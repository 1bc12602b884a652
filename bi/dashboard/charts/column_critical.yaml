slice_name: Critical assets affected
viz_type: big_number_total
params: {viz_type: big_number_total, metric: critical, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 9516da13-ce26-526a-a3d6-2fc7fd8ae4a2
dataset_uuid: a3a7590b-1ce4-59e8-b277-54342b460a68
version: 1.0.0
