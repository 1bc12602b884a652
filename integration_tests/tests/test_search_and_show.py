"""`lineage search` and `lineage show`, on one small project."""

import json
import random

import pytest

from lineage_graph import BadRequestError, Graph, UnknownNameError
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
COPIES = [f"a_copy_{number}" for number in range(25)]


def shop(day):
    sketch = Sketch(generated_at=f"2026-03-0{day}T08:00:00Z")
    sketch.table("people", {"id": "INTEGER", "email": "TEXT", "Größe %": "TEXT", "a.b": "TEXT"})["columns"] = {
        "email": {"tags": ["pii"], "description": "Where invoices are sent. \x1b[31m"}
    }
    sketch.table("sales", "id gross discount status")
    sketch.table("unlisted")
    net = "gross - discount" if day == 2 else "gross"
    sql = f"select id, {net} as net_revenue, gross as gross_net_revenue_ratio from {{sales}} where status = 1"
    sketch.select("orders", sql)["description"] = "Filler. " * 30 + "One row per purchase at a till."
    for name in COPIES:
        sketch.select(name, "select net_revenue from {orders}")
    sketch.select("contacts", "select id, email as address, 1 as lifetime_value from {people}")
    sketch.select("far", "select net_revenue * 2 as doubled from {a_copy_0}")
    for number in range(3):
        check = "select net_revenue from db.s.orders"
        sketch.resource("nodes", "test", f"check_{number}_orders_net_revenue", ["orders"], compiled_code=check)
    sketch.resource("metrics", "metric", "orders_metric", ["orders"])["name"] = "orders"
    sketch.dashboard("board", "orders", owner="ann")
    if day == 1:
        sketch.select("gone", "select id from {sales}")
    return sketch


@pytest.fixture(scope="module")
def warehouse(new_warehouse):
    warehouse = new_warehouse()
    warehouse.run("refresh", *(shop(day).saved(warehouse.folder / f"day{day}") for day in (1, 2)))
    return warehouse


@pytest.fixture(scope="module")
def graph(warehouse):
    with Graph(warehouse.destination) as graph:
        yield graph


def names(entries):
    return [each["name"] for each in entries]


@pytest.mark.parametrize(
    "text, first, matched",
    [
        ("net revenue", "orders.net_revenue", ["name"]),
        ("NetRevenue", "orders.net_revenue", ["name"]),
        ("netrevenue", "orders.net_revenue", ["name"]),
        ("net revnue", "orders.net_revenue", ["name", "name ~revenue"]),
        ("a_copy_7.net_revenue", "a_copy_7.net_revenue", ["table", "name"]),
        ("db.s.contacts.id", "contacts.id", ["table", "name"]),
        ("orders", "orders", ["name"]),
        ("contact", "contacts", ["name"]),
        ("emial", "raw.people.email", ["name ~email"]),
        ("life time value", "contacts.lifetime_value", ["name"]),
        ("the purchases at a till", "orders", ["description"]),
        ("invoices", "raw.people.email", ["description"]),
        ("PII", "raw.people.email", ["tag pii"]),
        ("ann", "board", ["owner ann"]),
        ("grosse", 'raw.people."Größe %"', ["name"]),
        ("%", 'raw.people."Größe %"', ["name"]),
    ],
)
def test_the_best_hit_comes_first_and_says_what_matched(graph, text, first, matched):
    best = graph.search(text)["hits"][0]
    assert (best["name"], best["matched"]) == (first, matched)


def test_one_typo_anywhere_in_a_name_is_forgiven(graph):
    chance = random.Random(1)
    for name, meant in [("net_revenue", "orders.net_revenue"), ("discount", "raw.sales.discount")] * 8:
        at = chance.randrange(len(name) - 1)
        slip = chance.choice(["", "x", name[at] * 2, None])
        swapped = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
        typed = swapped if slip is None else name[:at] + slip + name[at + 1 :]
        assert graph.search(typed)["hits"][0]["name"] == meant, typed


def test_origins_come_before_their_copies_and_tests_are_only_counted(graph):
    found = graph.search("revenue", limit=5)
    assert names(found["hits"][:2]) == ["orders.net_revenue", "orders.gross_net_revenue_ratio"]
    assert found["hits"][2]["copy_of"] == "orders.net_revenue"
    assert (len(found["hits"]), found["total"], found["tests_left_out"]) == (5, 2 + len(COPIES), 3)
    assert len(graph.search("revenue", node_type="test")["hits"]) == 3
    assert names(graph.search("check_1")["hits"]) == ["check_1_orders_net_revenue"]


def test_what_travelled_is_found_and_marked(graph):
    assert {hit["name"]: hit["matched"] for hit in graph.search("invoices")["hits"]} == {
        "raw.people.email": ["description"],
        "contacts.address": ["inherited description"],
    }
    assert {hit["name"]: hit["matched"] for hit in graph.search("pii")["hits"]}["contacts.address"] == [
        "carried tag pii"
    ]
    assert "purchase at a till" in graph.search("purchase")["hits"][0]["description"]


def test_the_name_of_a_table_does_not_find_its_columns(graph):
    assert names(graph.search("contacts")["hits"]) == ["contacts"]
    assert names(graph.search("ann", node_type="dashboard")["hits"]) == ["board"]


def test_every_name_that_search_gives_means_that_node(graph):
    hits = [*graph.search("orders")["hits"], *graph.search("a.b")["hits"], *graph.search("%")["hits"]]
    assert {"model", "metric", "column"} <= {hit["node_type"] for hit in hits}
    assert [graph.show(hit["name"])["node_id"] for hit in hits] == [hit["node_id"] for hit in hits]


def test_no_hit_gives_the_nearest_and_what_was_searched(graph):
    found = graph.search("discount voucher")
    assert (found["hits"], found["nearest"][0]) == ([], "raw.sales.discount")
    assert "Searched the names, tags and owners of" in found.to_text()
    assert "not every column is known of 1 table, such as raw.unlisted" in found.to_text()
    assert graph.search("'; drop table x --")["hits"] == []


def test_show_a_column(graph):
    shown = graph.show("orders.net_revenue")
    assert (shown["expression"], shown["file_path"]) == ("gross - discount", "models/orders.sql")
    assert names(shown["upstream"]) == ["raw.sales.discount", "raw.sales.gross"]
    by_name = {each["name"]: each["via"] for each in shown["downstream"]}
    assert by_name.items() >= ({f"{name}.net_revenue": "copied" for name in COPIES} | {"board": "may read it"}).items()
    assert (shown["upstream_beyond"], shown["downstream_beyond"], len(shown["tests"])) == (0, 1, 3)
    assert shown["last_change"] == {
        "at": "2026-03-02T08:00:00Z",
        "summary": "column net_revenue redefined: (a copy) -> gross - discount",
    }
    assert shown["usage"] == "used"
    assert {each["name"]: each["via"] for each in graph.show("raw.sales.status")["downstream"]} == {"orders": "filter"}


def test_show_marks_what_is_inherited(graph):
    shown = graph.show("contacts.address")
    assert shown["tags"] == [{"tag": "pii", "origins": ["raw.people.email"], "is_guess": False}]
    assert "(inherited from raw.people.email)" in shown.to_text() and "\x1b" not in shown.to_text()
    assert shown["last_change"] is None


def test_show_an_asset(graph, warehouse):
    people = graph.show("raw.people")
    assert [(each["name"], each["tags"]) for each in people["columns"]][:2] == [("id", []), ("email", ["pii"])]
    orders = json.loads(warehouse.run("show", "orders", "--format", "json").out)
    assert (orders["kind"], orders["criticality"], orders["leads_to_use"]) == ("table", "critical", "yes")
    assert set(names(orders["downstream"])) == {*COPIES, "board", "metric.shop.orders_metric"}
    assert (names(orders["upstream"]), orders["downstream_beyond"], len(orders["tests"])) == (["raw.sales"], 1, 3)
    board = graph.show("board")
    assert [(each["person"], each["email"]) for each in board["owners"]] == [("ann", "ann@example.com")]
    assert (board["blind_spots"][0]["gap"], board["upstream_beyond"]) == ("unknown_columns", 1)


def test_show_says_what_it_does_not_know(graph):
    assert [spot["gap"] for spot in graph.show("raw.unlisted.x")["blind_spots"]][:2] == [
        "unknown_column",
        "unknown_columns",
    ]
    with pytest.raises(UnknownNameError, match="gone has been removed"):
        graph.show("gone")
    with pytest.raises(UnknownNameError, match="Nearest: contacts"):
        graph.show("contcts")


def test_bad_searches(graph):
    with pytest.raises(BadRequestError, match="Give some words"):
        graph.search("  ")
    with pytest.raises(BadRequestError, match=r"has the type 'modle'. It has: .*model"):
        graph.search("orders", node_type="modle")
    with pytest.raises(BadRequestError, match="limit"):
        graph.search("orders", limit=0)
