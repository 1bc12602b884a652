dashboard_title: 'Lineage: what breaks, and who to tell'
slug: lineage
published: true
css: ''
metadata:
  filter_bar_orientation: HORIZONTAL
  cross_filters_enabled: false
  native_filter_configuration:
    - id: NATIVE_FILTER-column
      type: NATIVE_FILTER
      name: Column
      filterType: filter_select
      targets:
        - datasetUuid: 5e726494-af4a-5bd3-b446-8b362d4728c0
          column: {name: root_name}
      adhoc_filters:
        - expressionType: SIMPLE
          clause: WHERE
          subject: node_type
          operator: IN
          comparator: [column]
      controlValues: {enableEmptyFilter: true, multiSelect: false, searchAllOptions: true, sortAscending: true, creatable: false}
      defaultDataMask:
        filterState:
          value: [GRAPH_COLUMN]
        extraFormData:
          filters:
            - col: root_name
              op: IN
              val: [GRAPH_COLUMN]
      cascadeParentIds: []
      scope:
        rootPath: [TAB-column]
        excluded: []
    - id: NATIVE_FILTER-asset
      type: NATIVE_FILTER
      name: Asset
      filterType: filter_select
      targets:
        - datasetUuid: 5e726494-af4a-5bd3-b446-8b362d4728c0
          column: {name: root_name}
      adhoc_filters:
        - expressionType: SIMPLE
          clause: WHERE
          subject: node_type
          operator: NOT IN
          comparator: [column, test]
      controlValues: {enableEmptyFilter: true, multiSelect: false, searchAllOptions: true, sortAscending: true, creatable: false}
      defaultDataMask:
        filterState:
          value: [GRAPH_ASSET]
        extraFormData:
          filters:
            - col: root_name
              op: IN
              val: [GRAPH_ASSET]
      cascadeParentIds: []
      scope:
        rootPath: [TAB-asset]
        excluded: []
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [TABS-parts]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: []
  TABS-parts:
    id: TABS-parts
    type: TABS
    children: [TAB-column, TAB-asset, TAB-health]
    meta: {}
  TAB-column:
    id: TAB-column
    type: TAB
    children: [ROW-column-0, ROW-column-1, ROW-column-2, ROW-column-3, ROW-column-4]
    meta: {text: Change a column}
  ROW-column-0:
    id: ROW-column-0
    type: ROW
    children: [MARKDOWN-column]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-column:
    id: MARKDOWN-column
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 10
      code: |-
        Pick a **Column** above and press **Apply**, to see what would happen if it were dropped, or if its values changed.<br>
        An asset **breaks** if its own SQL fails, **loses_column** through `select *`, is **blocked** below a break, and **may_break** if the columns that it reads are unknown.
  ROW-column-1:
    id: ROW-column-1
    type: ROW
    children: [CHART-column_assets, CHART-column_breaks, CHART-column_critical, CHART-column_people_count]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_assets:
    id: CHART-column_assets
    type: CHART
    children: []
    meta: {chartId: 1, uuid: a1c4eb65-d29e-5dc7-92f0-ac1587a32314, width: 3, height: 14}
  CHART-column_breaks:
    id: CHART-column_breaks
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 3200be57-1e2e-526c-9b6e-912980492f81, width: 3, height: 14}
  CHART-column_critical:
    id: CHART-column_critical
    type: CHART
    children: []
    meta: {chartId: 3, uuid: 9516da13-ce26-526a-a3d6-2fc7fd8ae4a2, width: 3, height: 14}
  CHART-column_people_count:
    id: CHART-column_people_count
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 8fcbcc0e-e9f9-5e90-938e-6a864baf085b, width: 3, height: 14}
  ROW-column-2:
    id: ROW-column-2
    type: ROW
    children: [CHART-column_graph, CHART-column_people]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_graph:
    id: CHART-column_graph
    type: CHART
    children: []
    meta: {chartId: 5, uuid: af015204-61d0-53d3-b143-70accacdd560, width: 8, height: 40}
  CHART-column_people:
    id: CHART-column_people
    type: CHART
    children: []
    meta: {chartId: 6, uuid: be21e6e8-990f-55c3-8c0b-3390d46de3ba, width: 4, height: 40}
  ROW-column-3:
    id: ROW-column-3
    type: ROW
    children: [CHART-column_verdicts]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_verdicts:
    id: CHART-column_verdicts
    type: CHART
    children: []
    meta: {chartId: 7, uuid: 882e20d5-1891-5fa9-ae4f-2a253990343e, width: 12, height: 50}
  ROW-column-4:
    id: ROW-column-4
    type: ROW
    children: [CHART-column_origins]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_origins:
    id: CHART-column_origins
    type: CHART
    children: []
    meta: {chartId: 8, uuid: 8e2d544c-e8ed-50e6-9166-886e5bc1b867, width: 12, height: 48}
  TAB-asset:
    id: TAB-asset
    type: TAB
    children: [ROW-asset-0, ROW-asset-1, ROW-asset-2, ROW-asset-3]
    meta: {text: Change an asset}
  ROW-asset-0:
    id: ROW-asset-0
    type: ROW
    children: [MARKDOWN-asset]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-asset:
    id: MARKDOWN-asset
    type: MARKDOWN
    children: []
    meta: {width: 12, height: 7, code: 'Pick an **Asset** above and press **Apply**. The graph shows one shortest route
        to everything below it. Scroll to zoom, drag to move, and click a node to fold it.'}
  ROW-asset-1:
    id: ROW-asset-1
    type: ROW
    children: [CHART-asset_assets, CHART-asset_direct, CHART-asset_critical, CHART-asset_people_count]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_assets:
    id: CHART-asset_assets
    type: CHART
    children: []
    meta: {chartId: 9, uuid: 1c977ed2-9bad-5bc5-9514-1ccdafbd42bf, width: 3, height: 14}
  CHART-asset_direct:
    id: CHART-asset_direct
    type: CHART
    children: []
    meta: {chartId: 10, uuid: 09dd55bd-fc8c-58a2-b73d-80b0a93e2987, width: 3, height: 14}
  CHART-asset_critical:
    id: CHART-asset_critical
    type: CHART
    children: []
    meta: {chartId: 11, uuid: e69479f3-719a-560a-baed-898140e7faa6, width: 3, height: 14}
  CHART-asset_people_count:
    id: CHART-asset_people_count
    type: CHART
    children: []
    meta: {chartId: 12, uuid: 3c1bbdaf-9e98-5a02-b5fb-0e26e85fb0e5, width: 3, height: 14}
  ROW-asset-2:
    id: ROW-asset-2
    type: ROW
    children: [CHART-asset_graph, CHART-asset_people]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_graph:
    id: CHART-asset_graph
    type: CHART
    children: []
    meta: {chartId: 13, uuid: e4f3db57-8013-5008-bcf6-6f02f296ed1b, width: 8, height: 56}
  CHART-asset_people:
    id: CHART-asset_people
    type: CHART
    children: []
    meta: {chartId: 14, uuid: d30aed69-1665-5c46-82a7-c8ebf265fa59, width: 4, height: 56}
  ROW-asset-3:
    id: ROW-asset-3
    type: ROW
    children: [CHART-asset_routes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_routes:
    id: CHART-asset_routes
    type: CHART
    children: []
    meta: {chartId: 15, uuid: 4c3bd321-c6e6-582c-a42a-f88c5ed4bf16, width: 12, height: 60}
  TAB-health:
    id: TAB-health
    type: TAB
    children: [ROW-health-0, ROW-health-1, ROW-health-2, ROW-health-3, ROW-health-4]
    meta: {text: Estate health}
  ROW-health-0:
    id: ROW-health-0
    type: ROW
    children: [MARKDOWN-health]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-health:
    id: MARKDOWN-health
    type: MARKDOWN
    children: []
    meta: {width: 12, height: 7, code: 'The whole graph, whatever the filters say. A table is **unused** only if a feed
        has watched long enough and no blind spot could hide a reader; otherwise it is **unknown**.'}
  ROW-health-1:
    id: ROW-health-1
    type: ROW
    children: [CHART-health_unowned, CHART-health_gap_count, CHART-health_stale, CHART-health_unused]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_unowned:
    id: CHART-health_unowned
    type: CHART
    children: []
    meta: {chartId: 16, uuid: 16764a32-dd53-53a3-bf3f-6a55e8f045d1, width: 3, height: 14}
  CHART-health_gap_count:
    id: CHART-health_gap_count
    type: CHART
    children: []
    meta: {chartId: 17, uuid: dea9973d-1096-59e7-9d88-0d97895b748f, width: 3, height: 14}
  CHART-health_stale:
    id: CHART-health_stale
    type: CHART
    children: []
    meta: {chartId: 18, uuid: 897ee5aa-d17f-5e25-b69a-f438fedbd1fc, width: 3, height: 14}
  CHART-health_unused:
    id: CHART-health_unused
    type: CHART
    children: []
    meta: {chartId: 19, uuid: 8bdaa6e0-9172-55f8-92ee-613d5bc1cea0, width: 3, height: 14}
  ROW-health-2:
    id: ROW-health-2
    type: ROW
    children: [CHART-health_hubs, CHART-health_ownership]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_hubs:
    id: CHART-health_hubs
    type: CHART
    children: []
    meta: {chartId: 20, uuid: 896e156a-033a-5a56-9b60-0aaa912fb360, width: 6, height: 48}
  CHART-health_ownership:
    id: CHART-health_ownership
    type: CHART
    children: []
    meta: {chartId: 21, uuid: 5e795411-1b96-503d-b705-0f1c3c86d77d, width: 6, height: 48}
  ROW-health-3:
    id: ROW-health-3
    type: ROW
    children: [CHART-health_coverage, CHART-health_feeds]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_coverage:
    id: CHART-health_coverage
    type: CHART
    children: []
    meta: {chartId: 22, uuid: 4a96d8e3-865e-5f0b-ae1c-c9545a353a76, width: 7, height: 50}
  CHART-health_feeds:
    id: CHART-health_feeds
    type: CHART
    children: []
    meta: {chartId: 23, uuid: f7642226-3989-53b6-852e-e38704c3a769, width: 5, height: 50}
  ROW-health-4:
    id: ROW-health-4
    type: ROW
    children: [CHART-health_planned, CHART-health_usage]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_planned:
    id: CHART-health_planned
    type: CHART
    children: []
    meta: {chartId: 24, uuid: c9b36a2b-2a2b-5bac-868e-b38142f4ce5c, width: 6, height: 44}
  CHART-health_usage:
    id: CHART-health_usage
    type: CHART
    children: []
    meta: {chartId: 25, uuid: 3df8d4a7-ec5d-5578-a7a0-d04fbffb4297, width: 6, height: 44}
uuid: bd3589b2-a7fc-5ed7-89b6-a24adfeccc62
version: 1.0.0
