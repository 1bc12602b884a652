"""A metric comes from the columns that filter it too."""

import pytest

from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")


@pytest.mark.parametrize("moment", [(), ("--as-of", "2026-01-01")])
def test_a_filter_of_a_metric_is_followed_to_its_source(graph, moment):
    report = graph.impact("paid", "--direction", "upstream", *moment)
    columns = {each["name"]: each["route_names"] for each in report["impacts"] if each["node_type"] == "column"}
    assert columns == {
        "orders.amount": ["paid", "orders.amount"],
        "raw.src.cents": ["paid", "orders.amount", "raw.src.cents"],
        "orders.status": ["paid", "orders.status"],
        "raw.src.state": ["paid", "orders.status", "raw.src.state"],
    }


@pytest.mark.parametrize("moment", [(), ("--as-of", "2026-01-01")])
def test_a_dashboard_comes_from_the_columns_of_its_metrics(graph, moment):
    report = graph.impact("board", "--direction", "upstream", *moment)
    columns = {each["name"]: each for each in report["impacts"] if each["node_type"] == "column"}
    assert set(columns) == {"orders.amount", "raw.src.cents", "orders.status", "raw.src.state"}
    assert columns["raw.src.cents"]["route_names"] == ["board", "paid", "orders.amount", "raw.src.cents"]


@pytest.fixture(scope="module")
def graph(new_warehouse, tmp_path_factory):
    p, warehouse = Sketch(), new_warehouse()
    p.table("src", "cents state other")
    p.select("orders", "select cents / 100 as amount, state as status, other from {src}")
    elements = {"measures": [{"name": "amount"}], "dimensions": [{"name": "status"}, {"name": "other"}]}
    p.resource("semantic_models", "semantic_model", "sales", ["orders"], **elements)
    only_paid = {"where_filters": [{"where_sql_template": "{{ Dimension('status') }} = 1"}]}
    p.resource("metrics", "metric", "paid", ["sales"], type_params={"measure": {"name": "amount"}}, filter=only_paid)
    p.dashboard("board", "paid")
    warehouse.run("refresh", p.saved(tmp_path_factory.mktemp("target")))
    return warehouse
