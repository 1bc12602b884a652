"""A dbt project and what two BI tools make of it, loaded as records."""

from datetime import timedelta

from lineage_graph.feeds.bi.content import Chart, Column, Connection, Content, Dashboard, Dataset, Field, Formula, Read
from lineage_graph.loading.bi import load_bi
from lineage_graph.sql.workers import Workers
from lineage_graph.times import utc_now
from support.sketch import Sketch

CONNECTION = Connection("shop", database="db", schema="s")
SERVER = "https://bi.example.com"


def days_ago(days):
    return (utc_now() - timedelta(days=days)).replace(microsecond=0)


def project(orders="id, total, status, region, legacy, spare, email", hours_ago=2):
    p = Sketch(generated_at=f"{days_ago(hours_ago / 24):%Y-%m-%dT%H:%M:%S}Z")
    p.table("src", "id total status region legacy spare email")["columns"] = {"email": {"tags": ["pii"]}}
    p.select("orders", f"select {orders} from {{src}}")
    for name in ("targets", "people", "idle", "modelled"):
        p.select(name, "select id, total, status from {src}")
    return p


def table(name, connection=CONNECTION):
    return Dataset(key=name, name=name, connection=connection, tables=[((name, False),)])


def chart(name, dataset, *columns, **more):
    reads = [Read("shown", Formula((Column(dataset, each),)), each) for each in columns]
    return Chart(key=name, name=name, datasets=[dataset], reads=reads, **more)


def field(name, dataset, column, **more):
    return Field(key=name, name=name, datasets=[dataset], formula=Formula((Column(dataset, column),)), **more)


def dashboard(name, *charts, **more):
    return Dashboard(key=name, name=name, charts=charts, **more)


def load(warehouse, tool, *items, scope="bi.example.com", unlisted=()):
    content = Content(scope=scope, unlisted=list(unlisted))
    lists = {Dataset: content.datasets, Chart: content.charts, Field: content.fields, Dashboard: content.dashboards}
    for each in items:
        lists[type(each)].append(each)
    with Workers(1) as workers:
        load_bi(tool, content, warehouse.destination, workers)
