"""What the SQL reads that Superset's server writes for one query of a query context."""

import re
from collections.abc import Iterator
from typing import Any

from lineage_graph.feeds.bi.content import Formula, Read, Role
from lineage_graph.feeds.bi.tools.superset.assets import Json, list_of, name_of
from lineage_graph.feeds.bi.tools.superset.datasets import SavedDataset

_TIME = "__timestamp"


def reads_of(query: Json, dataset: SavedDataset) -> list[Read]:
    columns = list_of(query.get("groupby") or query.get("columns"))
    role: Role = "shown" if query.get("metrics") is None else "group"
    outputs = [Read(role, _column(each, dataset), _label(each)) for each in columns if each != _TIME]
    outputs += [Read("shown", _metric(each, dataset), _label(each)) for each in list_of(query.get("metrics"))]
    if (query.get("is_timeseries") or _TIME in columns or _replaces_axis(query, dataset)) and (
        time := _time_column(query, dataset) or dataset.main_time_column
    ):
        outputs.append(Read("group", dataset.column(time), time))
    sorts = [each[0] for each in list_of(query.get("orderby"))]
    if str(query.get("series_limit") or 0) != "0" and query.get("series_columns"):
        sorts += list_of(query.get("series_limit_metric"))[:1]
    labels = {read.name for read in outputs}
    sorted_by = [Read("sort", _sort(each, dataset)) for each in sorts if isinstance(each, dict) or each not in labels]
    return [*outputs, *filter_reads(query, dataset), *sorted_by, *dataset.row_filters]


def filter_reads(query: Json, dataset: SavedDataset) -> Iterator[Read]:
    """A range of "No filter" writes nothing into the SQL, and neither does a filter on what the dataset lacks."""
    has_range = _is_range(query.get("time_range"))
    is_limited = has_range
    for each in list_of(query.get("filters")):
        if each.get("op") == "TEMPORAL_RANGE":
            if not (has_range or _is_range(each.get("val"))):
                continue
            is_limited = True
        if each.get("op") and each.get("col") and (formula := filtered_by(each["col"], dataset)):
            yield Read("filter", formula)
    extras = query.get("extras") or {}
    for clause in [*list_of(extras.get("where")), *list_of(extras.get("having"))]:
        yield Read("filter", dataset.sql(clause))
    if is_limited and (time := _time_column(query, dataset)):
        yield Read("filter", dataset.column(time))
        if dataset.asset.body.get("always_filter_main_dttm") and dataset.main_time_column:
            yield Read("filter", dataset.column(dataset.main_time_column))


def filtered_by(subject: Any, dataset: SavedDataset) -> Formula | None:
    if isinstance(subject, dict):
        return _column(subject, dataset)
    name = name_of(subject)
    if name in dataset.columns or not dataset.columns:
        return dataset.column(name)
    if titled := [key for key, column in dataset.columns.items() if column.get("verbose_name") == name]:
        return dataset.column(titled[0])
    return dataset.metric(name) if name in dataset.metrics else None


def _is_range(value: Any) -> bool:
    return bool(value) and str(value).strip(" :").lower() not in ("", "no filter")


def _time_column(query: Json, dataset: SavedDataset) -> str | None:
    """One that is not marked as a time gives way to the dataset's main one."""
    if not (chosen := query.get("granularity")):
        return None
    name = name_of(chosen["sqlExpression"] if isinstance(chosen, dict) else chosen)
    return name if name in dataset.time_columns or not dataset.columns else dataset.main_time_column


def _replaces_axis(query: Json, dataset: SavedDataset) -> bool:
    """On a dashboard, a time column that was left in the settings takes the place of an x-axis that is a time."""
    axis = query.get("x_axis")
    name = axis.get("sqlExpression") if isinstance(axis, dict) else axis
    return bool(query.get("granularity")) and name in dataset.time_columns


def _column(column: Any, dataset: SavedDataset) -> Formula:
    if not isinstance(column, dict):
        name = name_of(column)
        is_sql = name not in dataset.columns and re.search(r"[(){}]", name)
        return dataset.sql(name) if is_sql else dataset.column(name)
    text = column.get("sqlExpression") or column["column_name"]
    is_name = text in dataset.columns or column.get("isColumnReference") or "sqlExpression" not in column
    return dataset.column(text) if is_name else dataset.sql(text)


def _metric(metric: Any, dataset: SavedDataset) -> Formula:
    if not isinstance(metric, dict):
        return dataset.metric(str(metric))
    if metric.get("expressionType") == "SIMPLE":
        name = name_of(metric["column"]["column_name"])
        return Formula(dataset.column(name).parts, f"{metric['aggregate']}({name})", is_aggregate=True)
    if "expressionType" not in metric and "metric_name" in metric:
        return dataset.metric(metric["metric_name"])
    return dataset.sql(metric["sqlExpression"], is_aggregate=True)


def _sort(key: Any, dataset: SavedDataset) -> Formula:
    is_column = (
        not isinstance(key, dict) and key not in dataset.metrics and (key in dataset.columns or not dataset.columns)
    )
    return dataset.column(key) if is_column else _metric(key, dataset)


def _label(output: Any) -> str:
    if not isinstance(output, dict):
        return str(output)
    if output.get("expressionType") == "SIMPLE" and not output.get("label"):
        return f"{output['aggregate']}({output['column']['column_name']})"
    return str(next(filter(None, map(output.get, ("label", "sqlExpression", "column_name", "metric_name"))), ""))
