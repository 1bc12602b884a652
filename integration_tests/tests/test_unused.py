"""What leads to a use, and what stands between the rest and being safe, on shapes that were reasoned through."""

import json
import uuid
from datetime import timedelta

import pytest

from lineage_graph.times import utc_now
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
ODD = "it's\x1b[2J odd"


def days_ago(days):
    return f"{utc_now() - timedelta(days=days):%Y-%m-%dT%H:%M:%S}Z"


def show(p, table, *columns):
    p.dashboard(f"shows_{table}", table)["meta"] = {"columns": {table: list(columns)}}


def shapes():
    """Each shape reads a model of its own, `NAME_in`, with the columns a, b and c. Exposures show only a."""
    p = Sketch(generated_at=days_ago(0))
    p.table("src", "a b c spare")
    p.table("unread", "a")
    used = {
        "star": "select * from {star_in}",
        "chain": "select a, b + 1 as d from {chain_in}",
        "joined": "select l.a from {joined_in} as l join {src} as r on l.b = r.b",
        "deduped": "select a from (select distinct * from {deduped_in}) as d",
        "keyed": "select a, b, count(*) as n, sum(c) as total from {keyed_in} group by all",
        "repeated": "select a, unnest([1, 2]) as turn from {repeated_in}",
        "totalled": "select 'all' as a, sum(b) as total from {totalled_in}",
        "tagged": "select a, 1 as side from {tagged_in} union select a, 2 from {tagged_in}",
        "stacked": "select * from {stacked_in} union all select a, b, c from {src}",
        "literal": "select a, b from {src} where a in (select b from db.s.literal_in)",
        "scripted": "select a from {scripted_in}",
        "promised": "select a, b from {promised_in}",
        "growing": "select a, b, c from {growing_in}",
    }
    for name, sql in used.items():
        p.select(f"{name}_in", "select a, b, c from {src}")
        p.select(name, sql)
        show(p, name, "a")
    p.node("scripted")["language"] = "python"
    p.catalog["nodes"][p.ids["scripted"]] = p.catalog["sources"][p.ids["unread"]]
    p.node("promised")["config"]["contract"] = {"enforced": True, "alias_types": True}
    p.node("promised")["columns"] = {name: {"name": name, "data_type": "integer"} for name in "ab"}
    p.node("growing")["config"] |= {"materialized": "incremental", "unique_key": "b"}
    p.node("joined_in")["columns"] = {"c": {"name": "c", "description": "Once of interest."}}
    p.resource("nodes", "test", "c_is_set", ["chain_in"], compiled_code="select 1 from db.s.chain_in where c is null")

    p.select("whole", "select a, b from {src}")
    p.dashboard("shows_whole", "whole")
    p.select("counted", "select sum(a) as total from {src}")
    show(p, "counted")
    p.select("offered", "select a from {src}")["access"] = "public"
    p.select("metricflow_time_spine", "select a as date_day from {src}")
    p.select("stg_old", "select a from {src}")
    p.select("old_mart", "select a from {stg_old}")
    p.select("stg_idle", "select a from {src}")
    p.select("inlined", "select a from {src}", materialized="ephemeral")
    p.select("stg_studied", "select a from {src}")
    p.resource("nodes", "analysis", "study", ["stg_studied"])
    p.select("odd", "select a from {src}")["name"] = ODD
    return p


def undeclared():
    p = Sketch("bare", generated_at=days_ago(0), schema="bare")
    p.table("events", "a b c")
    p.select("stg_events", "select a, b, c from {events}")
    p.select("stg_forgotten", "select a from {events}")
    p.select("first_mart", "select a, b from {stg_events}")
    p.select("last_mart", "select a from {first_mart}")
    return p


def uncompiled():
    """As `dbt run` alone sees a project."""
    p = Sketch("plain", generated_at=days_ago(0), schema="plain")
    p.table("feed")
    p.select("viewed", "select * from {feed}")
    p.select("unviewed", "select * from {viewed}")
    p.dashboard("view_of_it", "viewed")
    p.uncompile("viewed", "unviewed")
    return p


class Judged:
    def __init__(self, warehouse):
        public = warehouse.public(names=["lineage_usage", "lineage_deletion_candidates"])
        self.warehouse = warehouse
        self.usage = {row["name"]: row for row in public["lineage_usage"]}
        self.candidates = {row["name"]: row for row in public["lineage_deletion_candidates"]}

    def unused(self, *arguments):
        return json.loads(self.warehouse.run("unused", *arguments, "--format", "json").out)

    def verdict(self, name):
        return self.candidates[name]["confidence"], self.candidates[name]["obstacles"]


@pytest.fixture(scope="module")
def unwatched(new_warehouse):
    warehouse = new_warehouse()
    for p in (shapes(), undeclared(), uncompiled()):
        warehouse.run("load", p.saved(warehouse.folder / p.project))
    warehouse.run("refresh")
    return Judged(warehouse)


@pytest.mark.parametrize(
    ("name", "leads_to_use", "use"),
    [
        ("star_in", "yes", "star"),
        ("star_in.a", "yes", "star"),
        ("star_in.b", "no", None),
        ("chain_in.b", "no", None),
        ("stg_old", "no", None),
        ("joined_in.b", "yes", "joined"),
        ("joined_in.c", "no", None),
        ("deduped_in.c", "yes", "deduped"),
        ("keyed.b", "unknown", "keyed"),
        ("repeated.turn", "unknown", "repeated"),
        ("totalled.total", "unknown", "totalled"),
        ("keyed.n", "no", None),
        ("keyed_in.c", "no", None),
        ("tagged.side", "unknown", "tagged"),
        ("stacked_in.c", "yes", "stacked"),
        ("literal_in", "yes", "literal"),
        ("literal_in.b", "yes", "literal"),
        ("scripted_in.c", "unknown", "scripted"),
        ("growing_in.b", "yes", "growing"),
        ("whole", "yes", "whole"),
        ("whole.b", "unknown", "whole"),
    ],
)
def test_what_leads_to_a_use(unwatched, name, leads_to_use, use):
    row = unwatched.usage[name]
    assert (row["leads_to_use"], row["nearest_use_id"]) == (leads_to_use, use and f"exposure.shop.shows_{use}")
    assert (name in unwatched.candidates) == (leads_to_use == "no")


def test_usage_still_looks_one_step_ahead(unwatched):
    assert [unwatched.usage[name]["usage"] for name in ("star_in.b", "star.b")] == ["used", "unknown"]


def test_what_others_may_read_with_no_edge_is_kept(unwatched):
    for name in ("offered", "offered.a", "metricflow_time_spine"):
        assert (unwatched.usage[name]["leads_to_use"], name in unwatched.candidates) == ("unknown", False)


def test_each_is_deleted_in_its_own_way(unwatched):
    names = ("star_in.b", "star.b", "stacked.b", "raw.unread", "old_mart", "old_mart.a", "raw.src.spare")
    actions = [unwatched.candidates.get(name, {}).get("action") for name in names]
    assert actions == ["remove", "follows", "exclude", "undeclare", "delete", None, None]


def test_what_goes_with_a_candidate_is_named(unwatched):
    listed = unwatched.candidates
    assert (listed["chain_in.b"]["delete_first"], listed["stg_old"]["delete_first"]) == ("chain.d", "old_mart")
    assert listed["chain_in.c"]["edits"] == "delete or edit the test c_is_set"
    assert listed["promised.b"]["edits"] == "take it out of the contract of promised"
    assert listed["joined_in.c"]["edits"] == "delete the YAML entry of joined_in.c"
    assert listed["growing.c"]["edits"] == "run a full refresh of growing"
    assert "count(*) if it only aggregates" in listed["counted.total"]["edits"]
    assert listed["stg_studied"]["edits"] == "delete or edit the analysis study"


def test_with_nothing_watching_only_what_has_no_table_is_safe(unwatched):
    assert {name for name, row in unwatched.candidates.items() if row["is_safe"]} == {"inlined"}
    assert unwatched.verdict("stg_idle") == ("likely", "unread_code, unwatched")


def test_obstacles_pass_upstream(unwatched):
    assert unwatched.verdict("stg_old") == ("possible", "may_be_queried, unread_code, unwatched")
    for name, obstacle in {
        "promised_in.b": "contract",
        "growing_in.c": "incremental",
        "stg_studied": "analysis",
    }.items():
        assert obstacle in unwatched.candidates[name]["obstacles"]
    assert "promises it to someone (promised)" in unwatched.candidates["promised_in.b"]["obstacle_reasons"]
    assert "contract" not in unwatched.candidates["promised_in.c"]["obstacles"]


def test_a_project_with_no_known_use_is_not_all_dead(unwatched):
    found = {name: row["confidence"] for name, row in unwatched.candidates.items() if row["project"] == "bare"}
    assert found == {
        "stg_forgotten": "likely",
        "stg_events.c": "likely",
        "last_mart": "unjudged",
        "first_mart.b": "unjudged",
        "stg_events.b": "unjudged",
    }
    assert unwatched.usage["first_mart"]["leads_to_use"] == "unknown"


def test_tables_are_candidates_without_their_sql(unwatched):
    assert [name for name, row in unwatched.candidates.items() if row["project"] == "plain"] == ["unviewed"]


def test_the_command_lists_them_in_order_and_counts_the_rest(unwatched):
    ordered = sorted(unwatched.candidates, key=lambda name: unwatched.candidates[name]["deletion_order"])
    answer = unwatched.unused("--limit", 3)
    assert ([each["name"] for each in answer["candidates"]], answer["not_listed"]) == (ordered[:3], len(ordered) - 3)
    assert {"unknown_column", "outside_dbt"} <= {spot["gap"] for spot in answer["blind_spots"]}
    text = unwatched.warehouse.run("unused").out
    assert (text.count("no query history"), "it's [2J odd" in text, "\x1b" in text) == (1, True, False)


@pytest.mark.parametrize(
    ("name", "listed"),
    [("stg_old", ["old_mart", "stg_old"]), ("chain_in.b", ["chain.d", "chain_in.b"]), ("old_mart.a", ["old_mart"])],
)
def test_a_name_brings_what_must_go_before_it(unwatched, name, listed):
    assert [each["name"] for each in unwatched.unused(name)["candidates"]] == listed


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("joined_in.b", "it decides the rows of joined; that leads to the exposure shows_joined"),
        ("star_in.a", "it feeds star.a, which is read by the exposure shows_star"),
        ("offered", "it is a public model"),
        ("viewed.anything", "the columns of its table are not known"),
        ("raw.src.spare", "others make it"),
        ("c_is_set", "not judged"),
    ],
)
def test_a_name_that_is_no_candidate_says_why(unwatched, name, reason):
    answer = unwatched.unused(name)
    assert (reason in answer["kept"][0]["reason"], answer["candidates"]) == (True, [])


def test_the_tests_of_a_candidate_are_named_with_their_file(unwatched):
    assert (
        "delete or edit 1 test in models/c_is_set.sql: c_is_set" in unwatched.warehouse.run("unused", "chain_in.c").out
    )


def test_an_unknown_name_offers_the_nearest(unwatched):
    outcome = unwatched.warehouse.lineage("unused", "old_mrat")
    assert (outcome.code, "old_mart" in outcome.err) == (2, True)


def watched_project(days, *added):
    p = Sketch(generated_at=days_ago(days))
    p.table("src", "a b")
    for name in ("exported", "idle", "planned", "linked", "once_read", *added):
        p.select(name, "select a from {src}")
    p.select("hooked", "select a from {src}", **{"post-hook": [{"sql": "insert into audit select 1"}]})
    p.select("written_out", "select a from {src}", materialized="external")
    p.select("above_planned", "select a from {src}")
    p.select("planned", "select a from {above_planned}")
    return p


def run_event(job, days, table):
    event = {"eventType": "COMPLETE", "eventTime": days_ago(days), "job": {"namespace": "cron", "name": job}}
    inputs = [{"namespace": "warehouse://shop", "name": f"db.s.{table}"}]
    return json.dumps(event | {"run": {"runId": str(uuid.uuid4())}, "inputs": inputs})


@pytest.fixture(scope="module")
def watched(new_warehouse):
    """A job has reported for 120 days. It read once_read until 20 days ago."""
    warehouse = new_warehouse()
    seeds, events = warehouse.folder / "seeds", warehouse.folder / "events.jsonl"
    seeds.mkdir()
    (seeds / "systems.csv").write_text("system,mapped,may_read\ncron,yes,*\nPlanner,no,planned\n")
    runs = (run_event("export", days, "once_read" if days >= 20 else "exported") for days in range(120, -1, -10))
    events.write_text("\n".join(runs))
    warehouse.run("load", watched_project(130).saved(warehouse.folder / "then"), "--seeds", seeds)
    warehouse.run("load-openlineage", events, "--alias", "warehouse://shop=")
    warehouse.run("refresh", watched_project(0, "fresh").saved(warehouse.folder / "now"))
    return Judged(warehouse)


def test_what_has_been_watched_long_enough_is_safe(watched):
    assert watched.usage["exported"]["nearest_use_id"] == "job.cron/export"
    assert {name: watched.verdict(name) for name in watched.candidates} == {
        "idle": ("safe", None),
        "linked": ("safe", None),
        "hooked": ("likely", "side_effects"),
        "written_out": ("likely", "side_effects"),
        "fresh": ("possible", "too_new"),
        "once_read": ("possible", "recently_read"),
        "planned": ("possible", "unmapped_system"),
        "above_planned": ("possible", "unmapped_system"),
    }


@pytest.mark.engines("duckdb")
def test_a_stale_feed_or_a_link_to_nothing_stands_in_the_way(warehouse):
    seeds, p = warehouse.folder / "seeds", watched_project(30)
    seeds.mkdir()
    (seeds / "links.csv").write_text("upstream,downstream\nlinked,Misspelt sheet\n")
    p.select("inlined", "select a from {src}", materialized="ephemeral")
    p.dashboard("board", "exported")
    warehouse.run("refresh", p.saved(warehouse.folder / "target"), "--seeds", seeds)
    judged = Judged(warehouse)
    assert judged.verdict("inlined") == ("likely", "stale_feed")
    assert "not in the graph: Misspelt sheet" in judged.candidates["linked"]["obstacle_reasons"]
    assert "unmatched_name" in judged.candidates["idle"]["obstacles"]
