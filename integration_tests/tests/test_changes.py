"""`lineage changes`: what happened, without what the graph only came to see."""

import json

import pytest

from lineage_graph import BadRequestError, Graph, UnknownNameError
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
WIDE = [f"c{number}" for number in range(80)]


def shop(day):
    """Day 1 has no SQL and no catalog, day 2 brings the SQL, day 3 the catalog, and days 4 to 7 bring edits."""
    sketch = Sketch(generated_at=f"2026-03-0{day}T08:00:00Z")
    sketch.table("orders", {"id": "INTEGER", "amount": "BIGINT" if day >= 4 else "INTEGER", "note": "TEXT"})
    sketch.table("wide", WIDE)["columns"] = {"c1": {"tags": ["pii"]}, "c2": {"tags": ["secret"] if day >= 7 else []}}
    sketch.table("feed", "id" if day in (5, 6) else "id code")
    sketch.select("coded", "select code from {feed}")
    sketch.select("everything", "select * from {orders}")
    edited = "select id, amount * 3 as gross, 1 as fresh from {orders} where note is null"
    sketch.select("stg", edited if day >= 4 else "select id, amount * 2 as gross, note from {orders}")
    sketch.select("mover", "select id from {orders}")
    if day >= 5:
        sketch.node("mover").update(schema="t", relation_name='"db"."t"."mover"')
    sketch.select("follower", "select id from {mover}", materialized="view" if day >= 4 else "table")
    sketch.select("by_hand", "select id from db.s.named")
    sketch.dashboard("board", "stg", *(["everything"] if day >= 4 else []))
    if day >= 2:
        sketch.select("early", "select id from {orders}")
    if day >= 4:
        sketch.select("broad", "select * from {wide}")
    else:
        sketch.select("doomed", "select id, amount from {orders}")
    if day < 5:
        sketch.select("named", "select id from {orders}")
    if day >= 6:
        sketch.select("late", "select id, amount from {orders}")
        sketch.select("early", "select id, amount from {orders}")
    if day in (1, 6):
        sketch.uncompile()
    return sketch


def run_event(job, day, source):
    return {
        "eventType": "COMPLETE",
        "eventTime": f"2026-02-{day}T01:00:00Z",
        "producer": "test",
        "run": {"runId": f"{job}-{day}"},
        "job": {"namespace": "cron", "name": job},
        "inputs": [{"namespace": "s3://files", "name": source}],
        "outputs": [{"namespace": "s3://files", "name": f"{job}.csv"}],
    }


@pytest.fixture(scope="module")
def warehouse(new_warehouse):
    warehouse = new_warehouse()
    folders = [shop(day).saved(warehouse.folder / f"day{day}", catalog=day >= 3) for day in range(1, 8)]
    other = Sketch("other", generated_at="2026-03-04T08:00:00Z", schema="o")  # its first load, as shop is edited
    other.table("things", "id")
    other.select("listing", "select id from {things}")
    events = [run_event("daily", 10, "a.csv"), run_event("weekly", 12, "a.csv"), run_event("daily", 14, "b.csv")]
    (warehouse.folder / "events.ndjson").write_text("\n".join(map(json.dumps, events)))
    warehouse.run("load", *folders, other.saved(warehouse.folder / "other"))
    warehouse.run("load-openlineage", warehouse.folder / "events.ndjson")
    warehouse.run("refresh")
    return warehouse


@pytest.fixture(scope="module")
def graph(warehouse):
    with Graph(warehouse.destination) as graph:
        yield graph


@pytest.fixture(scope="module")
def everything(graph):
    return graph.changes("2026-01-01")


def on(answer, day):
    return {each["name"]: each for each in answer["changes"] if each["at"].startswith(f"2026-{day}")}


def details(entry):
    return {(each["change"], each["subject"], each.get("name")) for each in entry["details"]}


def test_first_loads_of_declarations_sql_and_catalog_are_left_out_but_a_model_that_came_with_one_is_not(everything):
    assert on(everything, "03-01") == on(everything, "03-03") == {}
    assert {name: each["change"] for name, each in on(everything, "03-02").items()} == {"early": "added"}


def test_a_column_that_leaves_the_catalog_and_comes_back_is_listed_although_sql_names_it(graph):
    answer = graph.changes("2026-01-01", ["raw.feed"])
    assert [(each["at"][5:10], details(each)) for each in answer["changes"]] == [
        ("03-07", {("added", "column", "code")}),
        ("03-05", {("removed", "column", "code")}),
    ]


def test_a_job_is_not_new_in_the_first_load_of_events_but_its_change_of_input_is_news(everything):
    assert on(everything, "02-10") == on(everything, "02-12") == {}
    assert details(on(everything, "02-14")["daily.csv"]) == {("added", "input", "b.csv"), ("removed", "input", "a.csv")}


def test_edits_are_listed_although_another_project_was_first_loaded_at_that_moment(everything):
    day = on(everything, "03-04")
    assert {name: each["change"] for name, each in day.items()} == {
        "doomed": "removed",
        "broad": "added",
        **dict.fromkeys(["stg", "raw.orders", "follower", "board"], "changed"),
    }
    assert details(day["stg"]) == {
        ("removed", "column", "note"),
        ("redefined", "column", "gross"),
        ("added", "column", "fresh"),
        ("redefined", "sql", None),
        ("added", "row_input", "raw.orders.note"),
    }
    assert ("added", "input", "everything") in details(day["board"])


def test_text_has_old_and_new_values_and_one_line_for_a_new_model(everything):
    lines = [line.strip() for line in everything.to_text().splitlines()]
    assert "broad (model) added, with 80 columns; reads raw.wide" in lines
    assert "column gross redefined: amount * 2 -> amount * 3" in lines
    assert "column amount retyped: integer -> bigint" in map(str.lower, lines)
    assert any("materialized changed: table -> view" in line for line in lines)
    assert not any("c79" in line for line in lines)


def test_a_move_is_one_change_and_a_deleted_model_is_removed_although_sql_still_names_it(everything):
    day = on(everything, "03-05")
    assert (day["mover"]["change"], day["mover"]["old"], day["mover"]["new"]) == ("moved", "db.s.mover", "db.t.mover")
    assert "column" not in {subject for _, subject, _ in details(day["mover"])}
    assert "input" not in {subject for _, subject, _ in details(day.get("follower", {"details": []}))}
    assert (day["db.s.named"]["change"], day["db.s.named"]["node_type"]) == ("removed", "model")


def test_an_edit_is_listed_before_its_sql_is_read_and_a_models_first_sql_adds_no_columns(everything):
    assert on(everything, "03-06")["late"]["change"] == "added"
    assert ("edited", "code", None) in details(on(everything, "03-06")["early"])
    assert "late" not in on(everything, "03-07")
    assert ("added", "column", "amount") in details(on(everything, "03-07")["early"])


def test_a_new_tag_is_listed_and_one_of_the_first_load_is_not(graph):
    (entry,) = graph.changes("2026-01-01", "raw.wide")["changes"]
    assert {"change": "added", "subject": "tag", "column": "c2", "name": "secret"} in entry["details"]
    assert "c2 is now tagged secret" in graph.changes("2026-01-01", "raw.wide.c2").to_text()


def test_newest_first_and_a_limit_counts_the_rest(graph, everything):
    times = [each["at"] for each in everything["changes"]]
    assert times == sorted(times, reverse=True)
    limited = graph.changes("2026-01-01", limit=2)
    assert (limited["changes"], limited["total"]) == (everything["changes"][:2], len(times))
    assert f"And {len(times) - 2} more" in limited.to_text()
    assert {each["at"][:10] for each in graph.changes("2026-03-06")["changes"]} == {"2026-03-06", "2026-03-07"}


def test_removed_things_can_be_named(graph):
    assert [each["change"] for each in graph.changes("2026-01-01", "doomed")["changes"]] == ["removed"]
    (entry,) = graph.changes("2026-01-01", "stg.note")["changes"]
    assert {each for each in details(entry) if each[1] == "column"} == {("removed", "column", "note")}
    assert [each["change"] for each in graph.changes("2026-01-01", "mover")["changes"]] == ["moved"]


def test_it_does_not_vouch_for_a_time_that_it_did_not_see(graph):
    unseen = graph.changes("2026-04-01")
    assert "cannot tell" in unseen.to_text()
    assert "shop, dbt: from 2026-03-01 08:00 UTC, last heard at 2026-03-07 08:00 UTC" in unseen.to_text()
    assert "other, dbt: heard only at 2026-03-04 08:00 UTC" in unseen.to_text()
    assert {spot["name"] for spot in unseen["blind_spots"] if spot["gap"] == "not_heard_since"} >= {"shop", "other"}
    quiet = graph.changes("2020-01-01", "listing")
    assert "no change to listing since 2020-01-01 00:00 UTC, in the times that its feeds cover" in quiet.to_text()
    assert "shop: its dbt feed begins at 2026-03-01 08:00 UTC" in quiet.to_text()
    assert "openlineage: this feed begins at 2026-02-" in quiet.to_text()


def test_bad_input(graph, warehouse):
    with pytest.raises(UnknownNameError, match="Nearest: follower"):
        graph.changes(select="folower")
    with pytest.raises(UnknownNameError, match="no known column"):
        graph.changes(select="stg.it's")
    with pytest.raises(BadRequestError, match="since must be"):
        graph.changes("soon")
    assert warehouse.lineage("changes", "--since", "2999-01-01").code == 2
