"""Which of its settings each type of chart puts into its query, as of Superset 6.1.

A chart keeps settings that it no longer shows. Many types send all that have a common name, whether they offer them or
not, and so do we. A type that picks its own ignores the rest.
"""

from typing import NamedTuple

_COLUMNS = ("groupby", "series", "columns", "all_columns")
_METRICS = ("metrics", "metric", "metric_2", "secondary_metric", "x", "y", "size")
_SORT_METRIC = ("series_limit_metric", "timeseries_limit_metric")
_OLD_COLUMNS = ("groupby", "columns")
_OLD_METRICS = (*_METRICS, "percent_metrics")
_OLD_SORT = ("timeseries_limit_metric",)
_MAP = (*_COLUMNS, "js_columns")


class ChartType(NamedTuple):
    columns: tuple[str, ...] = _COLUMNS
    metrics: tuple[str, ...] = _METRICS
    sorts: tuple[str, ...] = ()  # the first that is set counts
    is_over_time: bool = False  # by the time column, unless it has an x-axis


def _old(
    columns: tuple[str, ...] = _OLD_COLUMNS, metrics: tuple[str, ...] = _OLD_METRICS, sorts: tuple[str, ...] = ()
) -> ChartType:
    """A type whose query the server builds, in viz.py."""
    return ChartType(columns, metrics, sorts)


_SERIES = ChartType(("x_axis", "groupby"), sorts=_SORT_METRIC, is_over_time=True)
_OLD_SERIES = _old(sorts=_OLD_SORT)._replace(is_over_time=True)
_TABLE = ChartType(metrics=(*_METRICS, "percent_metrics"), sorts=_OLD_SORT)
_DENSITY = ChartType((*_MAP, "spatial"), ("size",))

_ALIKE = {
    "big_number_total funnel gauge_chart pie sunburst_v2 treemap_v2 word_cloud": ChartType(),
    "echarts_area echarts_timeseries echarts_timeseries_bar echarts_timeseries_line mixed_timeseries": _SERIES,
    "echarts_timeseries_scatter echarts_timeseries_smooth echarts_timeseries_step": _SERIES,
    "table ag-grid-table": _TABLE,
    "handlebars": ChartType(sorts=_SORT_METRIC),
    "big_number": ChartType(("x_axis",), is_over_time=True),
    "pop_kpi": ChartType((*_COLUMNS, "cols")),
    "box_plot": ChartType(("columns", "groupby")),
    "bubble_v2": ChartType(("entity", "series"), sorts=("orderby",)),
    "gantt_chart": ChartType(
        ("start_time", "end_time", "y_axis", "series", "tooltip_columns"), ("tooltip_metrics",), ("order_by_cols",)
    ),
    "graph_chart": ChartType((*_COLUMNS, "source", "target", "source_category", "target_category")),
    "heatmap_v2 waterfall": ChartType(("x_axis", "groupby"), is_over_time=True),
    "histogram_v2": ChartType(("groupby", "column"), ()),
    "pivot_table_v2": ChartType(("groupbyColumns", "groupbyRows"), sorts=_SORT_METRIC),
    "radar": ChartType(sorts=("series_limit_metric",)),
    "sankey_v2": ChartType(("source", "target")),
    "tree_chart": ChartType((*_COLUMNS, "id", "parent", "name")),
    "deck_contour deck_grid deck_heatmap deck_hex deck_screengrid": _DENSITY,
    "deck_arc": ChartType((*_MAP, "start_spatial", "end_spatial", "dimension")),
    "deck_path": ChartType((*_MAP, "line_column")),
    "deck_polygon": ChartType((*_MAP, "line_column"), ("metric", "point_radius_fixed")),
    "deck_scatter": ChartType((*_MAP, "spatial", "dimension"), (*_METRICS, "point_radius_fixed")),
    "deck_geojson": _old(("geojson", "dimension", "js_columns"), ()),
    "compare horizon paired_ttest partition rose": _OLD_SERIES,
    "time_pivot": _OLD_SERIES._replace(metrics=("metric",)),
    "time_table": _OLD_SERIES._replace(sorts=()),
    "cal_heatmap": _OLD_SERIES._replace(metrics=("metrics",), sorts=()),
    "bubble": _old(("entity", "series"), ("x", "y", "size")),
    "bullet chord": _old(metrics=("metric",)),
    "country_map": _old(("entity",), ("metric",)),
    "world_map": _old(("entity",)),
    "para": _old(("series",), sorts=_OLD_SORT),
    "mapbox": _old((*_OLD_COLUMNS, "all_columns_x", "all_columns_y", "mapbox_label", "point_radius")),
    # Those of earlier releases, which old exports and old servers still hold.
    "area bar line": _OLD_SERIES,
    "dual_line": _OLD_SERIES._replace(columns=(), metrics=("metric", "metric_2"), sorts=()),
    "dist_bar pivot_table treemap": _old(sorts=_OLD_SORT),
    "directed_force sankey sunburst": _old(),
    "heatmap": _old(("all_columns_x", "all_columns_y"), ("metric",)),
    "histogram": _old(("all_columns_x", "groupby"), ()),
    "event_flow": _OLD_SERIES._replace(columns=("all_columns_x", "entity", "all_columns"), sorts=()),
    "filter_box": _old(("filter_configs",), ()),
}
CHART_TYPES = {name: kind for names, kind in _ALIKE.items() for name in names.split()}
TABLES = ("table", "ag-grid-table", "handlebars")  # they show either raw rows or aggregates
# With a time grain, the server groups these by time: when they are a layer, and in earlier releases.
ONCE_OVER_TIME = ("deck_polygon", "deck_scatter", "deck_screengrid")
LAYERS = {"deck_multi": ("deck_slices",), "line_multi": ("line_charts", "line_charts_2")}  # ids of other charts

KNOWN_KEYS = {key for kind in _ALIKE.values() for key in (*kind.columns, *kind.metrics, *kind.sorts)} | {
    *("adhoc_filters", "filters", "granularity", "granularity_sqla", "tooltip_contents", "geom_column"),
    # These only choose among what the query gives.
    *("annotation_layers", "column_collection", "conditional_formatting", "country_fieldtype", "x_axis_sort"),
    *("sort_series_type", "x_axis_sort_series", "legacy_order_by"),
}
