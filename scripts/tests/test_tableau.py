"""What Tableau's sheets, fields and dashboards need of the warehouse."""

import pytest

from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.tableau import read
from support.bi import resolved
from support.made_up_tableau import (
    POSTGRES,
    calculation,
    custom_sql,
    dashboard,
    data_source,
    equal,
    join,
    related,
    sheet,
    table,
    workbook,
)

COLUMNS = {
    "orders": 'id customer_id total cost status day "a]b"',
    "customers": "id name region_id",
    "regions": "id label",
    "refunds": "buyer_id date amount",
    "days": "day week",
    "old_orders": "id total",
}
ORDERS = {"orders": "id customer_id total cost status day"}
PARAMETERS = """<datasource name='Parameters'>
<column name='[Least]' datatype='integer' param-domain-type='any'><calculation class='tableau' formula='5'/></column>
<column name='[Word]' datatype='string' param-domain-type='list' source-field='[d].[status]'/></datasource>"""


@pytest.fixture
def load(tmp_path):
    def load(*arguments, **named):
        (tmp_path / "shop.twb").write_text(workbook(*arguments, **named))
        tables = {f"db.s.{name}": columns for name, columns in COLUMNS.items()}
        return resolved(read(Source(str(tmp_path / "shop.twb"))), tables, "postgres")

    return load


def orders(body="", **named):
    return data_source("d", table("orders"), ORDERS, body, **named)


def columns(text):
    return {each if "." in each else f"orders.{each}" for each in text.split()}


def expect(needs, breaks, may_break=""):
    assert (needs.breaks_on, needs.may_break_on) == (columns(breaks), columns(may_break))


def listing(*names, instances=""):
    listed = "".join(f"<column name='[{each}]'/>" for each in names)
    return f"<datasource-dependencies datasource='d'>{listed}{instances}</datasource-dependencies>"


@pytest.mark.parametrize(
    ("formula", "needed"),
    [
        ("SUM([total]) - SUM([d].[cost])", "total cost"),
        ("// [cost] isn't used\n[total] /* nor [day] */", "total"),
        ('IF [status] = "[cost] // it\'s" THEN [total] END', "status total"),
        ("IIF([status] = 'it''s [cost]', [total], 0)", "status total"),
        (r"SPLIT([status], '\', 1) + STR([id])", "status id"),
        (r'[status] = "say \"[cost]" OR [id] > 1', "status id"),
        ("{ FIXED [customer_id] : MIN([day]) } > #2020-01-01#", "customer_id day"),
        ("[it's [odd]]] + [Margin]", "id total cost"),
        ("SUM(total) * [Parameters].[Least]", "total"),
        ('RAWSQL_REAL("%1 * orders.cost + id", [total])', "total cost id"),
    ],
)
def test_a_calculation_needs_what_it_refers_to(load, formula, needed):
    odd = """<column name="[it's [odd]]]"><calculation class='tableau' formula='[id]'/></column>"""
    body = calculation("c", formula) + calculation("Calculation_1", "[total] - [cost]", "caption='Margin'") + odd
    found = load([PARAMETERS, orders(body)], [sheet("S", "usr:c:qk"), sheet("Other", "none:id:ok")])
    expect(found["S"], needed)
    expect(found["c"], needed)
    expect(found["Other"], "id")
    assert found.gaps == {}


@pytest.mark.parametrize("formula", ["[total] + [nothing]", "[total] + 'open", "RAWSQL_INT([status])", "[x].[total]"])
def test_a_calculation_that_is_not_understood_may_use_anything(load, formula):
    found = load([orders(calculation("c", formula))], [sheet("S", "usr:c:qk"), sheet("Other", "none:id:ok")])
    assert "orders.*" in found["S"].may_break_on
    expect(found["Other"], "id")


def test_calculations_in_a_circle_or_a_long_chain_end(load):
    chain = "".join(calculation(f"c{each}", f"[c{each + 1}] + [c{each + 1}]") for each in range(1200))
    body = chain + calculation("c1200", "[total]") + calculation("a", "[b] + [id]") + calculation("b", "[a]")
    found = load([orders(body)], [sheet("Chain", "sum:c0:qk"), sheet("Circle", "sum:a:qk")])
    expect(found["Chain"], "total")
    assert found["Circle"].gaps


@pytest.mark.parametrize(
    ("definition", "breaks", "may_break"),
    [
        (
            "<column name='[x]'>"
            "<calculation class='bin' formula='[total]' size-parameter='[Parameters].[Least]'/></column>",
            "total",
            "",
        ),
        (
            "<column name='[x]'><calculation class='categorical-bin' column='[status]'>"
            "<bin value='[id]'/></calculation></column>",
            "status",
            "",
        ),
        (
            "<group name='[x]'><groupfilter function='order' expression='SUM([total])'>"
            "<groupfilter level='[none:id:ok]' member='\"[day]\"'/></groupfilter></group>",
            "total id",
            "",
        ),
        (
            "<drill-paths><drill-path name='x'><field>[day]</field><field>[id]</field></drill-path></drill-paths>",
            "day id",
            "",
        ),
        (
            "<column name='[x]'><calculation formula='RANK(SUM([total]))'>"
            "<table-calc ordering-field='[d].[day]'/></calculation></column>",
            "total day",
            "",
        ),
        (calculation("x", "[Parameters].[Word] + STR([id])"), "id", "status"),
        ("<column name='[x]'><calculation class='new'/></column>", "", "*"),
    ],
    ids=["bin", "group", "set", "hierarchy", "table calculation", "parameter", "unknown"],
)
def test_other_kinds_of_field(load, definition, breaks, may_break):
    expect(load([PARAMETERS, orders(definition)], [sheet("S", "none:x:nk")])["S"], breaks, may_break)


MEASURES = """<filter column='[d].[:Measure Names]'><groupfilter function='{}'>
<groupfilter function='member' level='[:Measure Names]' member='"[d].[usr:\\% kept:qk]"'/></groupfilter></filter>"""
SUMS = "<column-instance name='[sum:cost:qk]' column='[cost]' derivation='Sum' type='quantitative'/>"
RUNNING = (
    "<column-instance name='[cum:sum:total:qk:2]' column='[total]'>"
    "<table-calc><order field='[d].[day]'/></table-calc></column-instance>"
)
TOOLTIP = "<customized-tooltip><run>It's [new]: &lt;[d].[sum:total:qk]&gt;</run></customized-tooltip>"
VALUES = "<encodings><text column='[d].[Multiple Values]'/></encodings>"


@pytest.mark.parametrize(
    ("parts", "breaks", "may_break"),
    [
        ({"pane": "<encodings><color column='[d].[pcto:sum:total:qk:3]'/></encodings>"}, "total", ""),
        ({"rest": "<pages><column>[d].[yr:day:ok]</column></pages>"}, "day", ""),
        (
            {"view": "<filter column='[d].[none:status:nk]'><groupfilter expression='SUM([cost]) > 1'/></filter>"},
            "status cost",
            "",
        ),
        ({"view": "<computed-sort column='[d].[none:id:ok]' using='[d].[sum:cost:qk]'/>"}, "cost", ""),
        ({"view": "<sort column='[d].[none:day:ok]' using='[d].[sum:cost:qk]'/>"}, "", "cost"),
        (
            {
                "view": "<shelf-sorts>"
                "<shelf-sort-v2 dimension-to-sort='[d].[none:id:ok]' measure-to-sort-by='[d].[sum:cost:qk]'/>"
                "</shelf-sorts>"
            },
            "cost",
            "",
        ),
        ({"pane": "<reference-line value-column='[d].[avg:cost:qk]'/>"}, "cost", ""),
        ({"pane": TOOLTIP}, "total", ""),
        ({"pane": TOOLTIP, "view": listing("id")}, "", "total"),
        ({"pane": VALUES, "view": MEASURES.format("union") + listing("id")}, "total", ""),
        ({"pane": VALUES, "view": MEASURES.format("except") + listing("total", instances=SUMS)}, "cost", ""),
        ({"pane": VALUES}, "", "*"),
        ({"view": MEASURES.format("union")}, "", ""),
        (
            {
                "pane": "<encodings><size column='[d].[cum:sum:total:qk:2]'/></encodings>",
                "view": listing(instances=RUNNING),
            },
            "total day",
            "",
        ),
        ({"rest": "<style><format field='[d].[sum:cost:qk]'/></style>", "view": listing("id", "cost")}, "", ""),
        ({"view": listing("id", "cost")}, "", "cost"),
        ({"rest": "<novelty of='[d].[sum:cost:qk]'/>"}, "", "cost"),
        (
            {
                "view": listing(instances=calculation("typed", "[cost]")),
                "pane": "<encodings><lod column='[d].[usr:typed:qk]'/></encodings>",
            },
            "cost",
            "",
        ),
        ({"pane": "<encodings><lod column='[d].[Latitude (generated)]'/></encodings>"}, "", ""),
    ],
)
def test_each_place_in_a_sheet(load, parts, breaks, may_break):
    found = load([orders(calculation("% kept", "SUM([total])"))], [sheet("S", "none:id:ok", **parts)])
    expect(found["S"], f"id {breaks}", may_break)


def test_outputs_and_fields_go_by_their_captions(load):
    body = "<column name='[cost]' caption='Paid'/>" + calculation("Calculation_1", "[total] - [cost]", "caption='Gain'")
    found = load([orders(body)], [sheet("S", "sum:cost:qk/none:Calculation_1:qk", listing(instances=SUMS))])
    assert found["S"].outputs == {"SUM(Paid)": columns("cost"), "gain": columns("total cost")}
    assert found.outcome.nodes[found["Gain"].node_id][0].formula.text == "[total] - [Paid]"


def test_every_sheet_needs_the_keys_of_a_join_and_the_filters_of_its_data_source(load):
    lowered = (
        "<expression op='='><expression op='LOWER'><expression op='[c].[name]'/>"
        "</expression><expression op='[regions].[label]'/></expression>"
    )
    inner = join(table("orders"), table("customers", "c"), equal("[orders].[customer_id]", "[c].[id]"))
    source = data_source("d", join(inner, table("regions"), lowered), ORDERS | {"c": "id"}, "<filter column='[day]'/>")
    found = load([source], [sheet("S", "sum:total:qk")])
    expect(found["S"], "total day customer_id customers.id customers.name regions.label")


STAR = {each: COLUMNS[each] for each in ("customers", "regions")}
LINKS = [
    ("orders", "customer_id", "customers", "id (customers)"),
    ("customers", "region_id", "regions", "id (regions)"),
]
TO_REGIONS = "customer_id customers.id customers.region_id regions.id regions.label"


def test_a_relationship_is_needed_only_by_sheets_that_span_it(load):
    count = "[d].[__tableau_internal_object_id__].[cnt:orders_1:qk]"
    rows = {"One": "sum:total:qk", "Far": "none:label:nk", "Through": "usr:both:nk", "Count": f"none:name:nk/{count}"}
    source = related("d", ORDERS | STAR, LINKS, calculation("both", "[label] + [status]"))
    found = load([source], [sheet(*each) for each in rows.items()])
    expect(found["One"], "total")
    expect(found["Far"], "regions.label")
    expect(found["Through"], f"status {TO_REGIONS}")
    expect(found["Count"], "customers.name customers.id customer_id")
    assert found["Far"].tables == {"db.s.regions"}


@pytest.mark.parametrize(("is_scoped", "needed"), [("false", TO_REGIONS), ("true", "")])
def test_a_data_source_filter_joins_its_table_unless_it_is_scoped(load, is_scoped, needed):
    source = related("d", ORDERS | STAR, LINKS, f"<filter column='[label]' logical-table-scoped='{is_scoped}'/>")
    found = load([source], [sheet("S", "sum:total:qk"), sheet("Regions", "none:id (regions):ok")])
    expect(found["S"], f"total {needed}")
    expect(found["Regions"], "regions.id regions.label")


def test_two_facts_are_joined_by_the_tables_in_the_view(load):
    links = [LINKS[0], ("refunds", "buyer_id", "customers", "id (customers)")]
    links += [("orders", "day", "days", "day (days)"), ("refunds", "date", "days", "day (days)")]
    source = related("d", ORDERS | {each: COLUMNS[each] for each in ("customers", "refunds", "days")}, links)
    facts = "sum:total:qk/sum:amount:qk"
    found = load([source], [sheet("Weekly", f"none:week:ok/{facts}"), sheet("Totals", facts)])
    expect(found["Weekly"], "total day refunds.amount refunds.date days.day days.week")
    assert found["Totals"].breaks_on == columns("total refunds.amount")


def test_custom_sql_is_needed_whole_with_its_signs_and_parameters_restored(load):
    sql = "select id, total from s.orders where cost <<<[Parameters].[Least]> and status <<>> <[Parameters].[Word]>"
    found = load([PARAMETERS, data_source("d", custom_sql("q", sql), {"q": "id total"})], [sheet("S", "none:id:ok")])
    expect(found["S"], "id total cost status")
    assert found.gaps == {}


@pytest.mark.parametrize(
    ("sql", "is_read"),
    [
        ("ALTER SESSION SET query_tag = [WorkbookName];", False),
        ("create temp table t as select week from s.days", True),
    ],
)
def test_initial_sql_counts_unless_it_is_a_setting(load, sql, is_read):
    found = load([orders(connections={"pg": f"{POSTGRES} one-time-sql='{sql}'"})], [sheet("S", "none:id:ok")])
    assert ("db.s.days" in found["S"].tables) == is_read


def test_a_union_reads_each_member_and_a_pivot_each_column(load):
    union = f"<relation type='union' name='u'>{table('orders')}{table('old_orders')}</relation>"
    groups = "<groups><group name='value'><field name='[total]'/><field name='[orders].[cost]'/></group></groups>"
    pivot = f"<relation type='pivot' name='p'><tag name='kind'/>{groups}{table('orders')}</relation>"
    sources = [data_source("d", union, {"u": "total Sheet"}), data_source("e", pivot, {"p": "kind value id"})]
    found = load(sources, [sheet("Union", "sum:total:qk/none:Sheet:nk"), sheet("Pivot", "none:id:ok", sources="e")])
    expect(found["Union"], "total old_orders.total")
    expect(found["Pivot"], "id total cost")


@pytest.mark.parametrize(
    ("relation", "reason"),
    [
        ("<relation type='stored-proc' name='x' stored-proc='[s].[report]'/>", "stored procedure report"),
        ("<relation type='batch-union' name='x'/>", "match a pattern"),
        (f"<relation type='project' name='x'>{table('orders')}</relation>", "unknown type project"),
        ("", "no table"),
    ],
)
def test_a_relation_that_cannot_be_followed_is_a_gap(load, relation, reason):
    found = load([data_source("d", relation, {"x": "id"})], [sheet("S", "none:id:ok")])
    assert reason in str(found.gaps)


def test_an_extract_may_fail_for_any_column_that_it_holds(load):
    hidden = "".join(f"<column name='[{each}]' hidden='true'/>" for each in ("customer_id", "day"))
    inner = f"<connection class='hyper'>{table('Extract')}</connection><filter column='[none:status:nk]'/>"
    for is_on, breaks, may_break in (("true", "id status", "total cost"), ("false", "id", "")):
        found = load([orders(f"{hidden}<extract enabled='{is_on}'>{inner}</extract>")], [sheet("S", "none:id:ok")])
        expect(found["S"], breaks, may_break)
        assert found["S"].tables == {"db.s.orders"}


def test_a_blend_needs_the_links_that_are_on(load):
    pairs = [("day", "date"), ("customer_id", "buyer_id")]
    links = "".join(f"<map key='[d].[none:{one}:ok]' value='[e].[none:{other}:ok]'/>" for one, other in pairs)
    blend = (
        f"<datasource-relationships><datasource-relationship><column-mapping>{links}</column-mapping>"
        "</datasource-relationship></datasource-relationships>"
    )
    switches = (
        "<join-lod-include-overrides><column>[e].[buyer_id]</column></join-lod-include-overrides>"
        "<join-lod-exclude-overrides><column>[e].[date]</column></join-lod-exclude-overrides>"
    )
    refunds = data_source("e", table("refunds"), {"refunds": COLUMNS["refunds"]})
    sheets = [
        sheet("Blend", "none:day:ok/usr:net:qk", sources="d e"),
        sheet("Switched", "none:day:ok/usr:net:qk", rest=switches, sources="d e"),
        sheet("Alone", "none:day:ok", sources="d e"),
    ]
    found = load([orders(calculation("net", "SUM([e].[amount])")), refunds], sheets, rest=blend)
    expect(found["Blend"], "day refunds.date refunds.amount")
    expect(found["Switched"], "day customer_id refunds.buyer_id refunds.amount")
    expect(found["Alone"], "day")


def test_a_shared_filter_is_read_through_its_slice(load):
    shared = (
        "<shared-views><shared-view name='d'><filter column='[d].[none:status:nk]'>"
        "<groupfilter expression='MAX([cost])'/></filter></shared-view></shared-views>"
    )
    found = load([orders()], [sheet("S", "", "<slices><column>[d].[none:status:nk]</column></slices>")], rest=shared)
    expect(found["S"], "status cost")


def test_dashboards_and_stories_hold_their_sheets(load):
    tooltip = '<customized-tooltip><run>&lt;Sheet name="Tip" maxwidth="300"&gt;</run></customized-tooltip>'
    sheets = [sheet("A", "none:id:ok", pane=tooltip), sheet("Tip", "sum:cost:qk"), sheet("B", "sum:total:qk")]
    points = "".join(f"<story-point captured-sheet='{each}'/>" for each in ("Board", "B", "Story"))
    action = (
        "<actions><action><source dashboard='Board'/>"
        "<link expression='tsl:B?%5Bd%5D.%5Bday%5D~s0=&lt;[id]~na&gt;'/></action></actions>"
    )
    boards = [dashboard("Board", "A"), dashboard("Story", rest=points), dashboard("Stale", "Gone")]
    found = load([orders()], sheets, boards, rest=action)
    expect(found["Board"], "id cost", "day")
    expect(found["Story"], "id cost total", "day")
    assert set(found.gaps) == {"Stale"}


def test_only_the_current_form_of_a_feature_is_read(load):
    old, new = (f"_.fcp.ObjectModelEncapsulateLegacy.{each}...relation" for each in ("false", "true"))
    relations = table("orders").replace("relation", new) + table("old_orders", "orders").replace("relation", old)
    renamed = "<cols><map key='[Amount: net]' value='[orders].[a]]b]'/></cols>"
    found = load([data_source("d", relations + renamed, ORDERS)], [sheet("S", "sum:Amount: net:qk")])
    expect(found["S"], "a]b")


def test_tables_that_stand_side_by_side_are_all_kept(load):
    source = data_source("d", table("orders") + table("regions"), ORDERS | {"regions": "id label"})
    found = load([source], [sheet("One", "sum:total:qk"), sheet("Both", "sum:total:qk/[d].[none:label:nk]")])
    expect(found["One"], "total")
    expect(found["Both"], "total regions.label", "orders.* regions.*")
