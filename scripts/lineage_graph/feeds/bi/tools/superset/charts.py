"""A chart: what its own queries read, and the charts that it draws as layers."""

from collections.abc import Mapping

from lineage_graph.feeds.bi.content import Chart, Read
from lineage_graph.feeds.bi.tools.superset.assets import ODD_SHAPE, Asset, Json, list_of, mapping_of, number_of
from lineage_graph.feeds.bi.tools.superset.chart_types import CHART_TYPES, LAYERS, ONCE_OVER_TIME
from lineage_graph.feeds.bi.tools.superset.datasets import Datasets, SavedDataset
from lineage_graph.feeds.bi.tools.superset.form_data import (
    currency_formats,
    filters_of,
    matrix_of,
    queries_of,
    unknown_keys,
)
from lineage_graph.feeds.bi.tools.superset.queries import filter_reads, reads_of


class SavedChart:
    def __init__(self, asset: Asset, datasets: Datasets, chart_keys: Mapping[int, str]) -> None:
        self.asset = asset
        self.dataset = datasets.find(asset.body.get("dataset_uuid"), asset.body.get("dataset_id"))
        self.queries: list[Json] = []
        self._reads: list[Read] = []
        self._gaps: list[str] = []
        self._sources = [self.dataset.key] if self.dataset else []
        try:
            self._read_settings(mapping_of(asset.body.get("params")), chart_keys)
        except ODD_SHAPE:
            self._gaps.append("its settings have a shape that is not known")
        if self.dataset:
            self._read_saved_context(self.dataset)
        reads = list(dict.fromkeys(self._reads))
        self.record = Chart(**asset.item(*self._gaps), datasets=list(dict.fromkeys(self._sources)), reads=reads)

    def _read_settings(self, form: Json, chart_keys: Mapping[int, str]) -> None:
        chart_type = str(self.asset.body.get("viz_type") or form.get("viz_type"))
        layers = [number for key in LAYERS.get(chart_type, ()) for number in list_of(form.get(key))]
        notes = list_of(form.get("annotation_layers"))
        layers += [note.get("value") for note in notes if note.get("sourceType") not in (None, "", "NATIVE")]
        if chart_type in LAYERS:
            self._sources.clear()  # it has a dataset, and never asks it for anything
        for number in layers:
            if (key := chart_keys.get(number_of(number) or -1)) is None:
                self._gaps.append(f"it draws the chart with id {number}, which was not found")
            elif key != self.asset.key:
                self._sources.append(key)
        if chart_type in LAYERS:
            return
        if self.dataset is None:
            self._gaps.append("its dataset was not found")
        elif not form:
            self._gaps.append("it has no settings")
        elif chart_type in CHART_TYPES or chart_type == "cartodiagram":
            self._read_queries(chart_type, form, self.dataset)
        else:
            self._gaps.append(f"the chart type {chart_type!r} is not known")
            self._reads += filter_reads(filters_of(form), self.dataset)

    def _read_queries(self, chart_type: str, form: Json, dataset: SavedDataset) -> None:
        self.queries = queries_of(chart_type, form)
        for query in self.queries:
            self._reads += reads_of(query, dataset)
        if not any(read.name for read in self._reads):
            self._gaps.append("its settings name no column and no metric")
        names = dataset.columns.keys() | dataset.metrics.keys()
        self._gaps += [f"the setting {key!r} is not known" for key in unknown_keys(form, names)]
        self._read_currency(chart_type, form, dataset)
        self._guess(reads_of(matrix_of(form), dataset))
        if chart_type in ONCE_OVER_TIME and form.get("time_grain_sqla") and form.get("granularity_sqla"):
            self._guess(reads_of({"granularity": form["granularity_sqla"], "is_timeseries": True}, dataset))
        # A dashboard's filters are sometimes saved along with a chart. The next dashboard replaces them.
        left = mapping_of(form.get("extra_form_data"))
        self._guess([*filter_reads(filters_of(left), dataset)])
        self._guess([*filter_reads({"filters": form.get("extra_filters")}, dataset)])

    def _read_currency(self, chart_type: str, form: Json, dataset: SavedDataset) -> None:
        """The server groups a pivot table by it. For other types it asks apart, and goes on if that fails."""
        if dataset.currency_column and (formats := currency_formats(form)):
            read = Read("group", dataset.column(dataset.currency_column), dataset.currency_column)
            if chart_type == "pivot_table_v2" and "currency_format" in formats and self.queries[0]["columns"]:
                self._reads.append(read)
            else:
                self._guess([read])

    def _read_saved_context(self, dataset: SavedDataset) -> None:
        """Alerts and reports run the context that was saved last, which may be older than the settings."""
        try:
            queries = list_of(mapping_of(self.asset.body.get("query_context")).get("queries"))
            reads = [read for query in queries for read in reads_of(query, dataset)]
        except ODD_SHAPE:
            return  # nor can Superset run it
        if self.queries:
            self._guess(reads)
        elif self._gaps:
            self._reads += reads

    def _guess(self, reads: list[Read]) -> None:
        known = {_squeezed(read) for read in self._reads}
        self._reads += [Read("filter", read.formula, is_guess=True) for read in reads if _squeezed(read) not in known]


def _squeezed(read: Read) -> object:
    """A saved context has each filter's SQL in brackets."""
    return read.formula.text.strip("() \n") if read.formula.text else read.formula.parts
