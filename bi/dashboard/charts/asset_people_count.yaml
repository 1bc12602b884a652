slice_name: People downstream
viz_type: big_number_total
params: {viz_type: big_number_total, metric: people, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 3c1bbdaf-9e98-5a02-b5fb-0e26e85fb0e5
dataset_uuid: 2a3085a1-3f37-5ddc-8dad-a1aae69d827b
version: 1.0.0
