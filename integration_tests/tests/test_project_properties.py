"""Seeded random projects, with DuckDB as the judge of what a drop breaks and what a scramble changes."""

import os
import random
from collections import defaultdict

import duckdb
import pytest

from support import drop_oracle
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb")
ISLANDS, MODELS = 30, 8
# {one} and {two} are earlier tables; <a> and <b> are columns of the first, and <c> one of the second.
SHAPES = [
    "select * from {one}",
    "select * from {one}",
    "select * from {one} where <a> > 1",
    "select * exclude (<a>) from {one}",
    "select *, <a> + <b> as <new> from {one}",
    "select <a>, <b> * 2 as <new> from {one}",
    "select <a>, sum(<b>) as <new> from {one} group by 1",
    "select <a> from (select distinct * from {one})",
    "select l.*, r.<c> as <new> from {one} l left join {two} r on l.<a> = r.<c>",
    "select * from {one} where <a> in (select r.<c> from {two} r)",
    "select * from {one} union all select * from {two}",
    "select * from {one} union all by name select * from {two}",
    "select <a> from (select * from {one} union all by name select * from {two})",
    "with idle as (select <c> from {two}) select * from {one}",
    "select count(*) as <new> from {one} where <a> < <b>",
]


class Generated:
    def __init__(self, seed):
        self.random, self.sketch, self.columns = random.Random(seed), Sketch(), {}
        self.db = duckdb.connect(config={"threads": 1})
        self.db.execute("attach ':memory:' as db; create schema db.s")
        for island in range(ISLANDS):
            names = [self._source(f"i{island}_s{number}") for number in range(2)]
            while len(names) < 2 + MODELS:
                names += filter(None, [self._model(f"i{island}_m{len(names)}", names)])

    def _source(self, name):
        self.columns[name] = ["w", "x", "y", "z"]
        rows = ", ".join(str(tuple(self.random.randrange(4) for _ in range(4))) for _ in range(5))
        self.db.execute(f"create table db.s.{name} as from (values {rows}) t(w, x, y, z)")
        self.sketch.table(name, self.columns[name])
        return name

    def _model(self, name, earlier):
        one, two = self.random.choices(earlier[-4:], k=2)
        sql = self.random.choice(SHAPES).replace("{one}", f"{{{one}}}").replace("{two}", f"{{{two}}}")
        for slot, table in (("<a>", one), ("<b>", one), ("<c>", two)):
            sql = sql.replace(slot, self.random.choice(self.columns[table]))
        sql, is_ephemeral = sql.replace("<new>", f"c{len(earlier)}"), self.random.random() < 0.2
        try:
            self.db.execute(f"create view db.s.{name} as " + sql.replace("{", "db.s.").replace("}", ""))
        except duckdb.Error:  # a union of unequal widths, or no column left
            return None
        types = {row[0]: row[1] for row in self.db.execute(f"describe db.s.{name}").fetchall()}
        self.columns[name] = list(types)
        kind = "ephemeral" if is_ephemeral else "view"
        self.sketch.select(name, sql, catalog=None if is_ephemeral else types, materialized=kind)
        return name

    def contents(self, island):
        names = (name for name in self.columns if name.startswith(f"{island}_m"))
        return {name: sorted(self.db.execute(f"from db.s.{name}").fetchall(), key=repr) for name in names}


@pytest.fixture(scope="module")
def judged(new_warehouse):
    generated, warehouse = Generated(int(os.environ.get("SEED", "1"))), new_warehouse()
    folder = generated.sketch.saved(warehouse.folder / "target")
    warehouse.run("refresh", folder)
    said = defaultdict(dict)
    query = "select root_node_id, name, on_drop, is_blocked, on_change from {g}.lineage_column_impact"
    for root, name, *verdicts in warehouse.rows(query):
        said[root.removeprefix("db.s.")][name] = verdicts
    return generated, drop_oracle.Project(folder), said


def test_drops_break_what_was_predicted_and_nothing_else(judged):
    _, oracle, said = judged
    stored = {unique_id.split(".")[-1] for unique_id in oracle.models}
    wrong, breaks = [], 0
    for unique_id, columns in oracle.columns.items():
        for column, _ in columns if len(columns) > 1 else ():
            root = f"{unique_id.split('.')[-1]}.{column}"
            truth = {each.split(".")[-1]: kind for kind, hit in oracle.drop(unique_id, column).items() for each in hit}
            breaks += list(truth.values()).count("breaks")
            for name in stored:
                verdict, is_blocked, _ = said[root].get(name, (None, False, None))
                predicted = verdict if verdict in ("breaks", "loses_column") else None
                # Below a break, the oracle goes on as if that model had been repaired; the graph says blocked.
                if predicted != truth.get(name) and verdict != "may_break" and not is_blocked:
                    wrong.append((root, name, verdict, truth.get(name)))
    assert wrong == []
    assert breaks > 100


def test_scrambles_change_only_what_was_predicted(judged):
    generated, _, said = judged
    missed, changes = [], 0
    for source in (name for name in generated.columns if "_s" in name):
        island = source.split("_")[0]
        before = generated.contents(island)
        for column in generated.columns[source]:
            generated.db.execute(f"begin; update db.s.{source} set {column} = ({column} * 3 + rowid + 1) % 4")
            for name, rows in generated.contents(island).items():
                allowed = ("rows_change", "may_change", *["values_change"] * (len(rows) == len(before[name])))
                changes += rows != before[name]
                if rows != before[name] and said[f"{source}.{column}"].get(name, [None] * 3)[2] not in allowed:
                    missed.append((source, column, name))
            generated.db.execute("rollback")
    assert missed == []
    assert changes > 100
