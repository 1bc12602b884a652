slice_name: Columns computed from it
viz_type: tree_chart
params:
  viz_type: tree_chart
  id: node_id
  parent: previous_node_id
  name: name
  metric: hops_away
  layout: orthogonal
  orient: LR
  node_label_position: top
  child_label_position: top
  symbol: circle
  symbolSize: 10
  roam: move
  initialTreeDepth: -1
  row_limit: 1000
uuid: af015204-61d0-53d3-b143-70accacdd560
dataset_uuid: a3060128-17a5-5928-8e11-c37f6d996f31
version: 1.0.0
