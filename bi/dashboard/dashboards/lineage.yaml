dashboard_title: 'Lineage: what breaks, and who to tell'
slug: lineage
published: true
css: |
  /* The charts of a tab share one filter, and its badge would crowd out the title. */
  .filter-counts { display: none; }
  .dashboard-markdown p, .dashboard-markdown ul { margin: 0; }
  .dashboard-markdown ul { padding-left: 16px; }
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
        rootPath: [TAB-column, TAB-explain]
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
          comparator: [column, test, job]  # lineage_impact does not follow what a job writes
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
    children: [TAB-column, TAB-explain, TAB-asset, TAB-health]
    meta: {}
  TAB-column:
    id: TAB-column
    type: TAB
    children: [ROW-column-0, ROW-column-1, ROW-column-2, ROW-column-3, ROW-column-4, ROW-column-5, ROW-column-6]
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
      height: 7
      code: 'Pick a **Column** above and press **Apply**. The numbers are for a drop, and count only what the graph can see: read the
        blind spots before you trust a 0.'
  ROW-column-1:
    id: ROW-column-1
    type: ROW
    children: [CHART-column_assets, CHART-column_breaks, CHART-column_critical, CHART-column_test_count, CHART-column_people_count,
      CHART-column_blind_count]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_assets:
    id: CHART-column_assets
    type: CHART
    children: []
    meta: {chartId: 1, uuid: a1c4eb65-d29e-5dc7-92f0-ac1587a32314, width: 2, height: 16}
  CHART-column_breaks:
    id: CHART-column_breaks
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 3200be57-1e2e-526c-9b6e-912980492f81, width: 2, height: 16}
  CHART-column_critical:
    id: CHART-column_critical
    type: CHART
    children: []
    meta: {chartId: 3, uuid: 9516da13-ce26-526a-a3d6-2fc7fd8ae4a2, width: 2, height: 16}
  CHART-column_test_count:
    id: CHART-column_test_count
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 1d9a9f63-c260-5e4b-b03e-08f2e29c8ce1, width: 2, height: 16}
  CHART-column_people_count:
    id: CHART-column_people_count
    type: CHART
    children: []
    meta: {chartId: 5, uuid: 8fcbcc0e-e9f9-5e90-938e-6a864baf085b, width: 2, height: 16}
  CHART-column_blind_count:
    id: CHART-column_blind_count
    type: CHART
    children: []
    meta: {chartId: 6, uuid: d5c16bc6-c65a-50ce-b1a9-217c4e98089b, width: 2, height: 16}
  ROW-column-2:
    id: ROW-column-2
    type: ROW
    children: [CHART-column_blind_spots, CHART-column_people]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_blind_spots:
    id: CHART-column_blind_spots
    type: CHART
    children: []
    meta: {chartId: 7, uuid: d7515ad0-647a-5288-bc67-497d3fc619db, width: 6, height: 38}
  CHART-column_people:
    id: CHART-column_people
    type: CHART
    children: []
    meta: {chartId: 8, uuid: be21e6e8-990f-55c3-8c0b-3390d46de3ba, width: 6, height: 38}
  ROW-column-3:
    id: ROW-column-3
    type: ROW
    children: [CHART-column_verdicts]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_verdicts:
    id: CHART-column_verdicts
    type: CHART
    children: []
    meta: {chartId: 9, uuid: 882e20d5-1891-5fa9-ae4f-2a253990343e, width: 12, height: 50}
  ROW-column-4:
    id: ROW-column-4
    type: ROW
    children: [CHART-column_routes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_routes:
    id: CHART-column_routes
    type: CHART
    children: []
    meta: {chartId: 10, uuid: 19b647ec-92a4-59b6-a9f6-3f64063004ac, width: 12, height: 36}
  ROW-column-5:
    id: ROW-column-5
    type: ROW
    children: [CHART-column_tests]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_tests:
    id: CHART-column_tests
    type: CHART
    children: []
    meta: {chartId: 11, uuid: 26a01e4a-51b3-5d51-9596-238b5966a2ee, width: 12, height: 31}
  ROW-column-6:
    id: ROW-column-6
    type: ROW
    children: [MARKDOWN-column-key]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-column-key:
    id: MARKDOWN-column-key
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 20
      code: |-
        - An asset **breaks** if its own SQL, contract or key fails. It **may break** if the columns that it reads are not known. It **loses the column** that `select *` gave it, and **stops being refreshed** below a break.
        - Its **rows change** if the column filters, joins or groups there or above, and its **values change** if it computes with the column. It **may change** if the route has a guess on it, or a reader whose columns are not known.
        - **Hops** counts the edges on the route. **Evidence** is the weakest on the route. From the strongest: *seen in a run*, *declared* (a ref, an exposure or a seed), *read from SQL* and *a guess*.
        - **Criticality** is the asset's own, or that of the most critical asset that it feeds. **Notice** is how long before a change the person wants to hear of it.
  TAB-explain:
    id: TAB-explain
    type: TAB
    children: [ROW-explain-0, ROW-explain-1, ROW-explain-2, ROW-explain-3, ROW-explain-4]
    meta: {text: How a column is computed}
  ROW-explain-0:
    id: ROW-explain-0
    type: ROW
    children: [MARKDOWN-explain]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-explain:
    id: MARKDOWN-explain
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 7
      code: Pick a **Column** above and press **Apply**. Its own formula comes first, then those of its inputs, back to the sources.
  ROW-explain-1:
    id: ROW-explain-1
    type: ROW
    children: [CHART-column_steps]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_steps:
    id: CHART-column_steps
    type: CHART
    children: []
    meta: {chartId: 12, uuid: 6250208b-1249-5de2-8a45-57d10ca8402e, width: 12, height: 54}
  ROW-explain-2:
    id: ROW-explain-2
    type: ROW
    children: [CHART-column_origins]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_origins:
    id: CHART-column_origins
    type: CHART
    children: []
    meta: {chartId: 13, uuid: 8e2d544c-e8ed-50e6-9166-886e5bc1b867, width: 12, height: 28}
  ROW-explain-3:
    id: ROW-explain-3
    type: ROW
    children: [CHART-column_row_rules]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-column_row_rules:
    id: CHART-column_row_rules
    type: CHART
    children: []
    meta: {chartId: 14, uuid: 5b1bef39-181a-5651-8ecd-5bd687e57cbd, width: 12, height: 50}
  ROW-explain-4:
    id: ROW-explain-4
    type: ROW
    children: [MARKDOWN-explain-key]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-explain-key:
    id: MARKDOWN-explain-key
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 11
      code: |-
        - Steps show compiled SQL. What loads a source is seen only where a feed or a seed reports it.
        - **Hops** counts the edges on the route. **Evidence** is the weakest on the route. From the strongest: *seen in a run*, *declared* (a ref, an exposure or a seed), *read from SQL* and *a guess*.
  TAB-asset:
    id: TAB-asset
    type: TAB
    children: [ROW-asset-0, ROW-asset-1, ROW-asset-2, ROW-asset-3, ROW-asset-4, ROW-asset-5]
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
    meta:
      width: 12
      height: 7
      code: 'Pick an **Asset** above and press **Apply**. The numbers count only what the graph can see: read the blind spots before
        you trust a 0.'
  ROW-asset-1:
    id: ROW-asset-1
    type: ROW
    children: [CHART-asset_assets, CHART-asset_direct, CHART-asset_critical, CHART-asset_test_count, CHART-asset_people_count, CHART-asset_blind_count]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_assets:
    id: CHART-asset_assets
    type: CHART
    children: []
    meta: {chartId: 15, uuid: 1c977ed2-9bad-5bc5-9514-1ccdafbd42bf, width: 2, height: 16}
  CHART-asset_direct:
    id: CHART-asset_direct
    type: CHART
    children: []
    meta: {chartId: 16, uuid: 09dd55bd-fc8c-58a2-b73d-80b0a93e2987, width: 2, height: 16}
  CHART-asset_critical:
    id: CHART-asset_critical
    type: CHART
    children: []
    meta: {chartId: 17, uuid: e69479f3-719a-560a-baed-898140e7faa6, width: 2, height: 16}
  CHART-asset_test_count:
    id: CHART-asset_test_count
    type: CHART
    children: []
    meta: {chartId: 18, uuid: 71efacb0-ba6e-5ab1-8789-ae9e25d4224a, width: 2, height: 16}
  CHART-asset_people_count:
    id: CHART-asset_people_count
    type: CHART
    children: []
    meta: {chartId: 19, uuid: 3c1bbdaf-9e98-5a02-b5fb-0e26e85fb0e5, width: 2, height: 16}
  CHART-asset_blind_count:
    id: CHART-asset_blind_count
    type: CHART
    children: []
    meta: {chartId: 20, uuid: 1bd6fcad-8888-5505-8806-e32b24c10146, width: 2, height: 16}
  ROW-asset-2:
    id: ROW-asset-2
    type: ROW
    children: [CHART-asset_blind_spots, CHART-asset_people]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_blind_spots:
    id: CHART-asset_blind_spots
    type: CHART
    children: []
    meta: {chartId: 21, uuid: b20fd89e-a0de-515d-b8b7-9a460a6b80b8, width: 6, height: 38}
  CHART-asset_people:
    id: CHART-asset_people
    type: CHART
    children: []
    meta: {chartId: 22, uuid: d30aed69-1665-5c46-82a7-c8ebf265fa59, width: 6, height: 38}
  ROW-asset-3:
    id: ROW-asset-3
    type: ROW
    children: [CHART-asset_graph]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_graph:
    id: CHART-asset_graph
    type: CHART
    children: []
    meta: {chartId: 23, uuid: e4f3db57-8013-5008-bcf6-6f02f296ed1b, width: 12, height: 64}
  ROW-asset-4:
    id: ROW-asset-4
    type: ROW
    children: [CHART-asset_routes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-asset_routes:
    id: CHART-asset_routes
    type: CHART
    children: []
    meta: {chartId: 24, uuid: 4c3bd321-c6e6-582c-a42a-f88c5ed4bf16, width: 12, height: 58}
  ROW-asset-5:
    id: ROW-asset-5
    type: ROW
    children: [MARKDOWN-asset-key]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-asset-key:
    id: MARKDOWN-asset-key
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 14
      code: |-
        - The picture and the table show one shortest route to each asset. Scroll to zoom the picture, drag to move it, and click a node to fold it.
        - **Evidence** is the weakest on the route. From the strongest: *seen in a run*, *declared* (a ref, an exposure or a seed), *read from SQL* and *a guess*.
        - **Criticality** is the asset's own, or that of the most critical asset that it feeds. **Notice** is how long before a change the person wants to hear of it.
  TAB-health:
    id: TAB-health
    type: TAB
    children: [ROW-health-0, ROW-health-1, ROW-health-2, ROW-health-3, ROW-health-4, ROW-health-5, ROW-health-6]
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
    meta:
      width: 12
      height: 7
      code: 'The whole graph, whatever the filters say: who is missing, what is unseen, what is planned and what could go.'
  ROW-health-1:
    id: ROW-health-1
    type: ROW
    children: [CHART-health_unowned, CHART-health_gap_count, CHART-health_stale, CHART-health_unused]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_unowned:
    id: CHART-health_unowned
    type: CHART
    children: []
    meta: {chartId: 25, uuid: 16764a32-dd53-53a3-bf3f-6a55e8f045d1, width: 3, height: 16}
  CHART-health_gap_count:
    id: CHART-health_gap_count
    type: CHART
    children: []
    meta: {chartId: 26, uuid: dea9973d-1096-59e7-9d88-0d97895b748f, width: 3, height: 16}
  CHART-health_stale:
    id: CHART-health_stale
    type: CHART
    children: []
    meta: {chartId: 27, uuid: 897ee5aa-d17f-5e25-b69a-f438fedbd1fc, width: 3, height: 16}
  CHART-health_unused:
    id: CHART-health_unused
    type: CHART
    children: []
    meta: {chartId: 28, uuid: 8bdaa6e0-9172-55f8-92ee-613d5bc1cea0, width: 3, height: 16}
  ROW-health-2:
    id: ROW-health-2
    type: ROW
    children: [CHART-health_hubs, CHART-health_ownership]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_hubs:
    id: CHART-health_hubs
    type: CHART
    children: []
    meta: {chartId: 29, uuid: 896e156a-033a-5a56-9b60-0aaa912fb360, width: 6, height: 46}
  CHART-health_ownership:
    id: CHART-health_ownership
    type: CHART
    children: []
    meta: {chartId: 30, uuid: 5e795411-1b96-503d-b705-0f1c3c86d77d, width: 6, height: 46}
  ROW-health-3:
    id: ROW-health-3
    type: ROW
    children: [CHART-health_coverage]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_coverage:
    id: CHART-health_coverage
    type: CHART
    children: []
    meta: {chartId: 31, uuid: 4a96d8e3-865e-5f0b-ae1c-c9545a353a76, width: 12, height: 46}
  ROW-health-4:
    id: ROW-health-4
    type: ROW
    children: [CHART-health_planned]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_planned:
    id: CHART-health_planned
    type: CHART
    children: []
    meta: {chartId: 32, uuid: c9b36a2b-2a2b-5bac-868e-b38142f4ce5c, width: 12, height: 35}
  ROW-health-5:
    id: ROW-health-5
    type: ROW
    children: [CHART-health_usage, CHART-health_feeds]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health_usage:
    id: CHART-health_usage
    type: CHART
    children: []
    meta: {chartId: 33, uuid: 3df8d4a7-ec5d-5578-a7a0-d04fbffb4297, width: 7, height: 39}
  CHART-health_feeds:
    id: CHART-health_feeds
    type: CHART
    children: []
    meta: {chartId: 34, uuid: f7642226-3989-53b6-852e-e38704c3a769, width: 5, height: 39}
  ROW-health-6:
    id: ROW-health-6
    type: ROW
    children: [MARKDOWN-health-key]
    meta: {background: BACKGROUND_TRANSPARENT}
  MARKDOWN-health-key:
    id: MARKDOWN-health-key
    type: MARKDOWN
    children: []
    meta:
      width: 12
      height: 14
      code: |-
        - A **hub** is an asset that others depend on. **Downstream** counts those assets, without tests, and **People** counts who is named for them.
        - A table is **unused** only if a feed has watched long enough and no blind spot could hide a reader. Otherwise it is **unknown**.
        - A **feed** is one source of the graph's facts. **Tell by** is the planned day, less the notice that the person needs.
uuid: bd3589b2-a7fc-5ed7-89b6-a24adfeccc62
version: 1.0.0
