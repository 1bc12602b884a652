"""What charts, fields and dashboards need, from the records that any reader gives."""

import random
import re
import sys
import textwrap

import duckdb
import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi import content as records
from lineage_graph.feeds.bi import readers
from lineage_graph.feeds.bi.content import AllColumns, Column, Connection, Dataset, FieldValue, OneOf, Source, Unknown
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.loading.bi_report import report
from lineage_graph.package import PACKAGE_DIR
from lineage_graph.store.macros import package_macros
from support.bi import resolved
from support.bi_records import WAREHOUSE, chart, content, dashboard, field, query, read, sql, table

TABLES = {"db.s.t": "a b c d", "db.s.u": "a e", "db.x.u": "a f", "db.s.open": None}
BOTH = OneOf(((Column("t", "a"), Column("t", "b")), (sql("a + c", "t"),)))
# Each chart, with what it breaks on and what it may break on.
SHAPES = [
    (chart("roles", "t.a", read("filter", "t.b"), read("sort", "t.c"), read("join", "u.a")), "t.a t.b t.c u.a", ""),
    (chart("counts", read("shown", is_aggregate=True), datasets=["t"]), "", ""),
    (chart("star", AllColumns("t")), "", ""),
    (chart("on_star", "star.B"), "t.b", ""),
    (chart("on_query", "narrow.a"), "t.a t.b t.c", ""),
    (chart("on_wide", sql("sum(d)", "wide")), "t.d", ""),
    (chart("nested_sql", queries=['select "C" from card'], inputs={"card": "star"}), "t.c", ""),
    (chart("native_filter", read("filter", "t.b"), queries=["select a from t"], connection=WAREHOUSE), "t.a t.b", ""),
    (chart("subquery", sql("t.a in (select f from x.u) -- why", "t")), "t.a u.f", ""),
    (chart("bare_of_two", sql("e + b", "t", "u")), "t.b u.e", ""),
    (chart("keyword_alias", sql('"order".b', "order")), "t.b", ""),
    (chart("unused_alias", sql("t.d", "t", "narrow")), "t.d", ""),
    (chart("by_fields", FieldValue("outer")), "t.a t.b", ""),
    (chart("branches", BOTH), "t.a", "t.b t.c"),
    (chart("on_branches", "templated.a"), "t.a", "t.b"),
    (chart("on_either", "either.a"), "", "t.a u.a"),
    (chart("ambiguous", queries=["select e from u"], connection=Connection("untold")), "", "u.e"),
    (
        chart("leftover", "t.a", read("shown", "t.b", is_guess=True), read("sort", "t.gone", is_guess=True)),
        "t.a",
        "t.b",
    ),
    (chart("unknown", "t.a", "u.a", Unknown("odd")), "t.a u.a", "t.* u.*"),
    (chart("unknown_of_one", "t.a", Unknown("odd", ("u",))), "t.a", "u.*"),
    (chart("unknown_of_join", datasets=["joined"], gaps=["odd"]), "t.a u.a", "t.* u.*"),
    (chart("vague_field", "u.a", FieldValue("vague")), "u.a", "t.*"),
    (chart("no_field", "t.a", FieldValue("nothing")), "t.a", "t.*"),
    (chart("no_parse", sql("sum(a", "t")), "", "t.*"),
    (chart("no_alias", sql("other.b", "t")), "", "t.*"),
    (chart("no_query", queries=["selec a, extract(day from b) from t ( 'from x'"], connection=WAREHOUSE), "", "t.*"),
    (chart("no_alias_of_open", sql("s.open.x", "open")), "", "open.*"),
    (chart("struct", sql('open."x".y', "open")), "open.x", ""),
    (chart("half_emoji", read("shown", "t.a", name="a\ud83d\0")), "t.a", ""),
    (chart("on_half_emoji", sql("a + 1", "half_emoji")), "t.a", ""),
    (chart("open_star", AllColumns("open")), "", "open.*"),
    (chart("listed_star", "listed.x"), "open.x", ""),
    (chart("listed_union", "stacked.x"), "open.x t.a t.b", "open.*"),
    (chart("past_the_list", "listed.z"), "", "open.* open.x open.y"),
    (chart("mysql", queries=["select `a` from t"], connection=Connection("app", "mysql", "db")), "t.a", ""),
]


@pytest.fixture(scope="module")
def found():
    items = [
        *map(table, ("t", "u", "open")),
        table("order", "t"),
        Dataset(key="either", name="either", connection=WAREHOUSE, tables=[(("t", False),), (("u", False),)]),
        Dataset(key="joined", name="joined", datasets=["t", "u"], reads=[read("join", "t.a", "u.a")]),
        Dataset(key="elsewhere", name="elsewhere", gaps=["it is stored elsewhere"]),
        query("narrow", "select a, b from t where c > 0"),
        query("wide", "select * from t"),
        query("templated", "select a from t", "select a from t where b = 1"),
        query("listed", "select * from open", columns=["x", "y"]),
        query("stacked", "select * from open union all select a, b from t", columns=["x", "y"]),
        Dataset(key="sourceless", name="sourceless"),
        field("inner", sql("t.a * 2", "t")),
        field("outer", FieldValue("inner"), "t.b", text="${inner} + b"),
        field("vague", Unknown("odd"), datasets=["t"]),
        field("egg", FieldValue("hen"), "t.a"),
        field("hen", FieldValue("egg"), "t.b"),
        chart("circle", "circle.a"),
        chart("gone", "t.gone", "t.a"),
        chart("twice", "t.a"),
        chart("twice", "t.b"),
        chart("two_stars", AllColumns("t"), AllColumns("u"), read("shown", sql("c + 1", "t"), name="b")),
        dashboard("board", "on_query", "absent", reads=[read("filter", "u.e")]),
    ]
    return resolved(content(*items, *(shape for shape, *_ in SHAPES)), TABLES)


@pytest.mark.parametrize(("shape", "breaks", "doubts"), SHAPES, ids=[each[0].key for each in SHAPES])
def test_a_chart_needs(found, shape, breaks, doubts):
    needs = found[shape.key]
    assert (needs.breaks_on, needs.may_break_on) == (set(breaks.split()), set(doubts.split()))
    assert bool(needs.gaps) == ("*" in doubts and shape.key != "listed_union")  # there the gap is the dataset's
    assert not needs.missing


def test_a_dashboard_needs_what_its_charts_and_its_filters_need(found):
    assert found["board"].breaks_on == {"t.a", "t.b", "t.c", "u.e"}


def test_only_a_gap_with_no_known_table_is_unread(found):
    failed = {each.node_id.split(".")[-1] for each in found.outcome.snapshot.lineages if each.unique_id.endswith(")")}
    assert failed - {"egg", "hen"} == {"board", "circle", "elsewhere", "no_query", "sourceless"}


def test_a_table_of_another_engine_is_another_table(found):
    assert found["mysql"].tables == {"mysql/db.t"}


def test_fields_in_a_circle_are_in_doubt(found):
    assert all("t.*" in found[name].may_break_on for name in ("egg", "hen"))


def test_a_column_that_the_table_lacks_is_already_broken(found):
    assert (found["gone"].missing, found["gone"].may_break_on) == ({"t.gone"}, set())


def test_two_charts_with_one_key_are_both_kept(found):
    assert [each.breaks_on for each in found.values() if each.name == "twice"] == [{"t.a"}, {"t.b"}]


def test_a_name_that_is_taken_gets_a_number(found):
    outputs = found["two_stars"].outputs
    assert (outputs["a"], outputs["a_2"], outputs["b"], outputs["b_2"]) == ({"t.a"}, {"u.a"}, {"t.b"}, {"t.c"})


def test_deep_diamonds_and_long_chains_end():
    """There are 2^2000 paths through the fields, and 2^90 through the branches."""
    fields = [field("f0", "t.a", is_node=False)]
    fields += [field(f"f{n}", *[FieldValue(f"f{n - 1}")] * 2, text="x + x", is_node=False) for n in range(1, 2000)]
    cards = [chart("c0", AllColumns("t")), *(chart(f"c{n}", AllColumns(f"c{n - 1}")) for n in range(1, 200))]
    branches = Column("t", "c")
    for _ in range(90):
        branches = OneOf(((branches,), (branches,)))
    top = chart("top", FieldValue("f1999"), "c199.b", branches)
    found = resolved(content(table("t"), *reversed(fields), *cards, top), TABLES)
    assert found["top"].breaks_on == {"t.a", "t.b", "t.c"}


def test_the_engine_agrees_on_what_breaks_random_stacks_of_questions():
    rng, items, statements, columns = (
        random.Random(16),
        [table("t")],
        {"t": "select * from s.t"},
        {"t": list("abcdefgh")},
    )
    for number in range(60):
        key, below = f"q{number}", rng.choice(list(statements))
        one, two, three = (rng.choice(columns[below]) for _ in range(3))
        star, own = rng.random() < 0.6, f"v{number}"
        text = f"select {'*, ' * star}{one} + {two} as {own} from {{}} as z where {three} > 0"
        statements[key], columns[key] = text.format(f"({statements[below]})"), [*(columns[below] * star), own]
        reads = [*[AllColumns(below)] * star, read("shown", sql(f"{one} + {two}", below), name=own)]
        built = chart(key, *reads, read("filter", f"{below}.{three}"))
        items.append(built if rng.random() < 0.5 else chart(key, queries=[text.format("card")], inputs={"card": below}))
    found = resolved(content(*items), {"db.s.t": " ".join(columns["t"])})
    with duckdb.connect() as engine:
        engine.execute("create schema s")
        for dropped in columns["t"]:
            engine.execute(
                f"create or replace table s.t ({', '.join(f'{c} int' for c in columns['t'] if c != dropped)})"
            )
            failing = {key for key, statement in statements.items() if _fails(engine, statement)}
            assert failing == {each.key for each in found.values() if f"t.{dropped}" in each.breaks_on}


def _fails(engine, statement):
    try:
        engine.execute(statement)
    except duckdb.BinderException:
        return True
    return False


@pytest.mark.parametrize(
    ("text", "is_sql", "plain", "masked"),
    [
        (
            """IF [Jo's] = "x" THEN 'y' END // why""",
            False,
            """IF [Jo's] = "x" THEN 'y' END""",
            "IF [Jo's] = '…' THEN '…' END",
        ),
        ("""md5("A" || 'x') -- why""", True, """md5("A" || 'x')""", """md5("A" || '…')"""),
        ("f($$x$$) /* why */", True, "f($$x$$)", "f('…')"),
        ("f('pg://jo:pw@h/db')", False, "f('pg://h/db…')", "f('…')"),
    ],
)
def test_a_formula_is_stored_without_comments_and_logins(text, is_sql, plain, masked):
    shown = [Texts(masks).of_formula(text, (text, "postgres") if is_sql else None) for masks in (False, True)]
    assert shown == [plain, masked]


def test_each_tool_is_a_feed():
    assert all(package_macros().feeds()[tool]["retires_by_scope"] for tool in readers.TOOLS)


def test_a_missing_package_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "lkml", None)
    monkeypatch.setattr(readers, "import_module", lambda _: __import__("lkml"))
    with pytest.raises(LineageError, match=r"needs the package lkml.*pip install '\.\[looker\]'"):
        readers.read_tool("looker", Source("."))


@pytest.mark.parametrize(
    "text",
    ['select "a"::varchar from s.t', "select a from `p.s.t`", "select [a] from [s].[t]", "select a:b.c as a from s.t"],
)
def test_with_no_warehouse_the_sql_hints_at_its_dialect(text):
    found = resolved(content(query("q", text, connection=Connection("untold")), chart("c", "q.a")))
    assert (found["c"].breaks_on, found.gaps) == ({"t.a"}, {})


def test_the_manuals_reader_works_as_written():
    blocks = re.findall(r"```python\n(.*?)```", (PACKAGE_DIR / "docs/bi/README.md").read_text(), re.DOTALL)
    assert len(blocks) == 2
    exec("\n".join(map(textwrap.dedent, blocks)), vars(records) | {"resolved": resolved})


def test_a_chart_on_an_ambiguous_name_has_a_reason_for_coverage(found):
    reasons = {each.node_id: each.reason for each in found.outcome.snapshot.lineages}
    assert "u may be any of 2 tables" in reasons[found["ambiguous"].node_id]
    assert reasons[found["roles"].node_id] is None  # it names db.s.u in full


def test_sql_that_is_handed_on_as_text_may_read_any_table():
    texts = {"handed": "select * from dblink('x', 'select a from t') as r(a int)", "told": "select 'dblink(' from t"}
    place = Connection("wh", "postgres", "db", "s")
    found = resolved(
        content(*(chart(key, queries=[text], connection=place) for key, text in texts.items())), TABLES, "postgres"
    )
    assert list(found.gaps) == ["handed"]


def test_a_count_of_views_that_cannot_be_stored_is_not_known():
    charts = [chart(str(count), "t.a", view_count=count) for count in (7, -1, 2**63, True)]
    assert [each[1] for each in resolved(content(table("t"), *charts), TABLES).outcome.snapshot.usage] == [7]


def test_two_spellings_of_an_unmatched_table_count_once(capsys):
    charts = [chart(name, queries=[f"select a from {name}"], connection=WAREHOUSE) for name in ("GONE", "gone")]
    report("tool", listed := content(*charts), resolved(listed, TABLES).outcome, set())
    assert "1 table matched nothing" in "".join(capsys.readouterr())


def test_a_load_counts_what_is_built_on_a_gap(capsys):
    lost = Dataset(key="lost", name="lost", gaps=["It is stored elsewhere."])
    given = content(
        table("t"), lost, chart("on_lost", datasets=["lost"]), chart("fine", "t.a"), dashboard("board", "on_lost")
    )
    report("tool", given, resolved(given, TABLES).outcome, set())
    said = "".join(capsys.readouterr())
    assert "Not fully resolved: 1 dataset. lineage_coverage lists them. Built on them: 1 dashboard, 1 chart." in said
    assert "lost: It is stored elsewhere.\n" in said
