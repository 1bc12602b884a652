"""`lineage load-bi`, from a reader's records to reports, history and coverage."""

import json
from dataclasses import replace
from datetime import datetime
from unittest.mock import patch

import pytest

from lineage_graph.feeds.bi.content import AllColumns, Connection, Dataset, FieldValue, Person
from lineage_graph.times import utc_now
from support.bi_records import chart, content, dashboard, field, query, read, sql, table
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
SECRET = "hunter2"


def estate():
    return content(
        table("orders"),
        table("sheet", "orders", Connection("upload", "file"), columns=["total", "note"]),
        Dataset(key="published", name="published", gaps=["it is stored elsewhere"]),
        query("paid", f"select *, total * 2 as doubled from orders where status = '{SECRET}' -- why"),
        replace(field("sum", sql("sum(orders.total)", "orders"), datasets=["orders"]), name="orders.total"),
        chart(
            "revenue", read("shown", FieldValue("sum"), name="Net Revenue"), owners=[Person("Ann", "ann@example.com")]
        ),
        chart("emails", "paid.email", view_count=3, last_used_at=datetime(2026, 1, 2)),
        chart("hashed", read("shown", "orders.id", name="h", text=f'MD5([id] + "{SECRET}")')),
        chart("everything", AllColumns("orders")),
        chart("uploaded", "sheet.total"),
        chart("remote", "published.total"),
        chart("stale", "orders.gone"),
        dashboard("sales", "revenue", "emails", url=f"https://jo:{SECRET}@bi.example.com/d/1?token={SECRET}"),
    )


def load(warehouse, records, *options):
    with patch("lineage_graph.cli.load_bi.read_tool", return_value=records):
        return warehouse.lineage("load-bi", "superset", "anywhere", *options)


def with_project(warehouse, *options):
    project = Sketch(generated_at=f"{utc_now():%Y-%m-%dT%H:%M:%S}Z")
    project.table("raw_orders", "id total status email spare")["columns"] = {
        "email": {"name": "email", "tags": ["pii"]}
    }
    project.select("orders", "select id, total, status, email, spare from {raw_orders}")
    warehouse.run("load", project.saved(warehouse.folder / "target"), *options)
    return warehouse


def verdicts(warehouse, name, *options):
    return {each["name"]: each["verdict"] for each in warehouse.impact(name, *options)["impacts"]}


def raw_rows(warehouse, tables=("sets", "resources", "analyses", "edges", "columns", "steps", "owners", "usage")):
    return [row for name in tables for row in warehouse.rows(f"select * from {{g}}.lineage_raw_{name}")]


@pytest.fixture(scope="module")
def built(new_warehouse):
    warehouse = with_project(new_warehouse())
    warehouse.said = load(warehouse, estate(), "--connection", "typo=db").err
    warehouse.run("refresh")
    return warehouse


def test_a_break_reaches_charts_and_dashboards_through_datasets(built):
    assert verdicts(built, "orders.status") == {
        **dict.fromkeys(("paid", "emails", "sales"), "breaks"),
        "everything": "loses_column",
    }


def test_a_star_only_loses_the_column(built):
    assert verdicts(built, "orders.spare") == dict.fromkeys(("paid", "everything"), "loses_column")


def test_a_field_breaks_by_itself_and_leaves_the_column_its_name(built):
    found = verdicts(built, "orders.total")
    assert (found["orders.total (field)"], found["revenue"]) == ("breaks", "breaks")
    assert "uploaded" not in found


def test_a_change_of_values_reaches_only_the_charts_that_show_them(built):
    found = verdicts(built, "orders.email", "--change", "logic")
    assert found == dict.fromkeys(("paid", "emails", "everything", "sales"), "values_change")


def test_an_unmatched_table_keeps_its_columns(built):
    assert verdicts(built, "superset:upload/orders.total") == {"uploaded": "breaks"}
    assert verdicts(built, "superset:upload/orders.note") == {}


def test_gaps_show_in_coverage(built):
    gaps = {node_id for (node_id,) in built.rows("select node_id from {g}.lineage_coverage where node_id is not null")}
    assert gaps - {"superset.chart.stale"} == {"superset:upload/orders", "superset.dataset.published"}


def test_a_column_that_is_already_gone_still_names_its_chart(built):
    assert verdicts(built, "orders.gone") == {"stale": "breaks"}


def test_the_load_tells_what_stayed_unresolved(built):
    for words in (
        "1 dashboard, 7 charts, 2 datasets, 1 field, on 2 tables",
        "published: it is stored elsewhere",
        "orders.gone, in stale",
        "Connection upload: 1 table matched nothing",
        "--connection upload=db.s",
        "no connection is named typo",
    ):
        assert words in built.said


def test_explain_and_tags_reach_the_chart(built):
    explained = json.loads(built.run("explain", "revenue.Net Revenue", "--format", "json").out)
    assert explained["formula"] == "sum(orders.total)"
    assert [each["name"] for each in explained["sources"]] == ["raw.raw_orders.total"]
    tagged = {node_id for (node_id,) in built.rows("select node_id from {g}.lineage_tags where tag = 'pii'")}
    assert "superset.chart.emails.email" in tagged


def test_loads_have_history_and_a_scope(new_warehouse):
    warehouse, whole = with_project(new_warehouse()), estate()
    load(warehouse, whole)
    stored = len(raw_rows(warehouse))
    load(warehouse, estate())
    assert len(raw_rows(warehouse)) == stored

    other = content(table("orders"), chart("other", "orders.spare"))
    refused = load(warehouse, other)
    assert (refused.code, "--name" in refused.err) == (2, True)
    assert load(warehouse, other, "--name", "second").code == 0

    # A partial listing lacks a chart and a dataset, and one chart cannot be read at all.
    charts = [chart("revenue", gaps=["the server failed"]), *whole.charts[2:4]]
    load(warehouse, replace(whole, charts=charts, datasets=whole.datasets[:1], unlisted=["page 2 failed"]))
    warehouse.run("refresh")
    found = verdicts(warehouse, "orders.total")
    assert [found[name] for name in ("emails", "revenue", "sales")] == ["breaks"] * 3
    assert warehouse.rows("select 1 from {g}.lineage_coverage where reason = 'page 2 failed'")

    assert "are gone" in load(warehouse, replace(whole, charts=whole.charts[:1], dashboards=[])).err
    warehouse.run("retire", "second")
    assert verdicts(warehouse, "orders.spare") == {"paid": "loses_column"}
    assert not warehouse.rows("select 1 from {g}.lineage_coverage where reason = 'page 2 failed'")
    closed = "select name from {g}.lineage_nodes_history where node_type = 'dashboard' and valid_to is not null"
    assert warehouse.rows(closed) == [("sales",)]


def test_masked_literals_and_logins_are_not_stored(new_warehouse):
    warehouse = with_project(new_warehouse(), "--namespace", "lake")
    project = {"name": "host", "profile": "retail", "vars": {"lineage_mask_literals": True}}
    (warehouse.folder / "dbt_project.yml").write_text(json.dumps(project))
    assert load(warehouse, estate(), "--project-dir", warehouse.folder).code == 0
    stored = str(raw_rows(warehouse))
    assert SECRET not in stored
    assert all(each in stored for each in ("MD5([id] + '…')", "https://bi.example.com/d/1", "lake/db.s.orders.total"))
