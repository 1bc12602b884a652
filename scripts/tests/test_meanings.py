"""Which edits of SQL are a change, and how each is shown. DuckDB confirms each that it can run."""

import json
from collections import defaultdict

import pytest

from support.cases import load
from support.compared import Judge, are_alike, changes, compared, sketch
from support.sketch import Sketch

SUMS = "select k, sum(a) as total from {t} group by 1"
TOP = "select k, total from sums where total > 1"
WHOLE = {"m": f"with sums as ({SUMS}) {TOP}"}
SPLIT = {"sums": SUMS, "m": TOP.replace("sums", "{sums}")}
PAIRS = "with p as (select k, a from {t}), q as (select k, a as z from {u}) select p.a as r from p join q using (k)"

# The SQL, and what is replaced in it.
SILENT = [
    ("select s.x as r from (select struct_pack(x := a, y := b) as s from {t})", "s.x", "s.y"),
    ("select s.x as r from (select struct_pack(x := a, y := b) as s from {t})", "x := a, y := b", "y := a, x := b"),
    ("select s.a as r from (select first(w order by a) as s from {t} w)", "by a", "by a desc"),
    ("select s.* from (select arg_max(w, a) as s from {t} w)", "arg_max", "arg_min"),
    (PAIRS, "p.a as r", "q.z as r"),
    ("select k from {t} except select a from {u}", "select a", "select a + 9"),
    ("select sum(a) over w as r from {t} window w as (partition by k), o as (partition by b)", "over w", "over o"),
    ("select sum(a) over (w order by b) as r from {t} window w as (partition by k), o as ()", "(w ", "(o "),
    ("select x.* from {t} x join (select * from {t}) y on x.a = y.b", "x.*", "y.*"),
    ("select s.upper() as r from (select 'x' || a as s from {t})", "|| a", "|| b"),
    ("select $$one$$ as r", "one", "One"),
    ("select e'one' as r", "one", "One"),
    ("select a = (b is null) as r from (select a > 1 as a, b from {t})", "(b is null)", "b is null"),
    ("select string_agg(a::text, '' order by a) as r from {t}", "by a", "by a desc"),
    ("select distinct on (k) k, a from {t} order by k, a", "by k, a", "by k, a desc"),
    ("select k, a from {t} order by 1, 2 limit 6", "k, a", "a, k"),
    ("select p from (select a, b from {t}) x(p, q)", "a, b", "b, a"),
    ("select count(*) as n from {t} where (k, a) in (select * from (select k, a from {u}))", "k, a from", "a, k from"),
    ("select p from (select unnest([1]) as one) cross join (values (1, 2)) x(p, q)", "(p, q)", "(q, p)"),
    ("with recursive r(i, j) as (select 1, 5 union all select i + 1, j from r where i < 3) from r", "1, j", "1, i"),
    ("select * from (select k, a, b from {t}) pivot (sum(a) for k in (1, 2))", "k, a, b", "k, a, c as b"),
    ("select max(columns('a|b')) from (select a, b from {t})", "a, b from", "a, b + 1 as b from"),
    ("select to_json(x) as r from (select a, b from {t}) x", "a, b", "b, a"),
]
# A step moves across a join or a filter.
SILENT_PAIRS = [
    (
        "select coalesce(y.x, 7) as r from {t} left join {v} y on a = x + 9",
        "select y.z as r from {t} left join (select x, coalesce(x, 7) as z from {v}) y on a = x + 9",
    ),
    (
        "select n from (select a, count(*) over () as n from {t}) where a > 1",
        "select count(*) over () as n from {t} where a > 1",
    ),
]
HARMLESS = [
    (WHOLE, SPLIT),
    (SPLIT, WHOLE),
    ({"sums": SUMS} | WHOLE, SPLIT),  # a model that was there already
    (SPLIT, {"sums": SUMS} | WHOLE),
    (SPLIT | {"sums": (SUMS, {"materialized": "ephemeral"})}, SPLIT),
    (WHOLE | {"other": WHOLE["m"]}, SPLIT | {"other": SPLIT["m"]}),
    (
        {"m": "select x.a + 1 as r from {t} x join {u} y on x.k = y.k where y.d > 0 and 'it''s' <> 'so'"},
        {
            "plus": "select k, a + 1 as r from {t}",
            "m": "select r from {plus} x join {u} y on y.k = x.k where 'so' <> 'it''s' and 0 < y.d",
        },
    ),
    ({"m": "select k, a from {t} group by k, a"}, {"m": "select k, a from {t} group by 2, 1"}),
]
# The SQL, what is replaced in it, and the one change: its name, detail, old value and new value.
SHOWN = [
    ("select c from {t} left join {v} on a = x", "left", "inner", ("m", "its join to v", "left join", "inner join")),
    ("select c from {t} join {v} on a = x", "a = x", "a < x", ("m", "its join to v", "a = x", "a < x")),
    ("select c from {t}", "{t}", "{t} left join {v} on a = x", ("m", "its join to v", None, "left join")),
    (WHOLE["m"].replace("total >", "k >"), "sum(", "max(", ("m.total", "its expression", "sum(a)", "max(a)")),
    ("select coalesce(a * 2, 0) + b as r from {t}", "2", "3", ("m.r", "its expression", "a * 2", "a * 3")),
    ("select a as r from {t}", "a as", "b as", ("m.r", "the column that it copies", "a", "b")),
    ("select a from {t} where b > 0", "> 0", "> 0 and k = 1", ("m", "its filter", None, "k = 1")),
    ("select a from {t} where b > 0", " where b > 0", "", ("m", "its filter", "b > 0", None)),
    (
        "select a from {t} union select x from {v}",
        "union",
        "union all",
        ("m", "its set operation", "union", "union all"),
    ),
    ("select k from {t} group by 1", "by 1", "by 1, b", ("m", "its grouping", "group by k", "group by k, b")),
    ("select a from {t}", "select", "select distinct", ("m", "its distinct", None, "distinct a")),
    ("select a from {t}", "{t}", "{u}", ("m", "its input", "t", "u")),
    ("select a + 1 as r from {t}", "as r", "as s", ("m.r", None, "r", "s")),
    ("select a from {t} where 'Old' > 'Kept'", "Old", "New", ("m", "its filter", "'…' > 'Kept'", "'New' > 'Kept'")),
]


@pytest.fixture(scope="module")
def judge():
    return Judge()


def edit(sql, old, new):
    assert old in sql
    return {"m": sql}, {"m": sql.replace(old, new, 1)}


def shown(found):
    return [(name, each.detail, each.old_value, each.new_value) for name, each in found.items()]


@pytest.mark.parametrize(
    ("base", "branch"), [*(edit(*each) for each in SILENT), *(({"m": a}, {"m": b}) for a, b in SILENT_PAIRS)]
)
@pytest.mark.parametrize("catalog", [True, False])
def test_other_data_is_a_change(judge, base, branch, catalog):
    assert not are_alike(judge.data(base), judge.data(branch))
    assert changes(base, branch, catalog=catalog)


@pytest.mark.parametrize(("base", "branch"), HARMLESS)
@pytest.mark.parametrize("catalog", [True, False])
def test_a_refactor_is_no_change(judge, base, branch, catalog):
    assert are_alike(judge.data(base), judge.data(branch))
    assert changes(base, branch, catalog=catalog) == {}


@pytest.mark.parametrize(("sql", "old", "new", "expected"), SHOWN)
def test_an_edit_is_shown_as_old_and_new(sql, old, new, expected):
    assert shown(changes(*edit(sql, old, new))) == [expected]


def test_a_refactor_beside_an_edit_shows_only_the_edit():
    base = {"m": f"with sums as ({SUMS}) select k, total from sums where k > 0 and k < 9"}
    branch = {"sums": SUMS.replace("sum(", "max("), "m": "select k, total from {sums} where 9 > k and k > 0"}
    assert shown(changes(base, branch)) == [("m.total", "its expression", "sum(a)", "max(a)")]


@pytest.mark.parametrize(
    "config",
    [{"materialized": "incremental"}, {"materialized": "custom"}, {"post-hook": [{"sql": "delete from sums"}]}],
)
def test_a_model_that_is_more_than_its_query_is_no_cte(config):
    split = SPLIT | {"sums": (SUMS, config)}
    assert ("m" in changes(WHOLE, split), "m" in changes(split, WHOLE)) == (True, True)


def test_a_long_expression_is_cut_around_the_edit():
    sql = f"select greatest({', '.join(f'a + {n}' for n in range(99))}) as r from {{t}}"
    (change,) = changes(*edit(sql, "a + 50, ", "")).values()
    assert ("a + 49, a + 50" in change.old_value, "a + 49, a + 51" in change.new_value) == (True, True)
    assert max(len(change.old_value), len(change.new_value)) <= 160


@pytest.mark.parametrize(("literal", "hidden"), [("'hunter2'", "'…'"), ("4242", "…")])
def test_a_literal_from_the_environment_is_not_shown(literal, hidden):
    branch = sketch({"m": f"select a from {{t}} where coalesce(b, 7) = {literal}"})
    branch.node("m")["raw_code"] = "select a from t where coalesce(b, 7) = {{ env_var('KEY') }}"
    (change,) = compared(sketch({"m": "select a from {t}"}), branch).changes
    assert change.new_value == f"coalesce(b, 7) = {hidden}"


def test_the_order_of_an_ephemeral_reaches_its_readers(judge):
    def edition(order):
        return {"e": (f"select a from {{t}} order by {order}", {"materialized": "ephemeral"}), "m": "from {e} limit 1"}

    assert not are_alike(judge.data(edition("a")), judge.data(edition("a desc")))
    assert list(changes(edition("a"), edition("a desc"))) == ["e"]


@pytest.mark.parametrize("item", ["struct_pack(NAME)", "upper(alias(NAME))", "to_json(s)"])
def test_following_a_rename_is_a_change_where_the_name_is_part_of_the_value(judge, item):
    base, branch = (
        {"s": f"select k, a as {name} from {{t}}", "m": f"select {item.replace('NAME', name)} as r from {{s}} s"}
        for name in ("y", "z")
    )
    assert not are_alike(judge.data(base), judge.data(branch))
    assert changes(base, branch)["m.r"].change == "logic"


@pytest.mark.parametrize(
    ("adapter", "item"),
    [
        ("bigquery", "array(select as struct NAME from {s})"),
        ("postgres", "(select xmlagg(xmlforest(NAME)) from {s})"),
        ("sqlserver", "(select NAME from {s} for json path)"),
    ],
)
def test_other_engines_put_names_into_values_too(adapter, item):
    base, branch = (
        {"s": f"select a as {name} from {{t}}", "m": f"select {item.replace('NAME', name)} as r"} for name in ("y", "z")
    )
    assert changes(base, branch, adapter)["m.r"].change == "logic"


@pytest.mark.parametrize("items", ["*", "k"])
def test_a_union_by_position_ignores_a_rename_in_its_second_branch(items):
    union = "select k, a from {u} union all select * from {between}"
    below = {"between": "select * from {late}", "m": f"select {items} from ({union})"}
    base, branch = (sketch({"late": f"select k, {item} from {{t}}"} | below) for item in ("a", "a as z"))
    proposal = compared(base, branch)
    assert [(each.name, each.change) for each in proposal.changes if not each.is_hidden] == [("late.a", "rename")]
    assert ("db.s.m" in proposal.edited, [each.name for each in proposal.found]) == (True, ["between"])


@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("x.k = y.k(+)", "y.k(+) = x.k", False),
        ("x.k = y.k(+)", "x.k(+) = y.k", True),
        ("x.k = y.k(+)", "y.k = x.k", True),
    ],
)
def test_snowflake_s_outer_join_mark_stays_with_its_column(old, new, is_change):
    found = changes(*edit(f"select x.a from {{t}} x, {{u}} y where {old}", old, new), adapter="snowflake")
    assert bool(found) == is_change


@pytest.mark.parametrize(
    ("condition", "expected"), [("0 < b and 1 < a", []), ("b > 0 and 1 > a", [("a > 1", "1 > a")])]
)
def test_a_compiled_incremental_branch_is_compared_too(condition, expected):
    def edition(where):
        p = sketch({"m": (f"select a from {{t}} where {where}", {"materialized": "incremental"})})
        p.node("m")["raw_code"] = f"select a from t {{% if is_incremental() %}} where {where} {{% endif %}}"
        return p

    found = compared(edition("a > 1 and b > 0"), edition(condition)).changes
    assert [(each.old_value, each.new_value) for each in found] == expected


@pytest.mark.parametrize(("own_edit", "file"), [("", "macros/rate.sql"), (" -- why", None)])
def test_a_change_through_a_macro_names_its_file(own_edit, file):
    def edition(rate, comment):
        p = sketch({"m": "select a as r from {t}"})
        p.node("m")["compiled_code"] = p.node("m")["compiled_code"].replace("a as", f"a * {rate} as")
        p.node("m")["raw_code"] = "select a * {{ rate() }} as r from t" + comment
        macro = {"name": "rate", "package_name": "shop", "original_file_path": "macros/rate.sql"}
        p.manifest["macros"] = {"macro.shop.rate": macro | {"macro_sql": f"{{% macro rate() %}}{rate}{{% endmacro %}}"}}
        return p

    found = compared(edition(2, ""), edition(3, own_edit)).changes
    assert [(each.old_value, each.new_value, each.edited_file) for each in found] == [("a * 2", "a * 3", file)]


@pytest.mark.parametrize(
    ("old", "new", "reader"),
    [
        ("k, a", "k, a as z", "select * from {near} join {u} using (k)"),
        ("k", "k, b as a", "select a from (select * from {near} join {u} using (k))"),
        ("k, a", "k", "select d from {near} natural join {u}"),
        ("k, a", "a, k", "select k, a from {u} except select * from {near}"),
    ],
)
def test_an_unedited_reader_may_get_other_values_under_the_same_name(judge, old, new, reader):
    base, branch = ({"near": f"select {items} from {{t}}", "m": reader} for items in (old, new))
    assert not are_alike(judge.data(base), judge.data(branch))
    assert changes(base, branch).keys() & {"m", "m.a"}


CLICKHOUSE = """with a * 2 as w select k + 1 as r, b as k, w as s, e, (a, b) as p, p.1 as f
    from {t} final array join range(a) as e prewhere c > 0 where a in {u} limit 1 by a"""
SQL_SERVER = "select top 5 a, z from {t} cross apply (select top 1 x as z from {v} where x = a order by y) o order by b"
SEMANTIC_VIEW = """tables (t as {t} primary key (k), u as {u}) relationships (t (k) references u (k))
    facts (t.f as a + 1) dimensions (t.z as b comment = 'x') metrics (t.total as sum(f))"""


@pytest.mark.parametrize(
    ("adapter", "sql", "old", "new", "expected"),
    [
        ("clickhouse", CLICKHOUSE, "a * 2", "a * 3", {"m.s"}),
        ("clickhouse", CLICKHOUSE, "b as k", "a as k", {"m.k", "m.r"}),
        ("clickhouse", CLICKHOUSE, "p.1", "p.2", {"m.f"}),
        ("clickhouse", CLICKHOUSE, "range(a)", "range(b)", {"m", "m.e"}),
        ("clickhouse", CLICKHOUSE, " final", "", {"m"}),
        ("clickhouse", CLICKHOUSE, "array join", "left array join", {"m"}),
        ("clickhouse", CLICKHOUSE, "c > 0", "c > 1", {"m"}),
        ("clickhouse", CLICKHOUSE, "{u}", "{v}", {"m"}),
        ("clickhouse", CLICKHOUSE, "by a", "by b", {"m"}),
        ("sqlserver", SQL_SERVER, "top 5", "top 5 percent", {"m"}),
        ("sqlserver", SQL_SERVER, "cross", "outer", {"m"}),
        ("sqlserver", SQL_SERVER, "by y", "by y desc", {"m"}),
        ("snowflake", SEMANTIC_VIEW, "a + 1", "a + 2", {"m.f", "m.total"}),
        ("snowflake", SEMANTIC_VIEW, "total as", "total non additive by (z) as", {"m.total"}),
        ("snowflake", SEMANTIC_VIEW, "key (k)", "key (a)", {"m"}),
        ("snowflake", SEMANTIC_VIEW, "u (k)", "u (a)", {"m"}),
        ("snowflake", SEMANTIC_VIEW, "'x'", "'y'", set()),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_an_edit_of_an_engine_s_own_syntax_changes_what_it_computes(adapter, sql, old, new, expected):
    assert changes(*edit(sql, old, new), adapter=adapter).keys() == expected


# A semantic view's definition cannot stand in parentheses.
OTHER_CASES = [case for case in load("structs.yml") + load("dialects.yml") if "dimensions (" not in case["sql"].lower()]


def test_no_query_of_the_corpus_differs_from_itself_and_each_shows_a_new_filter():
    """Every dialect's odd syntax. One project per dialect and set of tables keeps this quick."""
    groups = defaultdict(dict)
    for number, case in enumerate(load("column_lineage.yml") + load("column_lineage_more.yml") + OTHER_CASES):
        if case.get("status") != "failed":
            groups[case["dialect"], json.dumps(case["tables"])][f"m{number}"] = case["sql"].strip().rstrip(";")
    for (dialect, tables), queries in groups.items():

        def edition(form, dialect=dialect, tables=tables, queries=queries):
            p = Sketch(adapter=dialect)
            parents = [
                p.source(f"s{i}", name.split("."), own) for i, (name, own) in enumerate(json.loads(tables).items())
            ]
            for name, sql in queries.items():
                p.model(("db", "sch", name), form.replace("SQL", sql), parents)
            return p

        assert compared(edition("SQL"), edition("SQL\n-- why")).changes == [], queries
        found = compared(edition("SQL"), edition("select * from (SQL\n) as edited where 1 = 2")).changes
        assert {each.name for each in found if each.change == "rows"} == queries.keys(), queries
