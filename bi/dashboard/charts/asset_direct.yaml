slice_name: Read it directly
viz_type: big_number_total
params: {viz_type: big_number_total, metric: direct, header_font_size: 0.9, y_axis_format: ',d'}
uuid: 09dd55bd-fc8c-58a2-b73d-80b0a93e2987
dataset_uuid: 7cc3e206-9338-5284-b0bc-3300ae9c848a
version: 1.0.0
