"""Random queries, judged by DuckDB. For a longer run: LINEAGE_SEEDS=1000:6000 pytest test_query_properties.py"""

import os
from collections import Counter
from random import Random

import pytest

from support.cases import SCHEMA, analysed, connect, output_names
from support.queries import generate_query

SEEDS = range(*map(int, os.environ.get("LINEAGE_SEEDS", "0:300").split(":")))
TABLES = {"t": ("k", "a", "b", "c"), "u": ("k", "a", "d", "e"), "v": ("x", "b", "d")}
COLUMNS = [(table, column) for table, columns in TABLES.items() for column in columns]
TYPED = {f"{SCHEMA}.{table}": dict.fromkeys(columns, "int") for table, columns in TABLES.items()}


@pytest.fixture(scope="module")
def database():
    """TABLES, and two schemas per column in which that column is dropped or scrambled."""
    random = Random(0)
    with connect() as connection:
        for table, columns in TABLES.items():
            rows = ", ".join(str(tuple(random.randint(0, 4) for _ in columns)) for _ in range(7))
            connection.execute(f"create table {table} as from (values {rows}) as made ({', '.join(columns)})")
        for table, column in COLUMNS:
            scrambled = f"replace ((({column} + rowid + 1) % 5)::int as {column})"
            for change, star in (("dropped", f"exclude ({column})"), ("scrambled", scrambled)):
                schema = f"db.{change}_{table}_{column}"
                connection.execute(f"create schema {schema}")
                for each in TABLES:
                    items = f"* {star}" if each == table else "*"
                    connection.execute(f"create table {schema}.{each} as select {items} from {SCHEMA}.{each}")
        # Only binding and results matter here, and planning would take most of the time.
        yield connection.execute("pragma disable_optimizer")


def compiling_query(seed, database):
    random = Random(seed)
    database.execute(f"use {SCHEMA}")
    while True:
        sql = generate_query(random, TABLES)
        if names := output_names(database, sql):
            return sql, names


def rows_of(database, schema, sql):
    return database.execute(f"use {schema}").execute(sql).fetchall()


def projected(rows, positions):
    return Counter(tuple(row[position] for position in positions) for row in rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_duckdb_agrees(seed, database):
    sql, names = compiling_query(seed, database)
    result = analysed("duckdb", TYPED, sql)
    assert (result["status"], list(result["columns"])) == ("parsed", names), f"{result['reason']}: {sql}"
    rows = rows_of(database, SCHEMA, sql)
    required = {edge.from_node_id: edge for edge in result["edges"] if edge.edge_type == "required"}

    for table, column in COLUMNS:
        if f" {table} " not in f"{sql.replace(')', ' ')} ":
            continue
        node = f"{SCHEMA}.{table}.{column}"
        edge = required.get(node)
        # Of columns merged under one name, any one will do.
        is_predicted = edge is not None and (not edge.drop_group or edge.detail == "position")
        if output_names(database.execute(f"use db.dropped_{table}_{column}"), sql) is None:
            assert is_predicted, f"missed that dropping {table}.{column} breaks {sql}"
        else:
            assert not (is_predicted and edge.evidence == "parsed"), f"{table}.{column} is not required by {sql}"

        if node not in result["rows"]:
            unaffected = [i for i, name in enumerate(names) if node not in result["columns"][name]]
            after = rows_of(database, f"db.scrambled_{table}_{column}", sql)
            is_same = projected(after, unaffected) == projected(rows, unaffected)
            assert is_same, f"missed that {table}.{column} changes {sql}"
