"""The one writer: content is stored once, and a load is whole or absent."""

from types import SimpleNamespace

import duckdb
import pytest

from lineage_graph.errors import LineageError
from lineage_graph.records import Column, ColumnLineage, Edge, Node, Owner, Snapshot, Table, Usage
from lineage_graph.store.engines import DuckDB
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write

TABLES = ("loads", "resources", "owners", "analyses", "columns", "edges")


@pytest.fixture
def raw():
    with duckdb.connect() as connection:
        yield Raw(DuckDB(connection, SimpleNamespace(database="memory", schema="main"), None, "prod"))


def counts(raw):
    return {table: raw.engine.rows(f"select count(*) from {raw.table(table)}")[0][0] for table in TABLES}


def snapshot(views=3, person="Ann", feed="warehouse", evidence="parsed", **more):
    ids = [f"db.s.v{number}" for number in range(views)]
    nodes = [Node(each, "view", each, code_hash="1", owners=[Owner("feed", "Ann")]) for each in ids]
    nodes[0].owners = [Owner("feed", person)]
    edges = {each: Edge("db.s.t", "db.s.t.a", f"{each}.a", "value", "copied", evidence) for each in ids}
    lineages = [ColumnLineage(each, each, "1", edges=[edges[each]]) for each in ids]
    tables = [Table(each, [Column(each, f"{each}.a", "observed", "int")]) for each in ids]
    return Snapshot(feed=feed, scope="db.s", nodes=nodes, lineages=lineages, tables=tables, **more)


def test_each_value_lands_in_the_column_of_its_name(raw):
    write(raw, snapshot(views=1))
    assert raw.stored("resources", "unique_id", "node_type", "full_name") == [("db.s.v0", "view", "db.s.v0")]
    assert raw.stored("columns", "node_id", "data_type", "evidence") == [("db.s.v0.a", "int", "observed")]
    assert raw.stored("edges", "from_node_id", "to_node_id", "detail") == [("db.s.t.a", "db.s.v0.a", "copied")]


def test_the_same_snapshot_again_stores_only_its_load(raw):
    write(raw, snapshot())
    write(raw, snapshot())
    assert counts(raw) == dict.fromkeys(TABLES, 3) | {"loads": 2}


def test_one_change_stores_one_node_though_others_share_its_bucket(raw):
    write(raw, snapshot(views=2000))
    write(raw, snapshot(views=2000, person="Bo"))
    assert counts(raw) == dict.fromkeys(TABLES, 2000) | {"loads": 2, "resources": 2001, "owners": 2001}


def test_a_new_view_count_stores_that_count_and_no_node(raw):
    for views in 5, 3_000_000_000:
        write(raw, snapshot(usage=[Usage("db.s.v0", views, None), Usage("db.s.v1", 0, None)]))
    assert counts(raw) == dict.fromkeys(TABLES, 3) | {"loads": 2}
    assert sorted(raw.engine.rows(f"select view_count from {raw.table('usage')}")) == [(0,), (5,), (3_000_000_000,)]


def test_what_an_unfinished_load_left_is_stored_again(raw):
    write(raw, snapshot())
    raw.engine.execute(f"delete from {raw.table('loads')}")
    write(raw, snapshot())
    assert len(raw.stored("edges", "to_node_id")) == len(raw.stored("resources", "node_id")) == 3


def test_only_a_projects_load_claims_the_target(raw):
    write(raw, snapshot())
    write(raw, snapshot(feed="dbt", project="shop"))
    assert set(raw.stored("loads", "project", "target")) == {("warehouse", None), ("shop", "prod")}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"feed": "gossip"}, "no feed 'gossip'.* openlineage"),
        ({"evidence": "rumoured"}, "no evidence 'rumoured'.* parsed"),
    ],
)
def test_what_the_registry_lacks_is_refused_whole(raw, fault, message):
    write(raw, snapshot(views=1))
    with pytest.raises(LineageError, match=message):
        write(raw, snapshot(**fault))
    assert counts(raw) == dict.fromkeys(TABLES, 1)


def test_a_generator_cannot_be_hashed(raw):
    lazy = ColumnLineage("v", "v", "1", edges=iter([]))
    with pytest.raises(TypeError, match="v has no hash"):
        write(raw, Snapshot(feed="warehouse", nodes=[], lineages=[lazy]))
