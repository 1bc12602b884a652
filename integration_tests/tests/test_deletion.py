"""Delete every candidate, in the order given, and let DuckDB say whether anything that is used has changed."""

import os
import random
from contextlib import suppress
from itertools import groupby

import duckdb
import jinja2
import pytest
import yaml

from harness.deletions import BuiltProject
from lineage_graph.package import PACKAGE_DIR
from support.queries import generate_query
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb")
RETAIL = PACKAGE_DIR / "integration_tests/retail"
ISLANDS, MODELS = 24, 6
# {one} and {two} are earlier tables; <a> and <b> are columns of the first, and <c> one of the second.
SHAPES = [
    "select * from {one}",
    "select * from {one} where <a> > 0",
    "select * exclude (<a>) from {one}",
    "select *, <a> + <b> as <new> from {one}",
    "select <a>, <b>, <b> * 2 as <new> from {one}",
    "select <a>, <b>, 7 as <new> from {one}",
    "select <a>, sum(<b>) as <new>, count(*) as <new>_n from {one} group by 1",
    "select <a>, <b> % 2 as <new>, count(*) as <new>_n from {one} group by all",
    "select distinct <a>, <b> from {one}",
    "select distinct * from {one}",
    "select <a> from (select distinct * from {one})",
    "select <a>, <b> from {one} order by 2, 1 limit 3",
    "select <a>, <b>, rank() over (order by <b>) as <new> from {one} qualify <new> < 3",
    "select l.*, r.<c> as <new> from {one} l left join {two} r on l.<a> = r.<c>",
    "select * from {one} natural join {two}",
    "select * from {one} where <a> in (select r.<c> from {two} r)",
    "select * from {one} union all select * from {two}",
    "select * from {one} except select * from {two}",
    "select * from {one} union all by name select * from {two}",
    "select <a> from (select * from {one} union all select * from {two})",
    "select <a>, <b> as <new> from {one} union all select <c>, 0 from {two}",
    "select <a>, 1 as <new> from {one} union select <c>, 2 from {two}",
    "select count(*) as <new> from {one}",
]


def add_retail(project):
    """The demo's models, on its seeds, for its exposures."""
    for seed in sorted(RETAIL.glob("seeds/*.csv")):
        project.add_source(seed.stem, f"from read_csv('{seed}')")
    calls = {"ref": "{{{}}}".format, "source": "{{raw_{1}}}".format, "config": lambda **_: "", "is_incremental": bool}
    pending = [(file.stem, jinja2.Template(file.read_text()).render(calls)) for file in RETAIL.glob("models/*/*.sql")]
    while pending:
        ready = [each for each in sorted(pending) if not any(f"{{{other}}}" in each[1] for other, _ in pending)]
        for name, sql in ready:
            project.add_model(name, sql)
            pending.remove((name, sql))
    for exposure in yaml.safe_load((RETAIL / "models/reports/_exposures.yml").read_text())["exposures"]:
        columns = exposure.get("config", {}).get("meta", {}).get("columns")
        project.add_use(exposure["depends_on"][0].split("'")[1], columns)


def add_island(project, dice, island, write):
    names = [f"{island}_s{number}" for number in range(2)]
    for name in names:
        rows = ", ".join(str(tuple(dice.randrange(4) for _ in range(4))) for _ in range(7))
        project.add_source(name, f"from (values {rows}) t(a, b, c, k)")
    while len(names) < 2 + MODELS:
        name = f"{island}_m{len(names)}"
        with suppress(duckdb.Error):  # such as a union of unequal widths
            sql = write(dice, {each: list(project.columns(each)) for each in names[-3:]}, f"c{len(names)}")
            project.add_model(name, sql, materialized=dice.choice(["view"] * 4 + ["ephemeral"]))
            names.append(name)
    for table in dice.sample(names[-3:], dice.choice((1, 1, 2))):
        columns = list(project.columns(table))
        project.add_use(table, dice.choice([None, [], *([dice.choice(columns)] for _ in range(6))]))


def shaped_query(dice, tables, new):
    one, two = dice.choices(list(tables), k=2)
    sql = dice.choice(SHAPES).replace("{one}", f"{{{one}}}").replace("{two}", f"{{{two}}}").replace("<new>", new)
    if len(tables[one]) < 2:
        return f"select *, 5 as {new} from {{{one}}}"
    first, second = dice.sample(tables[one], 2)
    return sql.replace("<a>", first).replace("<b>", second).replace("<c>", dice.choice(tables[two]))


def free_query(dice, tables, _):
    return generate_query(dice, {f"{{{name}}}": columns for name, columns in tables.items()})


@pytest.fixture(scope="module")
def judged(new_warehouse):
    dice, sketch, warehouse = random.Random(int(os.environ.get("SEED", "1"))), Sketch(), new_warehouse()
    projects = {name: BuiltProject(sketch) for name in ("retail", "shaped", "free")}
    add_retail(projects["retail"])
    for number in range(ISLANDS):
        add_island(projects["shaped"], dice, f"shaped{number}", shaped_query)
        add_island(projects["free"], dice, f"free{number}", free_query) if number % 2 else None
    warehouse.run("refresh", sketch.saved(warehouse.folder / "target"))
    return projects, warehouse


def delete_candidates(project, warehouse):
    """Builds the project after each table. Returns the names that it deleted."""
    rows = warehouse.rows("select name, action from {g}.lineage_deletion_candidates order by deletion_order")
    rows = [(*name.removeprefix("raw.").partition(".")[::2], action) for name, action in rows]
    rows = [row for row in rows if row[0] in project.models or row[0] in project.sources]
    for table, group in groupby(rows, key=lambda row: row[0]):
        actions = {column: action for _, column, action in group}
        project.delete_table(table) if "" in actions else project.delete_columns(table, actions)
        island = table.partition("_")[0] + "_" if table.startswith("shaped") else ""
        project.build(name for name in project.models if name.startswith(island))
    assert [(table, column) for table, column, _ in rows if column and column in project.columns(table)] == []
    return {f"{table}.{column}".rstrip(".") for table, column, _ in rows}


def test_the_demo_gives_its_exposures_the_same_without_its_candidates(judged):
    project, before = judged[0]["retail"], judged[0]["retail"].used_values()
    deleted = delete_candidates(project, judged[1])
    assert project.used_values() == before
    assert all(before)
    assert {"legacy_orders", "stg_payments", "raw_payments", "stg_customers.signed_up_on"} <= deleted


def test_random_projects_give_their_exposures_the_same_without_their_candidates(judged):
    project, before = judged[0]["shaped"], judged[0]["shaped"].used_values()
    deleted = delete_candidates(project, judged[1])
    assert project.used_values() == before
    columns = [name for name in deleted if "." in name]
    assert len(columns) > ISLANDS
    assert len(deleted) - len(columns) > ISLANDS


def test_in_any_query_the_values_of_a_dead_column_do_not_matter(judged):
    """These queries are too tangled to edit by rule, so each dead column is overwritten instead."""
    project, before = judged[0]["free"], judged[0]["free"].used_values()
    dead = judged[1].rows("select name from {g}.lineage_usage where leads_to_use = 'no' and node_type = 'column'")
    dead = [name.removeprefix("raw.").split(".") for (name,) in dead if name.removeprefix("raw.").startswith("free")]
    for table, column in dead:
        if table in project.sources:
            project.db.execute(f"update db.s.{table} set {column} = 100 + rowid")
        else:
            project.models[table] = f'select * replace (-1 as "{column}") from ({project.models[table]})'
    project.build(project.models)
    assert project.used_values() == before
    assert len(dead) > ISLANDS
