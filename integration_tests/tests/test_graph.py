"""The public relations and the report, on the islands of harness/shapes.py."""

import json
import re
from collections import deque

import jsonschema
import pytest
from markdown_it import MarkdownIt

from harness.host import verdicts
from harness.shapes import AWKWARD, AWKWARD_COLUMN, CHAIN, shapes
from harness.warehouse import BUILD_TIMES, PUBLIC, REPORT_SCHEMA


@pytest.fixture(scope="module")
def artifacts(tmp_path_factory):
    return shapes().saved(tmp_path_factory.mktemp("shapes"))


@pytest.fixture(scope="module")
def graph(new_warehouse, artifacts):
    warehouse = new_warehouse()
    warehouse.loaded = warehouse.run("refresh", artifacts)
    return warehouse


@pytest.fixture(scope="module")
def public(graph):
    return graph.public(without=BUILD_TIMES)


def affected(public, column, verdict="on_drop"):
    rows = (row for row in public["lineage_column_impact"] if row["root_node_id"] == f"db.s.{column}")
    return {row["name"]: row[verdict] for row in rows if row[verdict]}


def hops_from(public, root, relation="lineage_impact"):
    return {row["name"]: row["hops"] for row in public[relation] if row["root_node_id"] == f"db.s.{root}"}


def test_a_diamond_gives_one_row_with_the_fewest_hops(public):
    assert hops_from(public, "d_src") == {
        "d_left": 1, "d_right": 1, "d_long": 2, "d_join": 2, "d_count": 3, "d_after": 4, "d_board": 4,
    }  # fmt: skip
    assert hops_from(public, "d_src.v", "lineage_column_lineage") == {
        "d_left.l": 1, "d_right.r": 1, "d_long.r": 2, "d_join.total": 2,
    }  # fmt: skip


def test_a_cycle_ends_and_no_node_is_below_itself(public):
    assert hops_from(public, "c_a") == {"c_b": 1, "c_c": 2, "c_out": 3, "c_self": 4}
    assert hops_from(public, "c_c") == {"c_a": 1, "c_b": 2, "c_out": 1, "c_self": 2}
    assert hops_from(public, "c_self") == {}
    assert hops_from(public, "c_self.x", "lineage_column_lineage") == {"c_self.seen": 1}


def test_a_deep_chain_is_followed_to_its_end(public, graph):
    assert hops_from(public, "n0") == {f"n{step}": step for step in range(1, CHAIN + 1)}
    last = graph.impact("n0.x", "--change", "logic")["impacts"][-1]
    assert last["route"] == [f"db.s.n{step}.x" for step in range(CHAIN + 1)]


@pytest.mark.parametrize(
    "question",
    [
        "d_src",
        "d_src.v --change logic",
        "d_join.total --direction upstream",
        "c_out --direction upstream",
        "r_total d_join.total d_board --direction upstream",
        "n45.x --change logic",
        "u_one.a",
        "u_one --change add",
        "e_src.b",
        "x_src.a",
        "r_src.a r_keyed --fail-on blocked:low --accept r_fixed --change rename",
    ],
)
def test_the_last_moment_of_history_answers_as_the_stored_graph_does(graph, question):
    """The past is walked from the question alone, and the present is stored for every question."""
    now, then = (
        json.loads(graph.lineage("impact", *question.split(), "--format", "json", *moment).out)
        for moment in ([], ["--as-of", "2026-01-01"])
    )
    assert now["impacts"]
    for part in ("impacts", "causes", "notify", "ownership_gaps", "blind_spots"):
        assert then[part] == now[part]


@pytest.mark.parametrize(
    ("relation", "edge_type"), [("lineage_impact", "depends_on"), ("lineage_column_lineage", "value")]
)
def test_closures_equal_a_breadth_first_search(public, relation, edge_type):
    edges = {(e["from_node_id"], e["to_node_id"]) for e in public["lineage_edges"] if e["edge_type"] == edge_type}
    expected = {}
    for root in {start for start, _ in edges}:
        hops, pending = {root: 0}, deque([root])
        while pending:
            node = pending.popleft()
            for start, end in edges:
                if start == node and end not in hops:
                    hops[end] = expected[root, end] = hops[node] + 1
                    pending.append(end)
    rows = public[relation]
    assert sorted((row["root_node_id"], row["node_id"], row["hops"]) for row in rows) == sorted(
        (*pair, hops) for pair, hops in expected.items()
    )
    for row in rows:
        assert (row["previous_node_id"], row["node_id"]) in edges
        assert expected.get((row["root_node_id"], row["previous_node_id"]), 0) == row["hops"] - 1


DROPS = {
    "stops at the first break, and blocks what is below": ("s_pass.a", {
        "s_filters": "breaks", "s_below": "blocked", "s_hard": "breaks", "s_board": "may_break",
        "s_distinct": "rows_change",
    }),
    "is followed through a star, also to a second route into one model": ("s_src.b", {
        "s_pass": "loses_column", "s_filters": "loses_column", "s_other": "breaks", "s_twice": "breaks",
        "s_last": "blocked", "s_board": "may_break", "s_distinct": "rows_change",
    }),
    "of a column that nothing reads affects nothing": ("s_twice.unused", {}),
    "from one side unbalances a union": ("u_one.a", {
        "u_position": "breaks", "u_name": "values_change", "u_named": "values_change",
    }),
    "from both sides passes a union": ("u_src.a", {
        "u_one": "loses_column", "u_two": "loses_column", "u_position": "loses_column", "u_name": "loses_column",
        "u_named": "breaks",
    }),
    "inside an ephemeral lands on those that inline it": ("e_src.b", {
        "e_inner": "breaks", "e_outer": "breaks", "e_model": "breaks", "e_below": "blocked", "e_idle": "blocked",
    }),
    "may break whatever was not read": ("x_src.b", {
        "x_broken": "may_break", "x_python": "may_break", "x_reader": "may_break", "x_macro": "may_break",
    }),
    "from a Python model breaks its readers": ("x_python.score", {"x_reader": "breaks"}),
    "of a column known only from a reader": ("x_unknown.found", {"x_star": "may_break", "x_names": "breaks"}),
    "breaks contracts, keys and incremental tables": ("r_src.id", {
        "r_contract": "breaks", "r_keyed": "breaks", "r_fixed": "breaks", "r_after": "blocked",
        "r_semantic": "blocked", "r_total": "blocked", "r_b": "blocked", "r_board": "blocked",
    }),
    "breaks the metric that measures it": ("r_keyed.a", {
        "r_semantic": "breaks", "r_total": "breaks", "r_b": "blocked", "r_board": "blocked",
    }),
    "from a model with a contract breaks that model": ("r_contract.a", {"r_contract": "breaks"}),
}  # fmt: skip


@pytest.mark.parametrize(("column", "expected"), DROPS.values(), ids=DROPS)
def test_a_drop(public, column, expected):
    assert affected(public, column) == expected


def test_a_change_of_logic_reaches_values_then_rows(public):
    assert affected(public, "d_left.l", "on_change") == {
        "d_join": "values_change", "d_count": "rows_change", "d_after": "rows_change", "d_board": "rows_change",
    }  # fmt: skip
    assert affected(public, "d_count.n", "on_change") == {"d_board": "may_change"}
    assert affected(public, "r_keyed.a", "on_change") == {
        "r_semantic": "values_change", "r_total": "values_change", "r_board": "may_change",
    }  # fmt: skip


def test_everything_below_a_break_is_blocked_whatever_its_verdict(public):
    blocked = affected(public, "r_src.b", "is_blocked")
    assert affected(public, "r_src.b")["r_after"] == "breaks"
    assert set(blocked) == {"r_after", "r_total", "r_b", "r_board"}


def test_an_incremental_model_may_break_on_its_own_column(graph):
    report = graph.impact("r_fixed.a")
    assert verdicts(report) == {"r_fixed": "may_break"}
    assert "full refresh" in report["blind_spots"][0]["reason"]


def test_a_hard_coded_name_is_a_parsed_edge(public):
    edges = (e for e in public["lineage_edges"] if e["to_node_id"] == "db.s.s_hard" and e["edge_type"] == "depends_on")
    assert {e["from_node_id"]: e["evidence"] for e in edges} == {"db.s.s_pass": "parsed", "db.legacy.lookup": "parsed"}
    evidence = {row["name"]: row["evidence"] for row in public["lineage_impact"] if row["root_name"] == "raw.s_src"}
    assert (evidence["s_other"], evidence["s_hard"]) == ("declared", "parsed")


def test_what_was_not_read_has_a_reason(public, graph):
    gaps = {row["name"]: row["gap"] for row in public["lineage_coverage"] if row["name"].startswith("x_")}
    assert gaps == {"x_broken": "failed", "x_python": "python", "x_macro": "ref_outside_sql", "x_star": "partial"}
    assert "model.shop.x_broken keeps only its table lineage: its SQL does not parse" in graph.loaded.err
    assert hops_from(public, "x_src")["x_broken"] == 1
    spots = {spot["name"] for spot in graph.impact("x_src.b")["blind_spots"]}
    assert spots == {"x_broken", "x_python", "x_macro", None}


def test_one_relation_is_one_node_and_the_package_is_left_out(public):
    nodes = [node for node in public["lineage_nodes"] if node["node_id"] == "db.s.c_c"]
    assert [node["unique_id"] for node in nodes] == ["model.shop.c_c"]
    assert not [node for node in public["lineage_nodes"] if "lineage_nodes" in node["node_id"]]


def test_a_table_is_as_critical_as_what_it_feeds(public):
    levels = {row["name"]: row["criticality"] for row in public["lineage_impact"] if row["root_name"] == "raw.d_src"}
    assert (levels["d_board"], levels["d_left"], levels["d_after"]) == ("critical", "critical", "low")


@pytest.mark.parametrize(("name", "change"), [("s_src.b", "drop"), ("e_src.b", "drop"), ("d_src.v", "logic")])
def test_the_report_agrees_with_the_view(graph, public, name, change):
    report = graph.impact(name, "--change", change)
    assert verdicts(report) == affected(public, name, "on_drop" if change == "drop" else "on_change")
    assert [len(each["route"]) - 1 for each in report["impacts"]] == [each["hops"] for each in report["impacts"]]


def test_dropping_a_table_breaks_its_readers_and_those_that_inline_them(graph):
    assert verdicts(graph.impact("raw.e_src")) == DROPS["inside an ephemeral lands on those that inline it"][1]


def test_depth_lists_less_but_hides_nothing(graph):
    report = graph.impact("d_left", "--depth", "1")
    assert (verdicts(report), report["beyond_depth"]) == ({"d_join": "breaks"}, 3)
    assert [(each["email"], each["assets"]) for each in report["notify"]] == [("sample@example.com", ["d_board"])]


def test_upstream(graph):
    assert {
        each["name"]: each["route_names"] for each in graph.impact("d_join", "--direction", "upstream")["impacts"]
    } == {
        "d_left": ["d_join", "d_left"],
        "d_long": ["d_join", "d_long"],
        "d_right": ["d_join", "d_long", "d_right"],
        "raw.d_src": ["d_join", "d_left", "raw.d_src"],
    }
    assert verdicts(graph.impact("x_reader.total", "--direction", "upstream")) == {
        "x_python.a": "feeds", "x_python.score": "feeds", "raw.x_src.a": "may_feed", "raw.x_src": "may_feed",
    }  # fmt: skip


def test_upstream_of_a_metric_follows_the_column_that_it_measures(graph):
    routes = {
        each["name"]: each["route_names"] for each in graph.impact("r_total", "--direction", "upstream")["impacts"]
    }
    assert routes["raw.r_src.a"] == ["r_total", "r_keyed.a", "raw.r_src.a"]
    assert routes.keys() == {"r_keyed.a", "raw.r_src.a", "r_semantic", "r_keyed", "raw.r_src"}


def test_the_text_has_a_summary_then_what_fails_then_what_stops(graph):
    summary, fails, stops, *_ = graph.run("impact", "d_left.l").out.split("\n\n")
    assert summary == "Dropping d_left.l affects 4 assets. Risk: critical."
    assert fails.startswith("Fails: 1 asset\n  d_join  [breaks]  it needs d_left.l\n")
    assert stops.splitlines()[:3] == [
        "Stops being refreshed: 3 assets",
        "  d_board  [blocked]  it is below d_join, which fails",
        "      exposure | critical | sample | parsed | from d_left.l > d_join > d_count",
    ]


@pytest.mark.parametrize(
    ("name", "node_id"),
    [
        ('"DB".S.`D_Left`.L', "db.s.d_left.l"),
        ("other.twin", "db.two.twin"),
        ("versioned.id", "db.s.versioned_v2.id"),
        ("versioned.v1", "db.s.versioned_v1"),
        ("raw.odd table.full name", 'db.s."Odd Table"."Full Name"'),
        ("model.shop.e_inner.a", "model.shop.e_inner.a"),
    ],
)
def test_names(graph, name, node_id):
    assert graph.impact(name)["changes"][0]["node_id"] == node_id


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("d_joyn", "Nothing in the graph is named d_joyn. Nearest: d_join,"),
        ("d_join.totl", "d_join has no known column totl. Nearest: d_join.total."),
        ("twin.id", "twin is ambiguous. Use one of: db.one.twin, db.two.twin."),
        (AWKWARD, "Nothing in the graph is named " + AWKWARD.replace("\n", " ")),
    ],
    ids=["table", "column", "ambiguous", "awkward"],
)
def test_a_wrong_name_is_an_error(graph, name, message):
    outcome = graph.lineage("impact", name)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
    assert len(outcome.err.splitlines()) == 1


def test_text_stays_text(graph):
    report = graph.impact(f'db.s."Odd Table"."{AWKWARD_COLUMN}"')
    assert verdicts(report) == {"odd_reader": "breaks", "odd_board": "blocked"}
    assert [(each["person"], each["email"]) for each in report["notify"]] == [(AWKWARD, "a@example.com, b@example.com")]
    assert graph.rows("select description from {g}.lineage_raw_resources where name = 'Odd Table'") == [(AWKWARD,)]


WHAT_IFS = {
    "a new type follows copies, and may break a sum": (["d_right.r", "--change", "retype"], {
        "d_long": "type_changes", "d_join": "may_break", "d_count": "may_break", "d_after": "may_break",
        "d_board": "may_break",
    }),
    "a new type may break a union": (["u_one.a", "--change", "retype"], dict.fromkeys(
        ["u_position", "u_name", "u_named"], "may_break"
    )),
    "a new column on one side breaks a union by position": (["u_one.fresh", "--change", "add"], {
        "u_position": "breaks", "u_name": "gains_column",
    }),
    "a new column on both sides passes it": (["raw.u_src", "--change", "add"], dict.fromkeys(
        ["u_one", "u_two", "u_position", "u_name"], "gains_column"
    )),
    "a list of changes gives each asset its strongest": (["d_long.r", "d_count", "--change", "logic"], {
        "d_join": "values_change", "d_count": "rows_change", "d_after": "rows_change", "d_board": "rows_change",
    }),
}  # fmt: skip


@pytest.mark.parametrize(("arguments", "expected"), WHAT_IFS.values(), ids=WHAT_IFS)
def test_a_what_if(graph, arguments, expected):
    report = graph.impact(*arguments)
    assert verdicts(report) == expected
    jsonschema.validate(report, REPORT_SCHEMA)


@pytest.mark.parametrize("change", [["raw.r_src.b", "--change", "retype"], ["raw.r_src", "--change", "add"]])
def test_a_contract_breaks_on_a_new_type_or_column(graph, change):
    assert verdicts(graph.impact(*change))["r_contract"] == "breaks"


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(
    ("options", "hits"),
    [
        (["--fail-on", "breaks"], {"d_join", "d_count", "d_after", "d_board"}),
        (["--fail-on", "breaks:critical"], {"d_join", "d_count", "d_board"}),
        (["--fail-on", "critical", "--accept", "d_board"], {"d_join", "d_count"}),
        (["--fail-on", "breaks", "--accept", "D_JOIN"], set()),
    ],
)
def test_the_gate_goes_by_verdict_and_criticality(graph, options, hits):
    outcome = graph.lineage("impact", "d_left.l", "--format", "json", *options)
    assert set(json.loads(outcome.out)["gate"]["hits"]) == hits
    assert outcome.code == (1 if hits else 2)  # with no hit, the graph is too old to pass


@pytest.mark.engines("duckdb")
def test_text_stays_text_in_markdown_and_mermaid(graph):
    report = graph.run("impact", f'db.s."Odd Table"."{AWKWARD_COLUMN}"', "--format", "markdown").out
    blocks = MarkdownIt("commonmark").enable("table").parse(report)
    inlines = [block.children for block in blocks if block.type == "inline"]
    assert {each.type for line in inlines for each in line} <= {"text", "strong_open", "strong_close", "code_inline"}
    assert AWKWARD.replace("\n", " ") in ["".join(each.content for each in line) for line in inlines]
    (diagram,) = (block.content for block in blocks if block.info == "mermaid")
    label = re.search(r'n0\["(.*)"\]', diagram)[1]
    assert re.fullmatch(r"([\w .-]|#\d+;)+", label)
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == f"raw.Odd Table.{AWKWARD_COLUMN}"


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("form", ["text", "markdown"])
def test_long_names_keep_the_endings_that_tell_them_apart(graph, form):
    endings = re.findall(r"wordy\w*\.\.\.\w*_(one|two)\b", graph.run("impact", "terse", "--format", form).out)
    assert sorted(endings) == ["one", "two"]


def test_the_documented_columns_are_the_real_ones(graph):
    with graph.connect() as engine:
        real = engine.existing_columns()
    assert {name: {c for table, c in real if table == name} for name in PUBLIC} == {
        n: set(c) for n, c in PUBLIC.items()
    }


@pytest.mark.engines("postgres", "snowflake")
def test_every_public_relation_equals_duckdbs(graph, public, artifacts, new_warehouse):
    reference = new_warehouse(like=graph)
    reference.run("refresh", artifacts)
    assert public == reference.public(without=BUILD_TIMES)


@pytest.mark.engines("duckdb")
def test_closures_by_levels_equal_the_recursive_ones(public, artifacts, warehouse, monkeypatch):
    monkeypatch.chdir(warehouse.folder)
    (warehouse.folder / "dbt_project.yml").write_text("vars: {lineage_by_levels: true}")
    warehouse.run("refresh", artifacts)
    assert warehouse.public(without=BUILD_TIMES) == public


@pytest.mark.parametrize("by_levels", [False, True])
@pytest.mark.engines("duckdb")
def test_a_route_past_the_cap_fails_the_build(artifacts, warehouse, monkeypatch, by_levels):
    monkeypatch.chdir(warehouse.folder)
    (warehouse.folder / "dbt_project.yml").write_text(f"vars: {{lineage_max_hops: 5, lineage_by_levels: {by_levels}}}")
    assert "A route is longer than 5 hops" in warehouse.lineage("refresh", artifacts).err
    refusal = "half built" if warehouse.engine == "snowflake" else "No graph has been built"  # DDL commits there
    assert refusal in warehouse.lineage("impact", "n0").err
