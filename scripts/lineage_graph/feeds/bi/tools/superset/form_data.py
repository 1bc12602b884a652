"""Make of a chart's settings the queries that Superset's pages would ask for, in the shape of a query context."""

import re
from collections.abc import Container, Iterator
from typing import Any

import orjson

from lineage_graph.feeds.bi.tools.superset.assets import Json, list_of, mapping_of
from lineage_graph.feeds.bi.tools.superset.chart_types import CHART_TYPES, KNOWN_KEYS, TABLES

_SPATIAL = {"latlong": ("lonCol", "latCol"), "delimited": ("lonlatCol",), "geohash": ("geohashCol",)}
_KEYWORDS = {"point_radius": "Auto", "mapbox_label": "count"}  # offered among the columns
_NAMES_DATA = re.compile(r"(col|column|metric|measure|dimension|field|by)s?(_?\w)?$", re.IGNORECASE)


def queries_of(chart_type: str, form: Json) -> list[Json]:
    if chart_type == "cartodiagram":
        inner = mapping_of(form["selected_chart"])
        settings = mapping_of(inner["params"])
        groups = [form["geom_column"], *list_of(settings.get("groupby"))]
        return queries_of(inner["viz_type"], settings | {"groupby": groups})
    if chart_type == "mixed_timeseries":
        second = {key.removesuffix("_b"): value for key, value in form.items() if str(key).endswith("_b")}
        return [_query(chart_type, form), _query(chart_type, form | second)]
    return [_query(chart_type, form)]


def unknown_keys(form: Json, names: Container[str]) -> Iterator[str]:
    """Those that no type is known to have, and that hold an expression, or the name of a column or a metric."""
    for key, value in form.items():
        if value and str(key).removesuffix("_b") not in KNOWN_KEYS and not str(key).startswith("matrixify_"):
            for each in list_of(value):
                is_name = isinstance(each, str) and each in names and _NAMES_DATA.search(str(key))
                if is_name or (isinstance(each, dict) and each.keys() & {"expressionType", "sqlExpression"}):
                    yield str(key)


def matrix_of(form: Json) -> Json:
    """What may split a chart into a grid of small ones, as a query."""
    settings = {key: value for key, value in form.items() if str(key).startswith("matrixify_")}
    if not any(value for key, value in settings.items() if key.startswith("matrixify_enable")):
        return {}
    sides = ("rows", "columns")
    metrics = [settings.get(f"matrixify_{kind}{side}") for side in sides for kind in ("", "topn_metric_")]
    return {
        "columns": [mapping_of(settings.get(f"matrixify_dimension_{side}")).get("dimension") for side in sides],
        "metrics": [metric for each in metrics for metric in list_of(each)],
    }


def currency_formats(form: Json) -> list[str]:
    """The settings that take their symbol from the dataset's currency column."""
    of_columns = [mapping_of(each).get("currencyFormat") for each in mapping_of(form.get("column_config")).values()]
    formats = [("currency_format", form.get("currency_format")), *(("column_config", each) for each in of_columns)]
    return [key for key, each in formats if isinstance(each, dict) and each.get("symbol") == "AUTO"]


def filters_of(form: Json) -> Json:
    """The part of a query that chooses rows."""
    adhoc = list_of(form.get("adhoc_filters"))
    filters = [] if adhoc else list_of(form.get("filters"))  # as releases before 0.26 saved them
    clauses = [] if adhoc else list_of([form.get("where"), form.get("having")])
    for each in adhoc:
        if each.get("expressionType") == "SIMPLE":
            if each.get("clause", "WHERE").upper() == "WHERE":
                filters.append({"col": each.get("subject"), "op": each.get("operator"), "val": each.get("comparator")})
        else:
            clauses += list_of(each["sqlExpression"])
    ends = [form.get("since") or "", form.get("until") or ""]
    return {
        "filters": filters,
        "extras": {"where": clauses},
        "granularity": next(iter(list_of(form.get("granularity_sqla") or form.get("granularity"))), None),
        "time_range": " : ".join(ends) if any(ends) else form.get("time_range"),
    }


def _query(chart_type: str, form: Json) -> Json:
    kind = CHART_TYPES[chart_type]
    column_keys, metric_keys, sort_keys = kind.columns, kind.metrics, kind.sorts
    mode = form.get("query_mode")
    if chart_type in TABLES and mode not in ("raw", "aggregate"):
        mode = "raw" if form.get("all_columns") else "aggregate"
    if "all_columns" in column_keys and mode == "aggregate":
        column_keys = tuple(key for key in column_keys if key not in ("columns", "all_columns"))
    elif chart_type in TABLES and mode == "raw":
        column_keys, metric_keys, sort_keys = ("columns", "all_columns"), (), ("order_by_cols",)
    columns = [column for key in column_keys for column in _columns(key, form.get(key))]
    for tooltip in list_of(form.get("tooltip_contents")):
        if isinstance(tooltip, str) or tooltip["item_type"] != "metric":
            columns.append(tooltip if isinstance(tooltip, str) else tooltip["column_name"])
    return filters_of(form) | {
        "columns": columns,
        "metrics": [metric for key in metric_keys for metric in _metrics(key, form.get(key))] if metric_keys else None,
        "orderby": next(filter(None, (_sorts(key, form.get(key)) for key in sort_keys)), []),
        "is_timeseries": _is_over_time(chart_type, form, mode),
        "series_columns": list_of(form.get("groupby")) if kind.is_over_time or chart_type == "box_plot" else [],
        "series_limit": form.get("series_limit") or form.get("limit"),
        "series_limit_metric": form.get("series_limit_metric") or form.get("timeseries_limit_metric"),
        "x_axis": form.get("x_axis") if "x_axis" in column_keys else None,
    }


def _is_over_time(chart_type: str, form: Json, mode: str | None) -> bool:
    if chart_type in ("deck_arc", "deck_path"):
        return bool(form.get("time_grain_sqla"))
    if chart_type == "partition":
        return bool(form.get("time_series_option", "not_time") != "not_time")
    if chart_type == "box_plot":
        return not form.get("columns") and bool(form.get("granularity_sqla"))
    if chart_type in TABLES:
        return mode == "aggregate" and bool(form.get("include_time"))
    kind = CHART_TYPES[chart_type]
    return kind.is_over_time and not ("x_axis" in kind.columns and form.get("x_axis"))


def _columns(key: str, value: Any) -> list[Any]:
    if value and key.endswith("spatial"):
        return list_of([value.get(part) for part in _SPATIAL[value["type"]]])
    if key == "filter_configs":
        return [each["column"] for each in list_of(value)]
    return [each for each in list_of(value) if each != _KEYWORDS.get(key)]


def _metrics(key: str, value: Any) -> list[Any]:
    if key == "point_radius_fixed":
        is_a_number = not value or isinstance(value, int | float | str) or value["type"] == "fix"
        return [] if is_a_number else list_of(value.get("value"))
    return list_of(value)


def _sorts(key: str, value: Any) -> list[Any]:
    if key == "order_by_cols":
        return [orjson.loads(each) if isinstance(each, str) else each for each in list_of(value)]
    return [[metric, False] for metric in list_of(value)[:1]]
