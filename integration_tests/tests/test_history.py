"""Four days of one project, in which each model tells one story."""

import json

import pytest

from harness.editions import day
from harness.host import verdicts
from support.sketch import Sketch

BRANCH = "select id, a from {{ ref('src') }} {% if is_incremental() %} where b > (select 5 from {{ this }}) {% endif %}"


def edition(number):
    p = Sketch(generated_at=day(number))
    p.table("src", {"id": "INTEGER", "a": "INTEGER" if number < 3 else "DOUBLE", "b": "INTEGER", "c": "INTEGER"})
    p.table("uncatalogued", "id x" if number == 1 else None)
    p.select("copies", "select * from {uncatalogued}")
    spelling = (
        "select a+1 as v, '{}' as stamp from {{src}}",
        "SELECT /* why */ a + 1\n AS v, '{}' AS stamp FROM {{src}} -- end",
    )
    p.select("respelled", spelling[number % 2].format(day(number)))["raw_code"] = "{{ run_started_at }}"
    p.select("redefined", f"select a + {1 if number < 3 else 2} as v from {{src}}")
    p.select("report", "select v from {redefined}")
    if number != 2:
        p.select("returns", "select c from {src}")
        p.dashboard("board", "returns")
    p.select("uncompiled", "select a from {src}")
    p.select("edited", "select a from {src}" if number < 4 else "select a, c from {src}")
    p.select("unparsable", "select a from {src}")
    p.select("macro_user", "select a from {src}")["raw_code"] = "select {{ pick() }}"
    p.manifest["macros"] = {"pick": {"name": "pick", "macro_sql": "a" if number < 4 else "b"}}
    incremental = p.select("incremental", "select id, a from {src}", materialized="incremental")
    incremental["raw_code"] = BRANCH
    if number in (2, 3):
        incremental["compiled_code"] += ' where b > (select 5 from "db"."s"."incremental")'
    if number > 1:
        p.uncompile("uncompiled", "edited", "macro_user")
    if number == 4:
        p.node("unparsable")["compiled_code"] += " where ("  # by way of a macro: its file is the same
    return p


def with_results(folder, p):
    def write(file, kind, **statuses):
        results = [{"unique_id": p.ids[name], "status": status} for name, status in statuses.items()]
        metadata = {"dbt_schema_version": f"https://schemas.getdbt.com/dbt/{kind}.json", "generated_at": p.generated_at}
        (folder / file).write_text(json.dumps({"metadata": metadata, "results": results, "args": {"which": "build"}}))

    if p.generated_at == day(1):
        write("run_results.json", "run-results/v6", report="error")
    if p.generated_at == day(4):
        write("run_results.json", "run-results/v6", redefined="error", report="skipped", check="fail")
        write("sources.json", "sources/v3", src="warn")
    return folder


@pytest.fixture(scope="module")
def graph(new_warehouse):
    warehouse, folders = new_warehouse(), []
    for number in (1, 2, 3, 4):
        p = edition(number)
        p.resource("nodes", "test", "check", ["src"], compiled_code='select id from "db"."s"."src" where id is null')
        folders.append(with_results(p.saved(warehouse.folder / str(number)), p))
    warehouse.run("refresh", *folders)
    return warehouse


@pytest.fixture(scope="module")
def public(graph):
    return graph.public()


def changes(public, model):
    rows = (row for row in public["lineage_changes"] if row["asset_id"] == f"db.s.{model}" and not row["is_baseline"])
    return {
        (int(row["changed_at"][8:10]), row["change"], row["subject"], row["old_value"], row["new_value"])
        for row in rows
    }


@pytest.mark.parametrize(
    "model", ["respelled", "copies", "uncatalogued", "uncompiled", "edited", "unparsable", "incremental"]
)
def test_spelling_and_absent_evidence_make_no_history(public, model):
    nodes = [
        row for row in public["lineage_nodes_history"] if f"db.s.{model}" in (row["node_id"], row["parent_node_id"])
    ]
    edges = [row for row in public["lineage_edges_history"] if row["to_node_id"].split(".")[:3] == ["db", "s", model]]
    assert len(nodes) > 1
    assert {(row["valid_from"], row["valid_to"]) for row in nodes + edges} == {("2026-03-01 06:00:00", None)}
    assert changes(public, model) == set()


def test_retyped_and_redefined(public):
    assert changes(public, "src") == {(3, "retyped", "column", "INTEGER", "DOUBLE")}
    assert changes(public, "redefined") == {
        (3, "redefined", "column", "a + 1", "a + 2"),
        (3, "redefined", "asset", None, None),
    }


def test_what_vanishes_is_closed_and_what_returns_opens_a_new_row(public):
    versions = [row for row in public["lineage_nodes_history"] if row["node_id"] == "db.s.returns.c"]
    assert sorted((row["valid_from"][:10], (row["valid_to"] or "")[:10]) for row in versions) == [
        ("2026-03-01", "2026-03-02"),
        ("2026-03-03", ""),
    ]
    assert changes(public, "returns") == {
        (number, change, subject, None, None)
        for number, change in ((2, "removed"), (3, "added"))
        for subject in ("asset", "column", "edge")
    }


def test_out_of_date_lineage_still_breaks_and_may_break_on_any_other_column(graph, public):
    out_of_date = {"edited", "unparsable", "macro_user"}
    assert {row["name"] for row in public["lineage_coverage"] if row["gap"] == "out_of_date"} == out_of_date
    assert verdicts(graph.impact("raw.src.a"))["edited"] == "breaks"
    assert verdicts(graph.impact("raw.src.b")) == {"incremental": "breaks", **dict.fromkeys(out_of_date, "may_break")}


def test_an_edge_says_when_it_was_last_seen(public):
    seen = {(row["to_node_id"], row["evidence"]): row["last_seen_at"][:10] for row in public["lineage_edges"]}
    assert (seen["db.s.uncompiled", "declared"], seen["db.s.uncompiled", "parsed"]) == ("2026-03-04", "2026-03-01")
    assert seen["db.s.report", "parsed"] == "2026-03-04"


@pytest.mark.parametrize(
    ("as_of", "expected"),
    [
        ("2026-03-02T07:59:59+02:00", {"returns": "breaks", "board": "blocked"}),
        pytest.param("2026-03-02", {}, marks=pytest.mark.engines("duckdb")),
    ],
)
def test_impact_as_of(graph, as_of, expected):
    assert verdicts(graph.impact("raw.src.c", "--as-of", as_of)) == expected


def test_upstream_as_of(graph):
    report = graph.impact("report.v", "--direction", "upstream", "--as-of", "2026-03-01")
    assert [each["route_names"] for each in report["impacts"]][-1] == ["report.v", "redefined.v", "raw.src.a"]
    assert [(each["name"], each["finding"]) for each in report["causes"]] == [("report", "failed")]


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(
    ("name", "as_of", "message"),
    [
        ("returns", "2026-03-02", "was then named returns. It came into the graph later, at 2026-03-03T06:00:00Z."),
        ("report.nothing", "2026-03-02", "report has no known column nothing."),
        ("reprot", "2026-03-02", "Nothing in the graph was then named reprot. Nearest: "),
        ("report", "2026-02-28", "History begins at 2026-03-01T06:00:00Z"),
        ("report", "2026-02-30", "--as-of must be a date or a timestamp"),
        ("report", "03/02/2026", "--as-of must be a date or a timestamp"),
    ],
)
def test_a_time_with_no_answer(graph, name, as_of, message):
    outcome = graph.lineage("impact", name, "--as-of", as_of)
    assert (outcome.code, message in outcome.err) == (2, True)


@pytest.mark.engines("duckdb", "postgres")
def test_a_time_that_only_another_project_has_seen(warehouse, tmp_path):
    early, late = Sketch("early", generated_at=day(1), schema="e"), Sketch("late", generated_at=day(3))
    early.select("visits", "select 1 as id")
    late.select("orders", "select 1 as id")
    warehouse.run("refresh", early.saved(tmp_path / "early"), late.saved(tmp_path / "late"))
    for name in ("orders", "orders.id"):
        said = warehouse.lineage("impact", name, "--as-of", "2026-03-02").err
        assert said.endswith(f"then named {name}. The history of late begins later, at 2026-03-03T06:00:00Z.\n")


def test_upstream_lists_the_likeliest_cause_first(graph):
    report = graph.impact("report", "--direction", "upstream")
    assert [(each["name"], each["finding"]) for each in report["causes"]] == [
        ("redefined", "failed"),
        ("raw.src", "late"),
        ("raw.src", "failing_test"),
        ("raw.src", "changed"),
        ("redefined", "changed"),
        ("report", "skipped"),
    ]
    edited = next(each for each in report["causes"] if (each["name"], each["finding"]) == ("redefined", "changed"))
    assert edited["detail"] == "column v was redefined, its SQL or config was edited"
    assert "redefined  [feeds, failed, changed]" in graph.run("impact", "report", "--direction", "upstream").out


def test_upstream_of_several_names_puts_a_shared_cause_first_among_its_kind(graph):
    report = graph.impact("report", "returns", "--direction", "upstream")
    changed = [(each["name"], each["above"]) for each in report["causes"] if each["finding"] == "changed"]
    assert changed[0] == ("raw.src", ["report", "returns"])
    assert dict(changed[1:]) == {"redefined": ["report"], "returns": ["returns"]}
    assert {each["name"]: each["route_names"] for each in report["impacts"]} == {
        "redefined": ["report", "redefined"],
        "raw.src": ["returns", "raw.src"],
    }
    assert (
        "report, returns come from 2 assets." in graph.run("impact", "report", "returns", "--direction", "upstream").out
    )


def test_feeds_are_stale_as_of_now_and_a_gate_then_cannot_pass(graph, public):
    feeds = {row["feed"]: (row["data_through"], row["is_stale"]) for row in public["lineage_feeds"]}
    assert feeds == dict.fromkeys(["dbt", "dbt_sql", "dbt_catalog", "dbt_results"], ("2026-03-04 06:00:00", True))
    unsure, failed = (graph.lineage("impact", name, "--fail-on", "breaks") for name in ("report.v", "redefined.v"))
    assert (unsure.code, "is stale" in unsure.err, "STALE" in unsure.out) == (2, True, True)
    assert (failed.code, failed.err) == (1, "Gate failed: the change hits report.\n")


def test_a_past_retype_knows_a_copy_of_a_computed_column_from_a_plain_copy(warehouse, tmp_path):
    p = Sketch()
    p.table("src", "x")
    p.select("computed", "select x + 1 as y from {src}")
    p.select("copied", "select y from {computed}")
    p.select("promised", "select y from {copied}", contract={"enforced": True})["columns"] = {
        "y": {"name": "y", "data_type": "integer"}
    }
    warehouse.run("refresh", p.saved(tmp_path))
    for when in ([], ["--as-of", "2026-06-01"]):
        said = verdicts(warehouse.impact("src.x", "--change", "retype", *when))
        assert said == dict.fromkeys(["computed", "copied", "promised"], "may_break"), when
