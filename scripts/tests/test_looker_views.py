"""What LookML's fields and derived tables need. The answers follow from the SQL that Looker's manual describes."""

import pytest

from support.looker import TABLES, columns, needs_of

PROJECT = {
    "manifest.lkml": 'constant: S { value: "@{DB}.s" }\nconstant: DB { value: "db" }',
    "shop.model.lkml": """
        connection: "warehouse"
        include: "*.view"
        datagroup: nightly { sql_trigger: select max(shipped_at) from db.s.orders ;; }
        explore: orders {
          join: buyer { from: users  sql_on: ${buyer.id} = ${orders.user_id} ;; }
          join: tag { sql: LEFT JOIN UNNEST(${orders.tags}) AS tag ON ${tag.label} != '' ;; }
          join: ratios { sql: ;; }
          join: lines { sql: LEFT JOIN db.s.items AS lines ON lines.order_id = ${orders.id} ;; }
        }
    """,
    "orders.view.lkml": """
        view: orders {
          sql_table_name: @{S}.orders ;;
          parameter: pick { type: unquoted  allowed_value: { value: "status" }  allowed_value: { value: "region" } }
          parameter: free { type: unquoted }
          parameter: size { type: number }
          filter: wanted { sql: {% condition wanted %} ${status} {% endcondition %} ;; }
          dimension: id { primary_key: yes }
          dimension: user_id {}
          dimension: tags {}
          dimension: status { sql: ${TABLE}."status" ;; order_by_field: id  html: {{ value }} {{ region._value }} ;; }
          dimension: region { sql: region ;; link: { url: "https://example.com/{{ orders.user_id._value }}" } }
          dimension: total { sql: orders.total -- was ${TABLE}.note, and ${gone}
            ;; }
          dimension: band { type: tier  tiers: [0, 10]  sql: ${total} / {% parameter size %} ;; }
          dimension: kind { case: { when: { sql: ${status} = 'a' ;; } when: { sql: ${TABLE}.note = 'b' ;; } } }
          dimension_group: created { type: time  timeframes: [date, month]  sql: ${TABLE}.created_at ;; }
          dimension_group: shipped_at { type: time }
          dimension_group: wait { type: duration  sql_start: ${created_raw} ;; sql_end: ${shipped_at_hour6} ;; }
          dimension: is_late { type: yesno  sql: ${days_wait} > 3 ;; }
          dimension: is_adult { sql: ${buyer.age} > 17 ;; }
          dimension: chosen { sql: ${TABLE}.{% parameter pick %} ;; }
          dimension: any_column { sql: ${TABLE}.{% parameter free %} ;; }
          dimension: branched { sql: {% if buyer._in_query %} ${total} + ${id} {% else %} ${total} {% endif %} ;; }
          dimension: mine { sql: ${region} = '{{ _user_attributes["region"] }}' ;; }
          dimension: lookup { sql: (select max(u.email) from ${users.SQL_TABLE_NAME} u where u.id = ${user_id}) ;; }
          dimension: typo { sql: ${nothing} ;; }
          measure: count { type: count }
          measure: paid { type: sum  sql: ${total} ;; filters: [status: "paid"] }
          measure: old_style { type: count  filters: { field: region  value: "x" } }
          measure: once { type: sum_distinct  sql: ${total} ;; sql_distinct_key: ${user_id} ;; }
          measure: regions { type: list  list_field: region }
        }
        view: users {
          dimension: id {}
          dimension: age {}
          dimension: place { type: location  sql_latitude: ${TABLE}.lat ;; sql_longitude: ${TABLE}.lon ;; }
          dimension: far { type: distance  start_location_field: place  end_latitude: 1  end_longitude: 2 }
        }
        view: tag { dimension: label { sql: ${TABLE}.label ;; } }
        view: ratios { dimension: half { sql: ${orders.total} / 2 ;; } }
        view: lines { dimension: price {} }
    """,
    "derived.view.lkml": """
        view: spend {
          derived_table: {
            sql: select user_id, sum(total) as spent from ${orders.SQL_TABLE_NAME}
              where {% condition orders.wanted %} status {% endcondition %}
                and created_at > {% date_start orders.created_date %} group by 1 ;;
            sql_trigger_value: select max(id) from db.s.items ;;
          }
          dimension: spent {}
        }
        view: big { sql_table_name: ${spend.SQL_TABLE_NAME} ;; dimension: spent {} }
        view: inline { sql_table_name: (select name from db.s.countries) ;; dimension: name {} }
        view: native {
          derived_table: {
            explore_source: orders {
              column: age { field: buyer.age }
              column: paid {}
              derived_column: twice { sql: paid * 2 ;; }
              filters: [orders.created_date: "7 days"]
            }
          }
          dimension: twice {}
        }
        view: made {
          derived_table: { create_process: {
            sql_step: CREATE TABLE ${SQL_TABLE_NAME} AS (select price from db.s.items) ;;
            sql_step: ANALYZE ${SQL_TABLE_NAME} ;;
          } }
          dimension: price {}
        }
        view: filled {
          derived_table: { create_process: {
            sql_step: CREATE TABLE ${SQL_TABLE_NAME} (price int) ;;
            sql_step: INSERT INTO ${SQL_TABLE_NAME} select price from db.s.items ;;
          } }
        }
        view: either {
          sql_table_name:
            -- if prod -- db.s.orders
            -- if dev -- db.s.old_orders
            ;;
          dimension: total {}
        }
        view: tenant { sql_table_name: {{ _user_attributes['schema'] }}.countries ;; dimension: name {} }
    """,
}
SPEND = "orders.user_id orders.total orders.status orders.created_at"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return needs_of(tmp_path_factory.mktemp("looker"), PROJECT)


@pytest.mark.parametrize(
    ("name", "breaks_on", "may_break_on"),
    [
        ("orders.id", "orders.id", ""),
        ("orders.status", "orders.status", ""),
        ("orders.status (order_by_field)", "orders.id", ""),
        ("orders.status (html)", "orders.region", ""),
        ("orders.region", "orders.region", ""),
        ("orders.region (link)", "orders.user_id", ""),
        ("orders.total", "orders.total", ""),
        ("orders.band", "orders.total", ""),
        ("orders.kind", "orders.status orders.note", ""),
        ("orders.created", "orders.created_at", ""),
        ("orders.is_late", "orders.created_at orders.shipped_at", ""),
        ("orders.is_adult", "users.age", ""),
        ("orders.wanted", "orders.status", ""),
        ("orders.chosen", "", "orders.status orders.region"),
        ("orders.branched", "orders.total", "orders.id"),
        ("orders.mine", "orders.region", ""),
        ("orders.lookup", "orders.user_id users.email users.id", ""),
        ("orders.count", "", ""),
        ("orders.paid", "orders.total orders.status", ""),
        ("orders.old_style", "orders.region", ""),
        ("orders.once", "orders.total orders.user_id", ""),
        ("orders.regions", "orders.region", ""),
        ("users.far", "users.lat users.lon", ""),
        ("tag.label", "orders.tags", ""),
        ("ratios.half", "orders.total", ""),
        ("spend.spent", SPEND, ""),
        ("big.spent", SPEND, ""),
        ("inline.name", "countries.name", ""),
        ("native.twice", "users.age users.id " + SPEND, ""),
        ("made.price", "items.price", ""),
        ("either.total", "", "orders.total old_orders.total"),
        ("spend (sql_trigger_value)", "items.id", ""),
        ("nightly (datagroup)", "orders.shipped_at", ""),
        ("orders (join buyer)", "users.id orders.user_id", ""),
        ("orders (join tag)", "orders.tags", ""),
        ("orders (join lines)", "orders.id items.order_id", ""),
        ("lines.price", "items.price items.order_id", ""),
    ],
)
def test_what_it_needs(found, name, breaks_on, may_break_on):
    assert (found[name].breaks_on, found[name].may_break_on) == (columns(breaks_on), columns(may_break_on))
    assert not found[name].gaps


@pytest.mark.parametrize(
    ("name", "reason", "doubted"),
    [
        ("orders.any_column", "Liquid fills in", "orders.*"),
        ("orders.typo", "the field nothing is not defined", "orders.*"),
        ("filled", "built in steps", "items.*"),
        ("tenant.name", "Liquid fills in", "countries.*"),
    ],
)
def test_what_cannot_be_known_is_a_gap_on_its_table(found, name, reason, doubted):
    assert any(reason in gap for gap in found[name].gaps)
    assert doubted in found[name].may_break_on


def test_a_count_still_needs_its_table(found):
    assert found["orders.count"].tables == {"db.s.orders"}


def test_a_parameter_is_no_node(found):
    assert "orders.pick" not in {each.name for each in found.values()}


def test_what_reads_a_table_outside_the_usual_places(tmp_path):
    model = """
        connection: "warehouse"
        view: orders {
          sql_table_name: db.s.orders ;;
          dimension: whole { sql: to_json(${TABLE}) ;; }
          dimension: note {}
        }
        view: kept {
          derived_table: {
            sql: select * from db.s.orders ;;
            indexes: ["note"]
            partition_keys: ["DATE(created_at)"]
          }
          dimension: total {}
        }
        explore: orders { sql_preamble: create temp table names as select name from db.s.countries; ;; }
    """
    board = "- {dashboard: board, elements: [{type: filter, explore: orders, field: orders.note}]}"
    found = needs_of(tmp_path, {"shop.model.lkml": model, "board.dashboard.lookml": board})
    whole = found.outcome.nodes[found["orders.whole"].node_id][1]
    assert {ref.name for ref in whole.result} == columns(TABLES["db.s.orders"])
    assert not found["orders.whole"].missing
    kept = found["kept.total"]
    assert (kept.breaks_on, kept.may_break_on) == (columns("orders.total"), columns("orders.note orders.created_at"))
    assert "countries.*" in found["orders (explore)"].may_break_on
    assert found["board"].breaks_on == {"orders.note"}
