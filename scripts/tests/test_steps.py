"""The steps that an analysis gives, for each column and for the rows."""

import random
import re

import duckdb
import pytest

from lineage_graph.feeds.dbt.project import read_project
from lineage_graph.feeds.dbt.project_analysis import analyse_project
from lineage_graph.loading.literals import Literals
from lineage_graph.names import naming_for
from lineage_graph.records import ColumnLineage, Snapshot
from lineage_graph.sql import limits
from lineage_graph.sql.script.assets import script_assets
from lineage_graph.sql.script.catalog import Catalog
from lineage_graph.sql.script.statement_steps import combined
from lineage_graph.sql.script.steps import Script
from lineage_graph.sql.script.tables import Tables
from lineage_graph.sql.steps.stored import StepInputs
from support import cases
from support.analysed import Analysed, InProcess
from support.sketch import Sketch

CASE_FILES = ("column_lineage.yml", "column_lineage_more.yml", "dialects.yml", "structs.yml")
CASES = [case for name in CASE_FILES for case in cases.load(name)]


def project():
    sketch = Sketch()
    sketch.table("t", "id a b")
    sketch.table("u", "id c")
    return sketch


def steps_of(sql, **config):
    sketch = project()
    sketch.select("m", sql, **config)
    return Analysed(sketch)["m"].steps


def said(steps, column=None):
    """Each step on a line, in lower case."""
    lines = []
    for step in (each for each in steps if each.column_name == column):
        place = f"{step.cte_name}/" * bool(step.cte_name) + f"{step.step_name} = " * bool(step.step_name)
        lines.append(f"{step.step_type}: {place}{step.expression}".lower())
    return lines


def inputs(steps, column, number):
    (found,) = (each for each in steps if (each.column_name, each.step_number) == (column, number))
    return StepInputs.from_json(found.inputs)


def assert_links_hold(steps):
    numbers = {(each.column_name, each.step_number) for each in steps}
    assert len(numbers) == len(steps)
    for step in steps:
        read = StepInputs.from_json(step.inputs)
        assert {(step.column_name, each) for each in read.steps} | {(None, each) for each in read.rows} <= numbers
        assert step.expression


def test_a_column_has_each_expression_through_its_ctes_and_a_copy_has_none():
    steps = steps_of("""
        with base as (select id, a as price, b from {t} where b > 0),
        unused as (select a + 9 as nine from {t} where a = 9),
        lines as (select id, price * b as total from base),
        sums as (select id, sum(total) as gross from lines group by 1),
        final as (select sums.id, gross - coalesce(c, 0) as net, 7 as seven from sums left join {u} using (id))
        select * from final
    """)
    assert said(steps, "net") == [
        "expression: final/net = gross - coalesce(c, 0)",
        "aggregate: sums/gross = sum(total)",
        "expression: lines/total = price * b",
        "rename: base/price = a",
    ]
    assert inputs(steps, "net", 1) == StepInputs([2], ["db.s.u.c"])
    assert (said(steps, "id"), said(steps, "seven")) == ([], ["constant: final/seven = 7"])
    assert said(steps) == [
        "from: final/from sums",
        "join: final/left join u using (id)",
        "from: sums/from lines",
        "group: sums/group by id",
        "from: base/from t",
        "filter: base/where b > 0",
    ]
    assert inputs(steps, "net", 2).rows == [3]
    assert_links_hold(steps)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select * from {t}", ["from: from t"]),
        ("select 1 as one", ["from: one row, from no table"]),
        ("select a from {t} order by a", ["from: from t"]),
        ("select a from {t} order by b desc limit 3", ["from: from t", "limit: order by b desc limit 3"]),
        ("select distinct a from {t}", ["from: from t", "distinct: distinct"]),
        ("select count(*) as n from {t}", ["from: from t", "group: all rows into one"]),
        ("select count(*) over () as n from {t}", ["from: from t"]),
        ("select a, b, max(id) as n from {t} group by all", ["from: from t", "group: group by a, b"]),
        (
            "select a from {t} group by a having max(b) > 1",
            ["from: from t", "group: group by a", "filter: having max(b) > 1"],
        ),
        ("select a from {t} x, {u} y", ["from: from t as x", "join: cross join u as y"]),
        ("select a from {t} anti join {u} on a = c", ["from: from t", "join: anti join u on a = c"]),
        ("select unnest([a, b]) as v from {t}", ["from: from t", "expand: unnest([a, b])"]),
        ("select a from {t} except select c from {u}", ["set operation: t except u"]),
        (
            "select a from (select a, row_number() over (order by b) as rn from {t}) r where rn = 1",
            ["from: from (…) as r", "filter: where rn = 1", "window: r/rn = row_number() over (order by b)"],
        ),
        (
            "with k as (select c from {u} where c > 1) select a from {t} where a in (select c from k)",
            ["from: from t", "filter: where a in (select c from k)", "from: k/from u", "filter: k/where c > 1"],
        ),
    ],
)
def test_the_clauses_that_decide_rows(sql, expected):
    assert said(steps_of(sql)) == expected


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (
            "select a + 1 as v from {t} union all select c from {u} union all select 0",
            ["union: v = union all of 3 branches", "expression: v = a + 1", "constant: 0"],
        ),
        (
            "select a::text as v from {t} union all select a::text as v from {t} where b = 1",
            ["union: v = union all of 2 branches", "expression: v = cast(a as text)"],
        ),
        (
            "select sum(a) over w as v from {t} window w as (partition by b)",
            ["window: v = sum(a) over w window w as (partition by b)"],
        ),
        (
            "with l as (select [a + 1] as xs from {t}) select v from l, unnest(xs) as e(v)",
            ["expand: v = unnest(xs) as e(v)", "expression: l/xs = [a + 1]"],
        ),
        (
            "with l as (select a + 1 as x from {t}) select hash(*columns(*)) as v from l",
            ["expression: v = hash(*columns(*))", "expression: l/x = a + 1"],
        ),
        (
            "with recursive r as (select a as v from {t} union all select v + 1 from r where v < 5) select v from r",
            ["union: r/v = union all of 2 branches", "expression: r/v + 1"],
        ),
    ],
)
def test_the_steps_of_a_value(sql, expected):
    steps = steps_of(sql)
    assert said(steps, "v") == expected
    assert_links_hold(steps)


@pytest.mark.parametrize(
    ("expression", "counts"),
    [("count(*)", True), ("sum(1)", True), ("sum(a) / count(1)", True), ("count(a)", False), ("max(1)", False)],
)
def test_a_count_of_rows_is_marked(expression, counts):
    assert inputs(steps_of(f"select {expression} as v from {{t}}"), "v", 1).counts is counts


def test_duckdbs_own_spellings_of_a_count_of_rows():
    query = "select 'count_star()' as label, {0} as n, {0} filter (where a > 1) as m from {{t}}"
    assert steps_of(query.format("count_star()")) == steps_of(query.format("count(*)"))
    assert inputs(steps_of("select count() over () as v from {t}"), "v", 1).counts


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_steps_reach_every_column_that_a_value_comes_from(case):
    """A subquery's rows and an earlier ORDER BY give edges too, so those are reached through the asset's steps."""
    found = cases.analysed(case["dialect"], case["tables"], case["sql"])
    steps = found["steps"]
    assert_links_hold(steps)
    assert any(each.column_name is None for each in steps) == (found["status"] != "failed")
    for column in found["columns"]:
        edges = [e for e in found["edges"] if e.edge_type == "value" and e.to_node_id.endswith(f".tested.{column}")]
        certain = [each for each in edges if each.evidence == "parsed"]
        if not said(steps, column):
            assert [each.detail for each in certain] in ([], ["copied"], ["merged"]) or len(certain) < len(edges)
            continue
        reached = {n for s in steps if s.column_name in (column, None) for n in StepInputs.from_json(s.inputs).nodes}
        assert [each.from_node_id for each in certain if not {each.from_node_id, each.from_asset_id} & reached] == []


@pytest.mark.parametrize("seed", range(25))
def test_steps_put_back_together_give_the_values_that_the_query_gives(seed):
    chance, names, ctes = random.Random(seed), ["id", "a", "b"], []
    for level in range(chance.randint(1, 6)):
        forms = ["{0}", "{0} + {1}", "{0} * 2 - {1}", "greatest({0}, {1})", "3", "sum({0}) over ()"][: 6 - bool(level)]
        read = [f"i.{name}" for name in names]
        made = {name: chance.choice(forms).format(*chance.choices(read, k=2)) for name in chance.sample("pqrstv", 3)}
        items = ", ".join(f"{text} as {name}" for name, text in made.items())
        ctes.append(f"c{level} as (select {items} from {f'c{level - 1}' if level else '{t}'} as i)")
        names = list(made)
    sql = f"with {', '.join(ctes)} select {names[0]} + {names[1]} as result from c{len(ctes) - 1}"
    steps = {each.step_number: each for each in steps_of(sql) if each.column_name}

    def inlined(number):
        read = {steps[each].step_name: f"({inlined(each)})" for each in inputs(steps.values(), "result", number).steps}
        return re.sub(r"(?:i\.)?\b([a-z]+)\b", lambda word: read.get(word[1], word[1]), steps[number].expression)

    table = "(values (1, 10, 200), (2, 30, 500), (5, 70, 1100)) as t(id, a, b)"
    with duckdb.connect() as engine:
        expected = engine.execute(sql.replace("{t}", f"(select * from {table})")).fetchall()
        assert sorted(engine.execute(f"select {inlined(1)} from {table}").fetchall()) == sorted(expected)


def test_diamonds_are_listed_once_and_long_lists_say_that_they_are_cut(monkeypatch):
    levels = (f"c{n + 1} as (select x + y as x, x - y as y from c{n})" for n in range(60))
    sql = f"with c0 as (select a + 0 as x, b + 0 as y from {{t}}), {', '.join(levels)} select x from c60"
    assert len(said(steps_of(sql), "x")) == 1 + 2 * 60
    monkeypatch.setattr(limits, "MAX_STEPS", 10)
    steps = steps_of(sql)
    assert said(steps, "x")[10:] == ["cut: only its nearest 10 steps are kept"]
    assert_links_hold(steps)


def test_what_dbt_adds_to_an_incremental_model_and_a_snapshot():
    sketch = project()
    model = sketch.select("m", "select id from {t}", materialized="incremental", unique_key="id")
    model["raw_code"] += "{% if is_incremental() %} where a > (select max(a) from {{ this }}) {% endif %}"
    history = sketch.select("h", "select id, a + 1 as seen from {t}", strategy="timestamp", updated_at="seen")
    history["resource_type"] = "snapshot"
    analysed = Analysed(sketch)
    assert said(analysed["m"].steps)[1:] == [
        "incremental: incremental: keeps the rows of earlier runs (unique_key: id)",
        "unknown: a branch on is_incremental() was not compiled, so its steps are missing",
    ]
    assert "strategy: timestamp; updated_at: seen" in said(analysed["h"].steps)[1]
    assert said(analysed["h"].steps, "dbt_valid_from") == [
        "snapshot: dbt_valid_from = written by dbt, from seen",
        "expression: seen = a + 1",
    ]


@pytest.fixture(scope="module")
def metrics():
    sketch = project()
    measures = [{"name": "total", "agg": "sum", "expr": "a * 2"}, {"name": "n", "agg": "sum", "expr": "1"}]
    sketch.resource("semantic_models", "semantic_model", "facts", ["t"], measures=measures, dimensions=[{"name": "b"}])
    north = {"where_filters": [{"where_sql_template": "{{ Dimension('b') }} = 'north'"}]}
    week = {"count": 7, "granularity": "day"}

    def metric(name, kind, parents, given, **others):
        sketch.resource("metrics", "metric", name, parents, type=kind, type_params=given, **others)

    metric("sales", "simple", ["facts"], {"measure": {"name": "total"}}, filter=north)
    metric("orders", "simple", ["facts"], {"measure": {"name": "n", "fill_nulls_with": 0}})
    metric("mean", "ratio", ["sales", "orders"], {"numerator": {"name": "sales"}, "denominator": {"name": "orders"}})
    before = {"name": "sales", "alias": "earlier", "offset_window": week}
    metric("growth", "derived", ["sales"], {"expr": "sales - earlier", "metrics": [{"name": "sales"}, before]})
    metric(
        "weekly", "cumulative", ["facts"], {"measure": {"name": "total"}, "cumulative_type_params": {"window": week}}
    )
    metric("inline", "simple", ["facts"], {"expr": "b", "metric_aggregation_params": {"agg": "max"}})
    return Analysed(sketch)


def test_a_metric_has_the_steps_that_its_yaml_states(metrics):
    sales = [
        "metric: sales = total",
        "aggregate: facts/total = sum(a * 2)",
        "metric filter: sales = {{ dimension('b') }} = 'north'",
    ]
    assert said(metrics["sales"].steps) == sales
    assert inputs(metrics["sales"].steps, None, 2).nodes == ["db.s.t.a"]
    assert said(metrics["orders"].steps)[0] == "metric: orders = n (fill_nulls_with: 0)"
    assert inputs(metrics["orders"].steps, None, 2) == StepInputs(nodes=["db.s.t"], counts=True)
    assert said(metrics["mean"].steps)[0] == "metric: mean = sales / orders"
    assert said(metrics["growth"].steps) == [
        "metric: growth = sales - earlier",
        sales[0],
        "metric: earlier = sales (offset_window: 7 day)",
        *sales[1:],
    ]
    assert said(metrics["weekly"].steps)[0] == "metric: weekly = running total of total (window: 7 day)"
    assert said(metrics["inline"].steps) == ["aggregate: facts/inline = max(b)"]


def test_masking_hides_every_text_but_the_name_of_a_dimension(metrics):
    steps = [*metrics["sales"].steps, *steps_of("select a || 'north' as v from {t} where b != 'north'")]
    snapshot = Snapshot(feed="dbt", nodes=[], lineages=[ColumnLineage("m", "m", "", steps=steps, hash="h")])
    (masked,) = Literals({"lineage_mask_literals": True}).fit_to_store(snapshot, "duckdb").lineages
    texts = [each.expression for each in masked.steps if "'" in each.expression]
    assert texts == ["{{ Dimension('b') }} = '…'", "WHERE b <> '…'", "a || '…'"]


@pytest.mark.parametrize(
    "sql",
    [
        "select * from 'https://u:hunter@files.example.com/a.csv?sig=hunter'",
        "select * from read_csv('https://files.example.com/a.csv?sig=hunter') as f(x)",
        "select x from postgres_scan('host=h password=hunter', 's', 't') as f(x)",
        "select x from s3('https://files.example.com/a.csv', 'id', 'hunter') as f(x)",
        'select a from {t} where a in (select x from "https://files.example.com/a.csv?sig=hunter")',
        "select a from {t} where a in (select x from mysql('h', 'db', 't', 'u', 'hunter'))",
        "select a from {t} where b != 'postgres://u:hunter@h/db' -- hunter",
        "select a from (select a, b as api_key from {t}) where api_key in ('hunter', 'hunter2')",
        "select a from (select a, b as password from {t}) where password = md5('hunter')",
        "select a from {t} union all select x from 'https://files.example.com/a.csv?sig=hunter'",
    ],
)
def test_no_step_holds_a_login(sql):
    steps = steps_of(sql)
    assert steps
    assert "hunter" not in str(steps)


@pytest.mark.parametrize(
    "sql",
    [
        "{{ Dimension('customer__api_key') }} = 'hunter'",
        "password in ('it''s hunter', $$hunter$$)",
        "b != 'postgres://u:hunter@h/db'",
        "b > 0 -- it's hunter",
    ],
)
def test_nor_does_one_that_yaml_states(sql):
    sketch = project()
    sketch.resource("semantic_models", "semantic_model", "facts", ["t"], measures=[{"name": "n", "expr": sql}])
    only = {"where_filters": [{"where_sql_template": sql}]}
    sketch.resource("metrics", "metric", "total", ["facts"], type_params={"measure": {"name": "n"}}, filter=only)
    analysed = Analysed(sketch)
    steps = str([*analysed["facts"].steps, *analysed["total"].steps])
    assert sql[:5] in steps
    assert "hunter" not in steps


@pytest.mark.parametrize("call", ["env_var('REGION')", "var('api_token')"])
def test_a_text_that_may_be_a_secret_is_hidden_and_one_from_the_file_is_not(call):
    sketch = project()
    model = sketch.select("m", "select a from {t} where b = 'hunter' and a != 'open'")
    model["raw_code"] = model["raw_code"].replace("hunter", f"{{{{ {call} }}}}")
    assert said(Analysed(sketch)["m"].steps)[1] == "filter: where b = '…' and a <> 'open'"


class NoTables(Catalog):
    def find(self, node_id):
        return None

    def everything(self):
        return iter(())


def script_steps(text):
    tables = Tables(naming_for("duckdb"), NoTables())
    assets = script_assets({"": [Script("a.sql", text)]}, (("db", "s"),), tables, InProcess())[""]
    steps = combined(next(each for each in assets if each.node_id == "db.s.made").lineage.steps)
    assert_links_hold(steps)
    return steps


def test_each_statement_that_writes_a_table_adds_its_steps():
    steps = script_steps("""
        create table made as select a + 1 as v from t where a > 0;
        insert into made (v) select max(c) from u;
        delete from made where v = 3
    """)
    assert said(steps, "v") == [
        "union: v = several statements write the table",
        "expression: v = a + 1",
        "aggregate: v = max(c)",
    ]
    assert [line for line in said(steps) if "where" in line] == ["filter: where a > 0"]
    assert said(steps)[-1] == "unknown: a.sql, line 4 changes rows in place, and its conditions are not spelled out"
    assert inputs(steps, None, inputs(steps, "v", 3).rows[0]).nodes == ["db.s.u"]


def test_the_steps_of_a_temporary_table_are_said_to_be_missing():
    steps = script_steps(
        "create temp table w as select a * 2 as x from t; create table made as select x + 1 as v from w"
    )
    assert [line.split(":")[0] for line in said(steps, "v")] == ["expression", "unknown"]
    assert [line.split(":")[0] for line in said(steps)] == ["from", "unknown"]


def test_under_a_namespace_the_inputs_have_the_ids_of_the_graph(tmp_path):
    sketch = project()
    sketch.select("e", "select a from {t}", materialized="ephemeral")
    sketch.select("m", "select a + c as v from {e}, {u}")
    results = analyse_project(read_project(sketch.saved(tmp_path), "east"), InProcess())
    steps = results.fresh[results.hashes[sketch.ids["m"]]][1].steps
    assert inputs(steps, "v", 1).nodes == ["model.shop.e.a", "east/db.s.u.c"]
    assert [inputs(steps, None, number).nodes for number in (1, 2)] == [["model.shop.e"], ["east/db.s.u"]]
