"""What a BI tool's owners, views and archive do to criticality, reports, usage and the ownership gaps."""

import json

import jsonschema
import pytest

from harness.bi_estate import CONNECTION, SERVER, chart, dashboard, days_ago, field, load, project, table
from harness.host import verdicts
from harness.warehouse import REPORT_SCHEMA
from lineage_graph.feeds.bi.content import Connection, Dataset, Person
from lineage_graph.times import utc_now

pytestmark = pytest.mark.engines("duckdb", "postgres")
ANN, BO = Person("Ann", "ann@example.com"), Person("Bo", "bo@example.com")
GONE, NAMELESS = Person("Cy", "CY@example.com", has_left=True), Person("Di", has_left=True)
LATELY = days_ago(3)


def query(name, sql):
    return Dataset(key=name, name=name, connection=CONNECTION, queries=[sql])


def metabase(views):
    return [
        table("orders"),
        table("targets", Connection("lake", "postgres", "lake", "gold")),
        query("Wide", "select id, total, status from people"),
        query("Forgotten", "select id, total from idle"),
        chart("Revenue", "orders", "total", owners=[ANN], url=f"{SERVER}/question/1?a=(b)"),
        chart("Regions", "orders", "region", "email", url="javascript:alert(1)", view_count=9),
        chart("Sketch", "orders", "id", state="draft"),
        chart("Old", "orders", "legacy", owners=[BO], state="archived"),
        chart("Orphan", "orders", "status", owners=[NAMELESS], view_count=0),
        chart("Heads", "Wide", "id"),
        chart("Astray", "targets", "total"),
        chart("Odd", "orders", "id", gaps=["its type is unknown"], state="archived"),
        dashboard("Sales", "Revenue", owners=[GONE], view_count=views, last_used_at=LATELY),
        dashboard("Deserted", "Orphan", owners=[GONE], view_count=900, last_used_at=days_ago(400)),
        dashboard("Uncounted", "Heads"),
    ]


@pytest.fixture(scope="module")
def graph(new_warehouse):
    warehouse, p = new_warehouse(), project()
    p.node("targets")["config"]["meta"] = p.node("targets")["meta"] = {"owner": "cy@example.com"}
    warehouse.run("load", p.saved(warehouse.folder / "target"))
    fields = [field(f"modelled.f{number}", "modelled", "total", file_path="m.view.lkml") for number in range(200)]
    load(warehouse, "looker", table("modelled"), *fields)
    load(warehouse, "metabase", *metabase(views=0))
    warehouse.run("refresh")
    warehouse.before_the_views = utc_now().isoformat()
    load(warehouse, "metabase", *metabase(views=40))
    warehouse.run("refresh")
    return warehouse


def by_name(graph, relation):
    return {row["name"]: row for row in graph.public(names=[relation])[relation]}


def impacts(report):
    return {each["name"]: each for each in report["impacts"]}


def test_criticality_follows_state_views_and_dashboards(graph):
    expected = {
        "high": "Sales Revenue Uncounted Heads Wide",
        "medium": "Regions Deserted Orphan",
        "low": "Sketch Old Forgotten",
    }
    found = by_name(graph, "lineage_bi_assets")
    for level, names in expected.items():
        assert {found[name]["criticality"] for name in names.split()} == {level}


def test_a_past_answer_has_the_views_of_its_day(graph):
    past = impacts(graph.impact("orders.total", "--as-of", graph.before_the_views))
    assert (past["Sales"]["verdict"], past["Sales"]["criticality"]) == ("breaks", "medium")


def test_a_new_count_is_no_change(graph):
    assert graph.rows("select count(*) from {g}.lineage_nodes_history where name = 'Sales'") == [(1,)]


def test_the_report_names_the_chart_its_dashboard_and_its_owner(graph):
    report = graph.impact("orders.total")
    jsonschema.validate(report, REPORT_SCHEMA)
    assert verdicts(report) == {"Revenue": "breaks", "Sales": "breaks", "Odd": "may_break"}
    assert impacts(report)["Sales"]["reason"] == "its chart Revenue breaks"
    assert [each["person"] for each in report["notify"]] == ["Ann"]
    assert [(each["name"], each["gap"]) for each in report["ownership_gaps"]] == [("Sales", "left")]
    assert [each["select"] for each in report["retest"]] == [["orders"]]


def test_only_a_web_address_is_a_link(graph):
    text = graph.run("impact", "orders", "--format", "markdown").out
    assert f"[Revenue]({SERVER}/question/1?a=%28b%29)" in text
    assert "javascript" not in text


def test_what_is_archived_is_listed_but_stops_no_gate_and_tells_nobody(graph):
    report = graph.impact("orders.legacy", "--fail-on", "may_break")
    assert verdicts(report) == {"Old": "breaks", "Odd": "may_break"}
    assert (report["gate"]["status"], report["notify"], report["risk"]) == ("passed", [], "low")
    assert "Archived: 2 assets" in graph.run("impact", "orders.legacy").out


def test_many_fields_take_one_row(graph):
    assert len(graph.impact("modelled")["impacts"]) == 200
    text = graph.run("impact", "modelled").out
    assert text.count("[breaks]") == 1 and "Find an owner" not in text


def test_a_report_still_read_whose_owner_has_left_is_the_first_gap(graph):
    gaps = by_name(graph, "lineage_ownership_gaps")
    assert (gaps["Sales"]["gap_rank"], gaps["Sales"]["view_count"]) == (1, 40)
    assert {name: row["is_in_use"] for name, row in gaps.items() if row["gap"] == "left"} == {
        "Sales": True,
        "Deserted": False,
        "Orphan": False,
        "targets": False,
    }
    assert {name for name, row in gaps.items() if row["node_type"] in ("chart", "field", "bi_dataset")} == {"Orphan"}


def test_usage(graph):
    usage = by_name(graph, "lineage_usage")
    expected = {
        "orders.total": ("used", "yes"),
        "orders.legacy": ("unknown", "no"),
        "people.status": ("used", "yes"),  # no chart shows it, but their dataset fails without it
        "idle.total": ("unknown", "no"),
        "modelled.total": ("unknown", "unknown"),
        "modelled.status": ("unknown", "no"),
    }
    assert {name: (usage[name]["usage"], usage[name]["leads_to_use"]) for name in expected} == expected
    assert usage["orders.total"]["last_read_at"] == str(LATELY)
    readers = graph.rows("select reader_name, read_count from {g}.lineage_readers where name = 'orders.total'")
    assert readers == [("Sales", 40)]


def test_what_nobody_uses_in_a_tool_is_an_obstacle(graph):
    candidates = by_name(graph, "lineage_deletion_candidates")
    assert "archived" in candidates["orders.legacy"]["obstacles"]
    assert "idle_in_bi" in candidates["idle"]["obstacles"]
    assert "unmatched_table" in candidates["targets"]["obstacles"]
    assert "Forgotten" in candidates["idle"]["edits"]
    assert not {"Old", "Forgotten", "people.status", "modelled"} & candidates.keys()


def test_a_table_that_matches_nothing_shows_where_it_may_matter(graph):
    gaps = {name: row["gap"] for name, row in by_name(graph, "lineage_coverage").items()}
    assert gaps == {"gold.targets": "unmatched_table", "Odd": "partial"}
    spots = graph.impact("db.s.targets.total")["blind_spots"]
    assert [each["name"] for each in spots if each["gap"] == "unmatched_table"] == ["gold.targets"]


def test_show_has_the_link_and_the_views(graph):
    shown = json.loads(graph.run("show", "Sales", "--format", "json").out)
    assert (shown["view_count"], shown["last_used_at"]) == (40, f"{LATELY.isoformat()}Z")
    assert f"{SERVER}/question/1" in graph.run("show", "Revenue").out


def test_a_charts_column_has_a_name_a_trail_and_tags(graph):
    assert "src.total" in graph.run("explain", "Revenue.total").out
    assert "raw.src.total" in impacts(graph.impact("Revenue", "--direction", "upstream"))
    assert ("metabase.chart.Regions.email",) in graph.rows("select node_id from {g}.lineage_tags where tag = 'pii'")


def test_a_branch_gets_the_verdicts_of_a_question(graph, tmp_path):
    branch = project("id, status, region, legacy, spare, email", hours_ago=1).saved(tmp_path)
    report = json.loads(graph.run("diff", branch, "--no-bind", "--format", "json").out)
    assert verdicts(report) == verdicts(graph.impact("orders.total"))
