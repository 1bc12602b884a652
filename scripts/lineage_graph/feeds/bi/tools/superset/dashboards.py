"""A dashboard: its charts, what its filters read to offer values, and what they add to its charts' queries."""

from collections.abc import Iterator, Mapping

from lineage_graph.feeds.bi.content import Dashboard, Formula, Read, Unknown
from lineage_graph.feeds.bi.tools.superset.assets import ODD_SHAPE, Asset, Json, list_of, mapping_of
from lineage_graph.feeds.bi.tools.superset.charts import SavedChart
from lineage_graph.feeds.bi.tools.superset.datasets import Datasets, SavedDataset
from lineage_graph.feeds.bi.tools.superset.form_data import filters_of
from lineage_graph.feeds.bi.tools.superset.queries import filter_reads, filtered_by, reads_of

_BY_COLUMN = ("filter_select", "filter_range", "chart_customization_dynamic_groupby", "chart_customization_groupby")
_BY_TIME_COLUMN = ("filter_timecolumn", "chart_customization_timecolumn")
_BY_NO_COLUMN = ("filter_timegrain", "chart_customization_timegrain", "chart_customization_deckgl_layer_visibility")


def dashboard_of(asset: Asset, datasets: Datasets, charts: Mapping[str, SavedChart]) -> Dashboard:
    boxes: dict[str, Json] = {key: {} for key in asset.chart_keys}
    reads: list[Read] = []
    gaps: list[str] = []
    try:
        _place_charts(asset, charts, boxes, gaps)
        settings = mapping_of(asset.body.get("metadata"))
        controls = list_of(settings.get("native_filter_configuration"))
        controls += list_of(settings.get("chart_customization_config"))
    except ODD_SHAPE:
        controls, gaps = [], [*gaps, "its layout or its settings have a shape that is not known"]
    for control in controls:
        try:
            if "DIVIDER" not in str(control.get("type")):
                reached = [charts[key] for key, box in boxes.items() if key in charts and _reaches(control, box)]
                reads += _reads(control, datasets, reached)
        except ODD_SHAPE:
            reads.append(
                _unknown("a filter has a shape that is not known", [charts[key] for key in boxes if key in charts])
            )
    return Dashboard(
        **asset.item(*gaps),
        state="draft" if asset.body.get("published") is False else "live",
        charts=list(boxes),
        reads=list(dict.fromkeys(reads)),
    )


def _place_charts(asset: Asset, charts: Mapping[str, SavedChart], boxes: dict[str, Json], gaps: list[str]) -> None:
    by_id = {charts[key].asset.id: key for key in boxes}
    for name, box in mapping_of(asset.body.get("position")).items():
        is_chart = isinstance(box, dict) and box.get("type") == "CHART"
        if not is_chart and str(name).startswith("CHART-"):
            gaps.append(f"the box {name} of its layout has a shape that is not known")
        elif is_chart:
            meta = box["meta"]
            if key := by_id.get(meta.get("chartId")) or str(meta.get("uuid") or "").lower():
                boxes[key] = box
            else:
                gaps.append(f"its chart with id {meta.get('chartId')} was not found")


def _reaches(control: Json, box: Json) -> bool:
    scope = control.get("scope") or {}
    if box.get("meta", {}).get("chartId") in list_of(scope.get("excluded")):
        return False
    roots = scope.get("rootPath", ["ROOT_ID"])
    return "ROOT_ID" in roots or not box.get("parents") or any(root in box["parents"] for root in roots)


def _reads(control: Json, datasets: Datasets, reached: list[SavedChart]) -> Iterator[Read]:
    """What a filter adds to a chart is sure only if it has a default. Otherwise it waits for someone to pick."""
    kind = control.get("filterType")
    default = (control.get("defaultDataMask") or {}).get("extraFormData") or {}
    is_set = any(default.values()) or bool((control.get("controlValues") or {}).get("defaultToFirstItem"))
    charts = [(chart, chart.dataset) for chart in reached if chart.dataset]
    if kind in _BY_COLUMN:
        for target in list_of(control["targets"]):
            if not (column := (target.get("column") or {}).get("name")):
                continue
            if source := datasets.find(target.get("datasetUuid"), target.get("datasetId")):
                yield from _value_reads(control, column, source)
            else:
                yield _unknown(f"the dataset of the filter {control.get('name')!r} was not found", [])
            formulas = (filtered_by(column, dataset) for _, dataset in charts if column in dataset.columns)
            yield from (Read("filter", formula, is_guess=not is_set) for formula in formulas if formula)
    elif kind == "filter_time":
        is_set = default.get("time_range") not in (None, "No filter")
        for chart, dataset in charts:
            for query in chart.queries:
                ranges = [each for each in query["filters"] if each.get("op") == "TEMPORAL_RANGE"]
                limited = {"filters": ranges, "granularity": query["granularity"], "time_range": "any"}
                yield from (read._replace(is_guess=not is_set) for read in filter_reads(limited, dataset))
    elif kind in _BY_TIME_COLUMN:
        for _, dataset in charts:
            yield from (Read("filter", dataset.column(name), is_guess=True) for name in dataset.time_columns)
    elif kind not in _BY_NO_COLUMN:
        yield _unknown(f"the filter type {kind!r} is not known", reached)


def _value_reads(control: Json, column: str, dataset: SavedDataset) -> Iterator[Read]:
    sort = control.get("sortMetric") or (control.get("controlValues") or {}).get("sortMetric")
    query = filters_of(control) | {"columns": [column], "orderby": [[sort, True]] if sort else []}
    yield from (read._replace(role="filter", name=None) for read in reads_of(query, dataset))
    if predicate := dataset.asset.body.get("fetch_values_predicate"):
        yield Read("filter", dataset.sql(predicate), is_guess=True)  # only some releases apply it here


def _unknown(reason: str, charts: list[SavedChart]) -> Read:
    keys = dict.fromkeys(chart.dataset.key for chart in charts if chart.dataset)
    return Read("filter", Formula((Unknown(reason, tuple(keys)),)))
