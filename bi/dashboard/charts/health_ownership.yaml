slice_name: Ownership gaps, most pressing first
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, reason, total_dependents, criticality]
  order_by_cols: ['["gap_rank", true]']
  row_limit: 1000
  show_cell_bars: false
  allow_render_html: false
uuid: 5e795411-1b96-503d-b705-0f1c3c86d77d
dataset_uuid: 44938db5-9838-5af7-b043-6c43c24bcc31
version: 1.0.0
