"""`lineage explain` and lineage_steps, on one project that was loaded twice."""

import json
from datetime import timedelta

import pytest

from lineage_graph import BadRequestError, Graph, UnknownNameError
from lineage_graph.answers.explain import facts
from lineage_graph.times import utc_now
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
BRANCHES = 12


def shop(days_ago, rate):
    p = Sketch(generated_at=f"{utc_now() - timedelta(days=days_ago):%Y-%m-%dT%H:%M:%SZ}")
    p.table("orders", "id price qty status")
    p.table("refunds", "id amount")
    p.select("stg", "select id, price, qty from {orders} where status != 'void'")
    p.select("hop", "select * from {stg}", materialized="ephemeral")
    p.select("hop2", "select id, price as cost, qty from {hop}")
    p.select(
        "fct",
        f"""with lines as (select id, cost * qty * {rate} as total from {{hop2}}),
        sums as (select id, sum(total) as gross from lines group by id)
        select sums.id, gross - coalesce(r.amount, 0) as net from sums left join {{refunds}} r on sums.id = r.id""",
    )
    p.select("mart", "select id, net from {fct}")
    p.select("tally", "select count(*) as n from {hop2} where qty > 1")
    p.select("elsewhere", f"select amount * {rate} as other from {{refunds}}")
    p.select("both_sides", "select a.net + b.net as twice from {mart} a join {fct} b on a.id = b.id")
    p.select("py", "def model(dbt, session): ...", catalog="net score", refs=["fct"])["language"] = "python"
    p.select("scored", "select net * score as worth from {py}")
    p.select("broken", "select (id from {fct}", catalog="id")
    p.select("looped", "select id + 1 as id from db.s.looping")
    p.select("looping", "select id from {looped}")
    p.select("odd", "select 'a\x1b[31m' || id as v from {stg}")
    for number in range(BRANCHES):
        p.select(f"part{number}", f"select price + {number} as v from {{stg}}")
    p.select("wide", " union all ".join(f"select v from {{part{number}}}" for number in range(BRANCHES)))
    p.dashboard("board", "mart")["meta"] = {"columns": ["net"]}
    p.dashboard("vague", "mart")
    measures = [{"name": "net_sum", "agg": "sum", "expr": "net"}, {"name": "each", "agg": "sum", "expr": "1"}]
    p.resource("semantic_models", "semantic_model", "sales", ["mart"], measures=measures, dimensions=[{"name": "id"}])
    early = {"where_filters": [{"where_sql_template": "{{ Dimension('id') }} < 9"}]}
    p.resource("metrics", "metric", "revenue", ["sales"], type_params={"measure": {"name": "net_sum"}}, filter=early)
    p.resource("metrics", "metric", "volume", ["sales"], type_params={"measure": {"name": "each"}})
    ratio = {"numerator": {"name": "revenue"}, "denominator": {"name": "volume"}}
    p.resource("metrics", "metric", "mean", ["revenue", "volume"], type_params=ratio)
    p.dashboard("kpis", "mean", "tally")["meta"] = {"columns": ["tally.n"]}
    p.dashboard("mixed", "revenue", "elsewhere")
    table = p.ids["fct"]  # a semantic model is usually named after its model
    p.resource(
        "semantic_models", "semantic_model", "fct", ["mart"], measures=[{"name": "top", "agg": "max", "expr": "net"}]
    )
    p.ids["fct"] = table
    return p


def opened(warehouse):
    return Graph.open(profiles_dir=warehouse.folder, profile="retail")


@pytest.fixture(scope="module")
def built(new_warehouse, tmp_path_factory):
    warehouse, folder = new_warehouse(), tmp_path_factory.mktemp("shop")
    warehouse.run("refresh", shop(9, 2).saved(folder / "old"), shop(3, 5).saved(folder / "new"), "--jobs", 1)
    return warehouse


@pytest.fixture(scope="module")
def graph(built):
    with opened(built) as graph:
        yield graph


def names(entries):
    return [each["name"] for each in entries]


def entry(entries, name):
    (found,) = (each for each in entries if each["name"] == name)
    return found


def expressions(found):
    return [each["expression"].lower() for each in found["steps"]]


def gaps(answer):
    return {each["name"]: each["gap"] for each in answer["blind_spots"] if each["name"]}


def test_the_relation_has_the_steps_of_the_current_code(built):
    listed = "select step_number, step_type, cte_name, step_name, lower(expression), asset_id from {g}.lineage_steps"
    assert built.rows(f"{listed} where node_id = 'db.s.fct.net' order by step_number") == [
        (1, "expression", None, "net", "gross - coalesce(r.amount, 0)", "db.s.fct"),
        (2, "aggregate", "sums", "gross", "sum(total)", "db.s.fct"),
        (3, "expression", "lines", "total", "cost * qty * 5", "db.s.fct"),
    ]
    assert built.rows(f"{listed} where node_id not in (select node_id from {{g}}.lineage_nodes)") == []


def test_a_column_is_followed_through_ctes_and_copies_to_its_sources(graph):
    answer = graph.explain("mart.net")
    assert (answer["copy_of"], answer["formula"]) == ("fct.net", "gross - coalesce(r.amount, 0)")
    assert sorted(names(answer["sources"])) == ["raw.orders.price", "raw.orders.qty", "raw.refunds.amount"]
    assert names(answer["trail"]) == ["mart.net", "fct.net", "hop2.cost", "hop2.qty"]
    assert entry(answer["trail"], "fct.net")["steps"][1]["over"] == "lines, GROUP BY id"
    assert names(answer["rows"]) == ["fct", "stg"]
    assert expressions(entry(answer["rows"], "stg")) == ["from orders", "where status <> 'void'"]
    lines = answer.to_text().splitlines()
    assert lines[:2] == ["mart.net is a copy of fct.net", "fct.net = gross - coalesce(r.amount, 0)"]
    assert "  hop2.cost: copied through hop.price, stg.price from raw.orders.price" in lines
    assert "    in lines: total = cost * qty * 5" in lines
    assert gaps(answer).keys() <= {"shop"}


def test_a_step_that_two_routes_share_is_shown_once(graph):
    assert graph.explain("both_sides.twice").to_text().count("gross = sum(total)") == 1


def test_a_count_explains_its_rows_back_to_the_source(graph):
    answer = graph.explain("tally.n")
    assert (answer["sources"], names(answer["row_sources"])) == ([], ["raw.orders"])
    assert expressions(entry(answer["rows"], "stg"))[1] == "where status <> 'void'"
    assert "counts the rows of hop2 with 1 filter" in answer.to_text()
    assert "hop2: every row passed on through hop from stg" in answer.to_text()


def test_a_table_is_explained_by_its_rows(graph):
    answer = graph.explain("mart")
    assert (answer["trail"], names(answer["rows"])) == ([], ["mart", "fct", "hop2", "hop", "stg"])
    assert sorted(names(answer["row_sources"])) == ["raw.orders", "raw.refunds"]


def test_a_metric_shows_its_definition_and_follows_its_columns_and_its_count(graph):
    answer = graph.explain("mean")
    assert answer["formula"] == "revenue / volume"
    assert "revenue: only where {{ Dimension('id') }} < 9" in answer.to_text()
    assert "fct.net" in names(answer["trail"])
    assert "raw.orders" in names(answer["row_sources"])
    assert graph.explain("sales.net_sum")["formula"] == "sum(net)"


def test_a_dashboard_and_its_field(graph):
    assert graph.explain("board")["trail"][0]["inputs"] == ["mart.net"]
    assert graph.explain("board.NET")["copy_of"] == "fct.net"
    assert graph.explain("vague.net")["trail"][0]["guessed"] == ["mart.net"]
    assert gaps(graph.explain("vague"))["vague"] == "unknown_columns"
    with pytest.raises(UnknownNameError, match=r"board has no known field nett\. Nearest: board\.net"):
        graph.explain("board.nett")


def test_a_dashboard_is_explained_through_its_metrics(graph):
    answer = graph.explain("kpis")
    assert {"mean", "tally.n", "fct.net"} <= set(names(answer["trail"]))
    assert "kpis" not in gaps(answer)
    assert graph.explain("kpis.mean")["formula"] == "revenue / volume"
    answer = graph.explain("mixed")
    assert "revenue" in names(answer["trail"])
    assert names(answer["row_sources"]) == ["raw.refunds"]
    assert gaps(answer)["mixed"] == "unknown_columns"


def test_a_measure_is_found_where_its_semantic_model_has_the_name_of_a_model(graph):
    assert graph.explain("fct.top")["formula"] == "max(net)"


def test_it_says_where_it_guesses_and_where_it_stops(graph):
    answer = graph.explain("scored.worth")
    assert entry(answer["trail"], "py.net")["guessed"] == ["fct.net"]
    assert entry(answer["sources"], "py.score")["stops"] == "it is a Python model"
    assert "The trail stops short of a source at py.score." in answer.to_text()
    assert "The trail is a guess above py.net." in answer.to_text()
    assert (gaps(answer)["py"], gaps(graph.explain("broken.id"))["broken"]) == ("python", "failed")
    assert graph.explain("raw.orders.qty")["sources"] == [{"name": "raw.orders.qty", "type": "source"}]


def test_a_cycle_ends_and_is_named(graph):
    answer = graph.explain("looping.id")
    assert names(answer["trail"]) == ["looping.id", "looped.id"]
    assert gaps(answer)["looping.id"] == "cycle"


def test_changes_are_those_on_the_trail_and_after_the_first_load(graph):
    assert {(each["name"], each["change"]) for each in graph.explain("mart.net")["changes"]} == {
        ("fct.net", "redefined"),
        ("fct", "redefined"),
    }
    (_, column) = sorted(graph.explain("elsewhere.other")["changes"], key=lambda each: each["name"])
    assert (column["old"], column["new"]) == ("amount * 2", "amount * 5")
    assert graph.explain("mart.net", since="2d")["changes"] == graph.explain("stg.price")["changes"] == []


def test_depth_says_where_the_trail_goes_on(graph):
    answer = graph.explain("mart.net", depth=1)
    assert (names(answer["trail"]), answer["beyond"]) == (["mart.net", "fct.net"], ["hop2.cost", "hop2.qty"])
    assert answer["sources"] == graph.explain("mart.net")["sources"]


def test_a_wide_fan_is_cut_in_text_unless_all_is_asked_for(graph):
    short, full = (graph.explain("wide.v", full=is_full) for is_full in (False, True))
    assert short.to_dict()["trail"] == full.to_dict()["trail"]
    assert (short.to_text().count("v = price +"), full.to_text().count("v = price +")) == (2, BRANCHES)
    assert (f"and {BRANCHES - 2} more columns" in short.to_text(), "--full" in full.to_text()) == (True, False)


def test_the_command_prints_json_and_no_control_character(built, graph):
    assert json.loads(built.run("explain", "odd.v", "--format", "json").out)["trail"] == graph.explain("odd.v")["trail"]
    assert "\x1b" not in graph.explain("odd.v").to_text()


@pytest.mark.parametrize(
    ("name", "options", "error", "words"),
    [
        ("mart.nett", {}, UnknownNameError, "Nearest: mart.net"),
        ("nowhere.net", {}, UnknownNameError, "Nothing in the graph"),
        (" ", {}, BadRequestError, "Give the name"),
        ("mart", {"depth": 0}, BadRequestError, "depth"),
        ("mart", {"since": "soon"}, BadRequestError, "since"),
    ],
)
def test_bad_input_is_refused(graph, name, options, error, words):
    with pytest.raises(error, match=words):
        graph.explain(name, **options)


def test_a_graph_too_large_to_keep_gives_the_same_answers(built, graph, monkeypatch):
    asked = ["mart.net", "tally.n", "mart", "mean", "vague.net", "scored.worth"]
    expected = [graph.explain(name, since="2020-01-01").to_dict() for name in asked]
    monkeypatch.setattr(facts, "MOST_NODES_KEPT", 0)
    with opened(built) as large:
        assert [large.explain(name, since="2020-01-01").to_dict() for name in asked] == expected


@pytest.mark.engines("duckdb")
def test_an_analysis_stored_without_steps_has_only_its_last_one_and_says_so(warehouse, tmp_path):
    warehouse.run("load", shop(1, 2).saved(tmp_path), "--jobs", 1)
    warehouse.execute("delete from {g}.lineage_raw_steps")
    warehouse.run("refresh")
    with opened(warehouse) as graph:
        answer, count = graph.explain("fct.net"), graph.explain("tally.n")
    assert (answer["formula"], answer["copy_of"]) == ("gross - coalesce(r.amount, 0)", None)
    assert "an earlier release" in answer["trail"][0]["note"]
    assert expressions(entry(answer["rows"], "stg")) == ["filter, by raw.orders.status"]
    assert (count["formula"], gaps(count)["tally"]) == ("count(*)", "no_steps")


@pytest.mark.engines("duckdb")
def test_without_sql_or_columns_it_answers_with_tables_and_says_so(warehouse, tmp_path):
    project = shop(1, 2)
    project.uncompile()
    warehouse.run("refresh", project.saved(tmp_path, catalog=False), "--jobs", 1)
    with opened(warehouse) as graph:
        answer = graph.explain("fct.net")
    assert (answer["formula"], answer["blind_spots"][0]["gap"]) == (None, "unknown_column")
    assert sorted(names(answer["row_sources"])) == ["raw.orders", "raw.refunds"]
    assert "no compiled SQL" in entry(answer["rows"], "fct")["note"]
