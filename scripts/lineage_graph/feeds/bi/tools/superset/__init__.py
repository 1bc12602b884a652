"""Read Apache Superset, from its API or from an export. Both give the same assets, under the same UUIDs."""

from pathlib import Path

from lineage_graph.feeds.bi.content import Content, Source
from lineage_graph.feeds.bi.tools.superset.assets import Assets
from lineage_graph.feeds.bi.tools.superset.charts import SavedChart
from lineage_graph.feeds.bi.tools.superset.dashboards import dashboard_of
from lineage_graph.feeds.bi.tools.superset.datasets import Datasets
from lineage_graph.feeds.bi.tools.superset.export import read_export


def read(source: Source) -> Content:
    assets = _assets(source)
    datasets = Datasets(assets)
    chart_keys = {chart.id: chart.key for chart in assets.charts if chart.id is not None}
    charts = {chart.key: SavedChart(chart, datasets, chart_keys) for chart in assets.charts}
    return Content(
        scope=source.scope or assets.scope,
        datasets=datasets.records(),
        fields=[field for dataset in datasets.by_key.values() for field in dataset.fields()],
        charts=[chart.record for chart in charts.values()],
        dashboards=[dashboard_of(dashboard, datasets, charts) for dashboard in assets.dashboards],
        unlisted=assets.unlisted,
    )


def _assets(source: Source) -> Assets:
    if not source.is_address:
        return read_export(Path(source.location), source.encoding)
    from lineage_graph.feeds.bi.tools.superset.api import read_server  # here, since files need no extra

    return read_server(source.location)
