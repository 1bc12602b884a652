slice_name: People to tell
viz_type: big_number_total
params: {viz_type: big_number_total, metric: people, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 8fcbcc0e-e9f9-5e90-938e-6a864baf085b
dataset_uuid: 7af29cba-3575-5ea3-ade4-4a0e762539d6
version: 1.0.0
