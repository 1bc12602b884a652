# What the judge builds in Superset. Within a chart, each setting names another column, so that each is put to the test.
# `sum(x)` is a simple metric, and `sql(x)` a custom one. `column(x)` is a custom column.
# `where(x)`, `having(x)`, `notnull(x)` and `range(x, when)` are filters. `id(x)` is the id of a chart or a dataset.
datasets:
  fct_orders:
    main_dttm_col: ordered_on
    columns:
      - {column_name: basket, expression: "case when item_count > 1 then 'large' else 'small' end"}
      - {column_name: opened_on, expression: "date '2025-09-01' + store_id", is_dttm: true, type: DATE}
    metrics:
      - {metric_name: revenue, expression: sum(net_revenue)}
      - {metric_name: discount_rate, expression: sum(discount) / sum(gross_revenue)}
      - {metric_name: doubled, expression: "2 * {{ metric('revenue', id(fct_orders)) }}"}
  dim_customers: {}
  joined:
    sql: |
      select c.country, o.net_revenue as revenue, o.discount
      from main_marts.fct_orders as o join main_marts.dim_customers as c using (customer_id)
      where c.marketing_opt_in
  starred:
    sql: select * from main_marts.fct_orders where status != 'returned'
  templated:
    sql: |
      {% set wanted = ['country', 'email'] %}
      select {{ wanted | join(', ') }} from main_marts.dim_customers
      where full_name != '{{ current_username() }}'
      {% if filter_values('country') %} and country in {{ filter_values('country') | where_in }} {% endif %}
  nested:
    sql: "select country from {{ dataset(id(dim_customers), columns=['country', 'signed_up_on']) }}"

charts:
  Raw table: {viz_type: table, query_mode: raw, all_columns: [order_id, basket], order_by_cols: ['["discount", false]'], groupby: [status], metrics: [revenue]}
  Aggregate table: {viz_type: table, query_mode: aggregate, groupby: [status], metrics: [revenue], percent_metrics: [sum(item_count)], timeseries_limit_metric: sum(discount), all_columns: [order_id]}
  Table without a mode: {viz_type: table, all_columns: [order_id, status]}
  Grid: {viz_type: ag-grid-table, query_mode: aggregate, groupby: [store_id], metrics: [discount_rate], all_columns: [order_id]}
  Handlebars: {viz_type: handlebars, query_mode: aggregate, groupby: [status], metrics: [count], timeseries_limit_metric: sum(discount)}
  Pivot: {viz_type: pivot_table_v2, groupbyRows: [status], groupbyColumns: [basket], metrics: [revenue], series_limit_metric: sum(discount), groupby: [store_id]}
  Total: {viz_type: big_number_total, metric: doubled, adhoc_filters: ["range(ordered_on, No filter)"]}
  Total of a year: {viz_type: big_number_total, metric: count, adhoc_filters: ["range(ordered_on, 2025-01-01 : 2026-01-01)"]}
  Total by an old range: {viz_type: big_number_total, metric: count, granularity_sqla: opened_on, time_range: "2025-01-01 : 2026-01-01"}
  Total by no range: {viz_type: big_number_total, metric: count, granularity_sqla: ordered_on, time_range: No filter}
  Total by what is no time: {viz_type: big_number_total, metric: count, granularity_sqla: status, time_range: "2025-01-01 : 2026-01-01"}
  Trend: {viz_type: big_number, x_axis: ordered_on, metric: revenue, groupbyRows: [status]}
  Old trend: {viz_type: big_number, granularity_sqla: opened_on, metric: count}
  Comparison: {viz_type: pop_kpi, metric: revenue, adhoc_filters: ["range(ordered_on, 2025-09-01 : 2025-10-01)"]}
  Line: {viz_type: echarts_timeseries_line, x_axis: ordered_on, time_grain_sqla: P1M, metrics: [revenue], groupby: [status], timeseries_limit_metric: sum(discount), limit: 5, entity: order_id}
  Bar: {viz_type: echarts_timeseries_bar, x_axis: column(upper(status)), metrics: [sql(avg(gross_revenue - discount))], adhoc_filters: [where(store_id > 0), having(sum(item_count) > 0)]}
  Area: {viz_type: echarts_area, x_axis: opened_on, metrics: [sum(item_count)], source: status, adhoc_filters: [notnull(customer_id)]}
  Scatter: {viz_type: echarts_timeseries_scatter, x_axis: item_count, metrics: [discount_rate], adhoc_filters: [notnull(no_such_column)]}
  Steps: {viz_type: echarts_timeseries_step, granularity_sqla: ordered_on, metrics: [count], adhoc_filters: [notnull(basket)]}
  Smooth: {viz_type: echarts_timeseries_smooth, x_axis: ordered_on, metrics: [count], adhoc_filters: [where(customer_id in (select c.customer_id from main_marts.dim_customers as c where c.marketing_opt_in))]}
  Mixed: {viz_type: mixed_timeseries, x_axis: ordered_on, metrics: [revenue], groupby: [status], metrics_b: [sum(discount)], groupby_b: [store_id], adhoc_filters_b: [notnull(customer_id)], timeseries_limit_metric_b: sum(item_count)}
  Pie: {viz_type: pie, groupby: [status], metric: revenue, x_axis: ordered_on, timeseries_limit_metric: sum(discount), entity: store_id}
  Pie that was a sunburst: {viz_type: pie, groupby: [status], metric: count, columns: [store_id], secondary_metric: revenue}
  Funnel: {viz_type: funnel, groupby: [basket], metric: count, sort_by_metric: true}
  Gauge: {viz_type: gauge_chart, groupby: [store_id], metric: discount_rate}
  Radar: {viz_type: radar, groupby: [status], metrics: [revenue, count], timeseries_limit_metric: sum(discount)}
  Treemap: {viz_type: treemap_v2, groupby: [status, store_id], metric: revenue}
  Sunburst: {viz_type: sunburst_v2, columns: [status, basket], metric: revenue, secondary_metric: sum(discount)}
  Words: {viz_type: word_cloud, dataset: dim_customers, series: country, metric: count}
  Boxes: {viz_type: box_plot, columns: [ordered_on], groupby: [status], metrics: [revenue], whiskerOptions: Tukey, series_limit_metric: sum(discount)}
  Limited boxes: {viz_type: box_plot, columns: [order_id], groupby: [status], metrics: [count], whiskerOptions: Tukey, series_limit: 2, series_limit_metric: sum(discount)}
  Bubbles: {viz_type: bubble_v2, entity: store_id, series: status, x: revenue, y: sum(discount), size: sum(item_count), orderby: sum(gross_revenue), groupby: [customer_id]}
  Heatmap: {viz_type: heatmap_v2, x_axis: status, groupby: store_id, metric: revenue, normalize_across: heatmap}
  Histogram: {viz_type: histogram_v2, column: net_revenue, groupby: [status], bins: 5, metric: sum(discount)}
  Waterfall: {viz_type: waterfall, x_axis: ordered_on, groupby: status, metric: revenue}
  Sankey: {viz_type: sankey_v2, source: status, target: basket, metric: revenue, groupby: [store_id]}
  Graph: {viz_type: graph_chart, source: customer_id, target: store_id, source_category: status, target_category: basket, metric: count}
  Tree: {viz_type: tree_chart, id: order_id, parent: customer_id, name: status, metric: revenue}
  Gantt: {viz_type: gantt_chart, start_time: opened_on, end_time: ordered_on, y_axis: status, series: customer_id, tooltip_columns: [order_id], tooltip_metrics: [revenue], order_by_cols: ['["discount", true]']}
  Calendar: {viz_type: cal_heatmap, granularity_sqla: ordered_on, time_range: "2025-09-01 : 2025-11-01", domain_granularity: month, subdomain_granularity: day, metrics: [revenue]}
  Chord: {viz_type: chord, groupby: status, columns: basket, metric: revenue, metrics: [sum(discount)]}
  Percent change: {viz_type: compare, granularity_sqla: opened_on, time_range: No filter, metrics: [sum(gross_revenue)], groupby: [status], timeseries_limit_metric: sum(discount)}
  Horizon: {viz_type: horizon, granularity_sqla: ordered_on, time_range: No filter, metrics: [count], groupby: [store_id]}
  Rose: {viz_type: rose, granularity_sqla: ordered_on, time_range: No filter, metrics: [revenue], groupby: [status]}
  Partition: {viz_type: partition, granularity_sqla: ordered_on, time_range: No filter, time_series_option: not_time, metrics: [revenue], groupby: [status]}
  Parallel: {viz_type: para, series: status, metrics: [revenue], secondary_metric: sum(discount), timeseries_limit_metric: sum(item_count), groupby: [store_id]}
  Time table: {viz_type: time_table, granularity_sqla: ordered_on, time_range: No filter, metrics: [revenue], groupby: [status], column_collection: []}
  Old bubbles: {viz_type: bubble, entity: store_id, series: status, x: revenue, y: sum(discount), size: count}
  Bullet: {viz_type: bullet, metric: revenue}
  World: {viz_type: world_map, dataset: dim_customers, entity: country, country_fieldtype: cca2, metric: count, secondary_metric: sum(customer_id), groupby: [email]}
  Country: {viz_type: country_map, dataset: dim_customers, entity: country, select_country: france, metric: count}
  Mapbox: {viz_type: mapbox, all_columns_x: store_id, all_columns_y: item_count, point_radius: Auto, mapbox_label: [status], clustering_radius: 60}
  Points: {viz_type: deck_scatter, spatial: {type: latlong, lonCol: store_id, latCol: item_count, geohashCol: order_id}, dimension: status, point_radius_fixed: {type: metric, value: revenue}, tooltip_contents: [{item_type: column, column_name: customer_id}]}
  Hexagons: {viz_type: deck_hex, spatial: {type: latlong, lonCol: discount, latCol: item_count}, size: sum(gross_revenue), js_columns: [status], point_radius_fixed: {type: metric, value: revenue}}
  Arcs: {viz_type: deck_arc, start_spatial: {type: latlong, lonCol: store_id, latCol: item_count}, end_spatial: {type: delimited, lonlatCol: status, lonCol: order_id}}
  Paths: {viz_type: deck_path, line_column: status, line_type: json, js_columns: [order_id]}
  Polygons: {viz_type: deck_polygon, line_column: status, line_type: json, metric: revenue, point_radius_fixed: {type: fix, value: 10}}
  Annotated: {viz_type: echarts_timeseries_line, x_axis: ordered_on, metrics: [count], annotation_layers: [{name: Change, annotationType: TIME_SERIES, sourceType: line, value: id(Percent change), show: true, showLabel: false, showMarkers: false, style: solid, width: 1}]}
  Over a join: {viz_type: pie, dataset: joined, groupby: [country], metric: sum(revenue)}
  Over a star: {viz_type: pie, dataset: starred, groupby: [store_id], metric: sum(discount)}
  Over a template: {viz_type: pie, dataset: templated, groupby: [country], metric: count}
  Over a dataset: {viz_type: pie, dataset: nested, groupby: [country], metric: count}
  Layers: {viz_type: deck_multi, deck_slices: [id(Points), id(Hexagons)], viewport: {longitude: 0, latitude: 0, zoom: 1}}

# All other charts are on a dashboard named Everything.
dashboards:
  Map:
    charts: [Layers]
  Filtered:
    charts: [Total, Words]
    filters:
      - filterType: filter_select
        targets: [{datasetId: id(joined), column: {name: discount}}]
        defaultDataMask: {extraFormData: {filters: [{col: discount, op: IN, val: [0]}]}, filterState: {value: [0]}}
      - filterType: filter_range
        targets: [{datasetId: id(fct_orders), column: {name: item_count}}]
        adhoc_filters: [notnull(store_id)]
      - filterType: filter_time
        targets: [{}]
        defaultDataMask: {extraFormData: {time_range: Last year}, filterState: {value: Last year}}
