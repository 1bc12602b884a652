slice_name: Assets downstream
viz_type: big_number_total
params: {viz_type: big_number_total, metric: assets, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 1c977ed2-9bad-5bc5-9514-1ccdafbd42bf
dataset_uuid: 7cc3e206-9338-5284-b0bc-3300ae9c848a
version: 1.0.0
