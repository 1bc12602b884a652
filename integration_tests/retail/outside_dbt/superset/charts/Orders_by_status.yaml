slice_name: Orders by status
viz_type: pie
params:
  viz_type: pie
  groupby: [status]
  metric: count
uuid: 1ddeb9d5-12db-58e2-8bcd-0c6878271116
dataset_uuid: 48332b31-c854-5bd6-90a9-f7ad2b66c6b0
version: 1.0.0
