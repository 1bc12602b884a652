slice_name: What depends on it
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
  roam: true
  initialTreeDepth: -1
  row_limit: 1000
uuid: e4f3db57-8013-5008-bcf6-6f02f296ed1b
dataset_uuid: 4d84b860-003d-51be-a321-90db561d33d4
version: 1.0.0
