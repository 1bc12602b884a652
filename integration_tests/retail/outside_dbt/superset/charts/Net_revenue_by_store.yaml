slice_name: Net revenue by store
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: store_id
  metrics:
    - {expressionType: SIMPLE, aggregate: SUM, column: {column_name: net_revenue}, label: Net revenue}
uuid: e56e8048-ed65-5321-8062-d0bebab3b8a8
dataset_uuid: 48332b31-c854-5bd6-90a9-f7ad2b66c6b0
version: 1.0.0
