"""A dashboard that an exposure, the assets seed or Snowflake's history also knows is one node."""

import json

import pytest

from harness.bi_estate import SERVER, chart, dashboard, days_ago, load, project, table
from harness.host import verdicts
from lineage_graph.feeds.bi.content import Chart
from lineage_graph.records import Edge, Node, Observation, Observations, ObservedContent
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write

pytestmark = pytest.mark.engines("duckdb", "postgres")
SALES, READER = "exposure.shop.sales_board", "reader.metabase.7"
ITEMS = [
    table("orders"),
    chart("Revenue", "orders", "total"),
    Chart(key="Unread", name="Unread", gaps=["its query is of an unknown kind"]),
    dashboard("Sales", "Revenue", url=f"{SERVER}/dashboard/7"),
    dashboard("Board Pack", "Revenue"),
    dashboard("By Hand", "Revenue"),
    dashboard("Murky", "Revenue", "Unread"),
]


def exposed(*arguments, **more):
    p = project(*arguments, **more)
    p.dashboard("sales_board", "orders", "targets")["url"] = f"{SERVER}/dashboard/7-sales?year=2026"
    p.dashboard("pack", "orders")["label"] = "Board Pack"
    p.dashboard("murky", "orders")
    return p


def see_a_query(warehouse):
    """As Snowflake's history records one that Metabase sent for dashboard 7."""
    edges = [
        Edge("db.s.orders", start, READER, kind, detail, "observed", to_asset_id=READER)
        for start, kind, detail in [
            ("db.s.orders", "depends_on", "query"),
            ("db.s.orders", "reads", "known"),
            ("db.s.orders.region", "required", "name"),
        ]
    ]
    content, at = ObservedContent("seen", [Node(READER, "reader", "metabase 7")], edges), days_ago(0.01)
    query = Observation("q", 1, "snowflake", READER, "q", False, None, content.hash, None, at, at, 5)
    seen = Observations(
        feed="access_history", observed_since=at, observed_at=at, observations=[query], contents=[content]
    )
    with warehouse.connect() as engine:
        write(Raw(engine), seen)


@pytest.fixture(scope="module")
def graph(new_warehouse):
    """The tool is loaded before the exposures exist, and again after."""
    warehouse = new_warehouse()
    warehouse.run("load", project(hours_ago=3).saved(warehouse.folder / "first"))
    load(warehouse, "metabase", *ITEMS)
    see_a_query(warehouse)
    (seeds := warehouse.folder / "seeds").mkdir()
    (seeds / "assets.csv").write_text("asset,type\nBy hand,report\n")
    (seeds / "links.csv").write_text("upstream,downstream\norders,manual.by hand\n")
    warehouse.run("refresh", exposed().saved(warehouse.folder / "target"), "--seeds", seeds)
    load(warehouse, "metabase", *ITEMS)
    warehouse.run("refresh")
    return warehouse


def test_each_dashboard_is_one_node(graph):
    query = "select node_id from {g}.lineage_nodes where node_type in ('dashboard', 'exposure', 'reader', 'report')"
    expected = {SALES, "exposure.shop.pack", "exposure.shop.murky", "manual.by hand"}
    assert {node_id for (node_id,) in graph.rows(query)} == expected
    assert json.loads(graph.run("show", "Sales", "--format", "json").out)["node_id"] == SALES


def test_the_charts_say_which_columns_it_needs(graph):
    broken = dict.fromkeys(["Revenue", "sales_board", "pack", "murky", "By hand"], "breaks")
    assert verdicts(graph.impact("orders.total")) == broken


def test_a_column_that_no_chart_reads_is_a_doubt_only_where_a_chart_was_not_read(graph):
    assert verdicts(graph.impact("orders.spare")) == {"murky": "may_break"}


def test_a_table_that_only_the_exposure_names_stays_a_doubt(graph):
    assert verdicts(graph.impact("targets.total")) == {"sales_board": "may_break"}


def test_what_snowflake_saw_it_read_is_its_own(graph):
    assert verdicts(graph.impact("orders.region"))["sales_board"] == "breaks"
    query = "select reader_id, reader_type, read_count from {g}.lineage_readers where name = 'orders.region'"
    assert graph.rows(query) == [(SALES, "dashboard", 5)]


def test_deleting_the_exposure_on_a_branch_does_not_save_the_dashboard(graph, tmp_path):
    branch = project("id, status, region, legacy, spare, email", hours_ago=1).saved(tmp_path)
    assert verdicts(json.loads(graph.run("diff", branch, "--no-bind", "--format", "json").out))["pack"] == "breaks"


def test_a_partial_listing_keeps_the_one_node(graph):
    load(graph, "metabase", *ITEMS[:4], unlisted=["a page failed"])
    graph.run("refresh")
    assert graph.rows("select count(*) from {g}.lineage_bi_assets where bi_type = 'dashboard'") == [(4,)]
    assert graph.rows("select count(*) from {g}.lineage_nodes where node_type = 'dashboard'") == [(0,)]
