slice_name: Critical assets downstream
viz_type: big_number_total
params: {viz_type: big_number_total, metric: critical, header_font_size: 0.9, y_axis_format: ',d'}
uuid: e69479f3-719a-560a-baed-898140e7faa6
dataset_uuid: 7cc3e206-9338-5284-b0bc-3300ae9c848a
version: 1.0.0
