"""Which node a BI tool means by a table's name, and by a column's."""

import shlex

import pytest

from lineage_graph.errors import BadRequestError
from lineage_graph.feeds.bi.connections import Connections, parse_connections
from lineage_graph.feeds.bi.content import Connection
from lineage_graph.feeds.bi.ids import Ids
from lineage_graph.feeds.bi.tables import Tables
from lineage_graph.feeds.bi.warehouse import KnownTable, Warehouse
from lineage_graph.names import id_parts, split_name

OWN = ["db.marts.orders", "db.raw.orders", "db.marts.people", "db.public.events", "db.raw.events", 'db.marts."Odd"']
SHOP = "pg://shop:5432/shop.public.carts"


def matched(connection, name, options=(), engine="postgres", ids=OWN):
    known = [KnownTable(each, engine) for each in ids] + [KnownTable(SHOP, "postgres")] * (ids is OWN)
    warehouse = Warehouse("duckdb", known)
    tables = Tables("tool", warehouse)
    match = tables.match(Connections(warehouse, parse_connections(options)).place_of(connection), split_name(name))
    return match.how, [each.asset_id for each in match.relations], tables.option_for(match)


PG, UNTOLD = Connection("c", "postgres", "db"), Connection("c")
CASES = {
    "the tool names the database": (PG, "marts.orders", [], "named", ["db.marts.orders"]),
    "and the schema": (PG._replace(schema="raw"), "orders", [], "named", ["db.raw.orders"]),
    "a database in another case": (PG._replace(database="DB"), "marts.orders", [], "named", ["db.marts.orders"]),
    "the default schema comes first": (PG, "events", [], "named", ["db.public.events"]),
    "a bare name folds": (PG, "MARTS.ORDERS", [], "named", ["db.marts.orders"]),
    "a quoted name is exact": (PG, 'marts."Odd"', [], "named", ['db.marts."Odd"']),
    "so it is another table": (PG, 'marts."Orders"', [], "unmatched", ['db.marts."Orders"']),
    "another database": (PG._replace(database="app"), "marts.orders", [], "unmatched", ["app.marts.orders"]),
    "another engine": (PG._replace(engine="snowflake"), "marts.orders", [], "unmatched", ["snowflake/db.marts.orders"]),
    "a spreadsheet": (PG._replace(engine="file"), "db.marts.orders", [], "unmatched", ["tool:c/db.marts.orders"]),
    "a project under a namespace": (PG._replace(database="shop"), "public.carts", [], "named", [SHOP]),
    "one table ends so": (UNTOLD, "marts.orders", [], "by_name", ["db.marts.orders"]),
    "one table has the name": (UNTOLD, "people", [], "by_name", ["db.marts.people"]),
    "two have it": (UNTOLD, "orders", [], "ambiguous", ["db.marts.orders", "db.raw.orders"]),
    "another schema": (UNTOLD, "old.people", [], "unmatched", ["tool:c/old.people"]),
    "an option chooses": (UNTOLD, "orders", ["c=db.raw"], "named", ["db.raw.orders"]),
    "but leaves a known schema alone": (UNTOLD, "marts.orders", ["c=db.raw"], "named", ["db.marts.orders"]),
    "and stands in for an unknown one": (UNTOLD, "prod.live.orders", ["C=db.raw"], "named", ["db.raw.orders"]),
    "it overrules the engine": (Connection("c", "mysql", "x"), "marts.orders", ["c=db"], "named", ["db.marts.orders"]),
    "it takes a namespace": (UNTOLD, "carts", ["c=pg://shop:5432/shop"], "named", [SHOP]),
    "it keeps a namesake apart": (PG, "marts.orders", ["c=copy/db"], "unmatched", ["copy/db.marts.orders"]),
}


@pytest.mark.parametrize("title", CASES)
def test_a_name_means(title):
    connection, name, options, how, ids = CASES[title]
    assert matched(connection, name, options)[:2] == (how, ids)


@pytest.mark.parametrize("title", [title for title, case in CASES.items() if case[3] != "named" and not case[2]])
def test_the_option_that_is_offered_mends_it(title):
    connection, name, *_ = CASES[title]
    option = matched(connection, name)[2]
    if title == "so it is another table":
        assert option is None
    else:
        how, ids, _ = matched(connection, name, shlex.split(option)[1:])
        assert (how, ids[0] in OWN) == ("named", True)


@pytest.mark.parametrize(
    ("engine", "database", "name", "node_id"),
    [
        ("duckdb", "/data/Shop.duckdb", '"Main"."Orders"', "shop.main.orders"),
        ("duckdb", r"C:\data\shop.v2.db", "orders", "shop.main.orders"),
        ("duckdb", "md:shop?token=x", "shop.orders", "shop.main.orders"),
        ("snowflake", "SHOP", '"S"."ORDERS"', "shop.s.orders"),
        ("snowflake", "shop", "s.orders", "shop.s.orders"),
        ("bigquery", "my-project", "s.Orders", 'my-project.s."Orders"'),
        ("clickhouse", "shop", "orders", "shop.orders"),
    ],
)
def test_each_engine_has_its_own_rules(engine, database, name, node_id):
    ids = [node_id, "other." + node_id.partition(".")[2]]
    assert matched(Connection("c", engine, database), name, engine=engine, ids=ids)[:2] == ("named", [node_id])


def test_with_no_warehouse_a_whole_name_has_the_id_that_dbt_would_give_it():
    assert matched(PG, "orders", ids=[]) == ("unmatched", ["db.public.orders"], None)
    assert matched(Connection("My DB"), "s.orders", ids=[])[1] == ["tool:My_DB/s.orders"]


@pytest.mark.parametrize("option", ["db", "c=", "=db", "c=a.b.c", "c=a b", "c=a b/db"])
def test_a_bad_option_is_refused(option):
    with pytest.raises(BadRequestError):
        parse_connections([option])


def test_a_label_may_hold_anything():
    (mapped,) = (found := parse_connections(['a=b/c (prod)="My DB".s'])).values()
    assert (list(found), mapped.namespace, mapped.database) == (["a=b/c (prod)"], None, ("My DB", True))


def test_ids_stay_apart_and_end_in_no_name_of_a_column():
    keys = ["p/orders.total", "p.orders/total", "a b", "a  b", 'a"b', "é" * 300, "é" * 301]
    ids = Ids("looker")
    found = [ids.by_key("field", key) for key in keys]
    assert found[0] == "looker.field.p:orders:total"
    assert len(set(found)) == len(keys)
    assert {len(id_parts(each + '."A b"')) for each in found} == {4}
