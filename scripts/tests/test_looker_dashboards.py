"""What the elements of a LookML dashboard need: their fields, and the joins and keys that Looker adds."""

import pytest

from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.looker import read
from support.looker import columns, content_of, needs_of
from support.made_up_looker import write

MODEL = """
    connection: "warehouse"
    include: "*.dashboard"
    view: orders {
      dimension: id { primary_key: yes }
      dimension: user_id {}
      dimension: status { alias: [state] }
      dimension: region {}
      dimension: note { order_by_field: region  required_fields: [users.email] }
      dimension: loud { sql: upper(${note}) ;; }
      dimension: who { sql: {% if status._is_filtered %} ${users.name} {% else %} ${status} {% endif %} ;; }
      dimension_group: created { type: time  sql: ${TABLE}.created_at ;; }
      measure: count { type: count }
      measure: revenue { type: sum  sql: ${TABLE}.total ;; }
      measure: most { type: max  sql: ${TABLE}.total ;; }
      measure: half { type: number  sql: ${revenue} / 2 ;; }
    }
    view: users {
      dimension: id { primary_key: yes }
      dimension: name {}
      dimension: email {}
      dimension: country_id {}
    }
    view: countries { dimension: id { primary_key: yes }  dimension: name {} }
    view: items { dimension: id { primary_key: yes }  dimension: price {}  measure: count { type: count } }
    explore: orders {
      join: users { sql_on: ${orders.user_id} = ${users.id} ;; }
      join: home { from: countries  foreign_key: users.country_id }
      join: items { relationship: one_to_many  sql_on: items.order_id = ${orders.user_id} ;; }
    }
    explore: guarded {
      extends: [orders]
      view_name: orders
      sql_always_where: ${TABLE}.note is null ;;
      sql_always_having: ${orders.most} > 0 ;;
      always_filter: { filters: [orders.status: "paid"] }
      access_filter: { field: users.email  user_attribute: email }
    }
    explore: joined {
      extends: [orders]  view_name: orders  always_join: [items]
      join: items { required_joins: [users] }
    }
    explore: archive {
      from: orders
      join: old { from: orders  sql_table_name: db.s.old_orders ;; sql_on: ${old.id} = ${archive.id} ;; }
    }
    explore: sales { from: orders  conditionally_filter: { filters: [sales.status: "a"]  unless: [sales.region] } }
"""
USERS = "orders.user_id users.id "
ITEMS = "orders.user_id items.order_id "
ELEMENTS = [
    ("fields: [orders.created_month, orders.revenue]", "orders.created_at orders.total", ""),
    ("fields: [orders.count]", "", ""),
    ("fields: [orders.state]", "orders.status", ""),
    ("dimensions: [orders.status], measures: orders.most", "orders.status orders.total", ""),
    ("fields: [users.name, orders.revenue]", USERS + "users.name orders.total", ""),
    ("fields: [home.name]", USERS + "users.country_id countries.id countries.name", ""),
    ("fields: [items.count]", ITEMS + "items.id", ""),
    ("fields: [items.price, orders.half]", ITEMS + "items.price orders.total orders.id", ""),
    ("fields: [items.price, orders.most]", ITEMS + "items.price orders.total", ""),
    ("fields: [orders.note]", USERS + "orders.note orders.region users.email", ""),
    ("fields: [orders.loud]", "orders.note", ""),
    ("fields: [orders.who]", "", USERS + "users.name orders.status"),
    ("fields: [orders.count], filters: {orders.status: =, orders.region: ''}", "orders.status", "orders.region"),
    ("fields: [orders.count], listen: {Name: users.name}", USERS + "users.name", ""),
    ("fields: [orders.count], filter_expression: '${orders.region} = 1'", "orders.region", ""),
    ("fields: [orders.status], sorts: [orders.status desc 0, orders.region, calc]", "orders.status", "orders.region"),
    (
        "fields: [mine], dynamic_fields: [{measure: mine, based_on: a, type: max, filters: {orders.region: x}},"
        " {dimension: a, expression: '${orders.status}'}, {dimension: spare, expression: '${users.name}'}]",
        "orders.status orders.region",
        "",
    ),
    (
        """fields: [g], dynamic_fields: '[{"dimension": "g", "calculation_type": "bin", "args": ["orders.id", 5]}]'""",
        "orders.id",
        "",
    ),
    (
        "fields: [orders.most], dynamic_fields: [{table_calculation: t, expression: '${orders.most}'}]",
        "orders.total",
        "",
    ),
    (
        "merged_queries: [{explore: orders, fields: [orders.status]}, {explore: sales, fields: [sales.status]}],"
        " listen: [null, {Day: sales.created_date}]",
        "orders.status orders.created_at",
        "",
    ),
    ("explore: guarded, fields: [orders.count]", USERS + "orders.note orders.total orders.status users.email", ""),
    ("explore: joined, fields: [orders.region]", USERS + ITEMS + "orders.region", ""),
    ("explore: archive, fields: [old.most]", "orders.id old_orders.id old_orders.total", ""),
    ("explore: sales, fields: [sales.count]", "orders.status", ""),
    ("explore: sales, fields: [sales.count], filters: {sales.region: x}", "orders.region", ""),
]
BROKEN = [
    ("fields: [orders.gone]", "the field orders.gone is not defined"),
    ("explore: gone, fields: [gone.id]", "the explore gone is not in"),
    ("model: other, fields: [orders.id]", "the model other is not in the project"),
    ("fields: [{a: b}]", "its fields are not a list of names"),
    ("fields: [orders.id], filters: text", "its filters are not a mapping"),
    ("fields: [x], dynamic_fields: [{dimension: x, novel: y}]", "has a form that is not understood"),
    ("fields: [orders.region], filter_expression: ['${orders.region} = 1']", "filter_expression is not text"),
]


def dashboard(elements):
    lines = [f"  - {{name: e{number}, explore: orders, {each[0]}}}" for number, each in enumerate(elements)]
    return {"shop.model.lkml": MODEL, "d.dashboard.lookml": "\n".join(["- dashboard: d", "  elements:", *lines])}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return needs_of(tmp_path_factory.mktemp("looker"), dashboard(ELEMENTS + BROKEN))


@pytest.mark.parametrize("number", range(len(ELEMENTS)), ids=[each[0] for each in ELEMENTS])
def test_what_an_element_needs(found, number):
    chart, (_, breaks_on, may_break_on) = found[f"e{number}"], ELEMENTS[number]
    assert (chart.breaks_on, chart.may_break_on, chart.gaps) == (columns(breaks_on), columns(may_break_on), set())
    assert "db.s.orders" in chart.tables


@pytest.mark.parametrize("number", range(len(BROKEN)), ids=[each[0] for each in BROKEN])
def test_an_element_that_is_not_understood_has_a_gap(found, number):
    assert any(BROKEN[number][1] in gap for gap in found[f"e{len(ELEMENTS) + number}"].gaps)


def test_a_dashboard_extends_another_and_text_is_no_chart(tmp_path):
    text = """
        - dashboard: base
          extension: required
          filters: [{name: Region, type: field_filter, explore: orders, field: orders.region}]
          elements:
          - &first {name: a, title: First, explore: orders, fields: [orders.id], filters: {orders.status: x}}
          - {<<: *first, name: b, title: Second}
          - {name: words, type: text, body_text: Hello}
        - dashboard: own
          title: Our own
          extends: base
          elements: [{name: a, fields: [orders.revenue]}]
    """
    found = needs_of(tmp_path, {"shop.model.lkml": MODEL, "d.dashboard.lookml": text})
    assert {each.name: each.breaks_on for each in found.of_type("chart")} == {
        "First": columns("orders.total orders.status"),
        "Second": columns("orders.id orders.status"),
    }
    assert [each.name for each in found.of_type("dashboard")] == ["Our own"]
    assert "orders.region" in found["Our own"].breaks_on


@pytest.mark.parametrize(
    "text",
    [
        "- dashboard: [",
        "- view: orders",
        "[" * 100_000,
        "- &a0 [x, x]\n" + "".join(f"- &a{each + 1} [*a{each}, *a{each}]\n" for each in range(60)),
    ],
    ids=["no YAML", "no dashboard", "deep", "alias bomb"],
)
def test_an_unreadable_dashboard_file_stops_nothing(tmp_path, text):
    content = content_of(tmp_path, dashboard(ELEMENTS[:1]) | {"bad.dashboard.lookml": text})
    assert len(content.charts) == 1
    assert [each.split()[0] for each in content.unlisted] == ["bad.dashboard.lookml"]


def test_the_made_up_project_has_as_many_charts_as_asked(tmp_path):
    content = read(Source(str(write(tmp_path, 45))))
    assert (len(content.charts), len(content.dashboards), content.unlisted) == (45, 3, [])
