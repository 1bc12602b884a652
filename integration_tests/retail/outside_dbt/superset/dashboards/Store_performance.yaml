dashboard_title: Store performance
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, children: [ROW-1]}
  ROW-1: {id: ROW-1, type: ROW, children: [CHART-1, CHART-2], meta: {}}
  CHART-1:
    id: CHART-1
    type: CHART
    children: []
    meta: {chartId: 1, uuid: e56e8048-ed65-5321-8062-d0bebab3b8a8, width: 8, height: 50}
  CHART-2:
    id: CHART-2
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 1ddeb9d5-12db-58e2-8bcd-0c6878271116, width: 4, height: 50}
metadata: {}
uuid: 3af0cae2-eaa2-5083-ae17-c17a33878e4e
version: 1.0.0
