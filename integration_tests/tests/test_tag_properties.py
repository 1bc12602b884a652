"""On random projects: DuckDB says which columns follow a tagged one, and each day's own graph what history must say."""

import json
import random
from collections import defaultdict

import duckdb
import pytest

from harness.editions import day
from lineage_graph.store.adapter import Adapter
from support.sketch import Sketch

COLUMNS = "a", "b", "c"
EXPRESSIONS = (
    "{0}",
    "{0}",
    "{0} + {1}",
    "coalesce(nullif({0}, 7), {1})",
    "case when {0} % 2 = 0 then {1} else 5 end",
    "cast(hash(cast({0} as varchar)) % 1000 as integer)",
    "sum({0}) over (partition by {1} % 3)",
    "lag({0}) over (order by {1}, id)",
    "{{'f': {0}, 'g': 1}}.f",
    "list_transform([1, 2], lambda v: v + {0})[1]",
    "41",
)
# Each keeps one row for each id, so that a value can be compared with what it was.
SHAPES = (
    "select id, {items} from {one}",
    "select * from (select id, {items} from {one}) as inner_query",
    "with named as (select id, b as a, c as b, a as c from {one}) select id, {items} from named",
    "select id, {items} from (select id, x.a, y.b, y.c from {one} as x join {two} as y using (id)) as joined",
    "select id, {items} from {one} where id < 20 union all select id, a, c, b from {two} where id >= 20",
    "select * replace (a * b as c) from {one}",
    "select id, max(a) as a, sum(b + c) as b, count(*) as c from {one} group by id",
    "select id, a, b, (select max(y.c) from {two} as y where y.id = x.id) as c from {one} as x",
)


def random_sql(chance, tables):
    items = (f"{chance.choice(EXPRESSIONS).format(*chance.sample(COLUMNS, 2))} as {name}" for name in COLUMNS)
    one, two = (f"{{{name}}}" for name in chance.choices(tables[-6:], k=2))
    return chance.choice(SHAPES).format(items=", ".join(items), one=one, two=two)


def values_of(models, source, scrambled):
    """By column, its value for each id. The scrambled column's values are drawn anew."""
    with duckdb.connect() as engine:
        engine.execute("attach ':memory:' as db; create schema db.s")
        drawn = (f"cast(hash(range, '{name}', {name == scrambled}) % 97 as integer) as {name}" for name in COLUMNS)
        engine.execute(f"create table db.s.{source} as select range as id, {', '.join(drawn)} from range(40)")
        values = {}
        for name, sql in models.items():
            engine.execute(f"create table db.s.{name} as {sql}")
            rows = engine.execute(f"select id, {', '.join(COLUMNS)} from db.s.{name}").fetchall()
            values |= {f"db.s.{name}.{each}": {row[0]: row[at] for row in rows} for at, each in enumerate(COLUMNS, 1)}
        return values


@pytest.mark.engines("duckdb")
def test_every_column_whose_values_follow_a_tagged_one_is_tagged(warehouse, tmp_path):
    chance, p, projects = random.Random(15), Sketch(), {}
    for source in (f"p{number}" for number in range(8)):
        p.table(source, ("id", *COLUMNS))["columns"] = {name: {"tags": [name]} for name in COLUMNS}
        models = projects[source] = {}
        for name in (f"{source}_m{number}" for number in range(12)):
            models[name] = p.select(name, random_sql(chance, [source, *models]))["compiled_code"]
        filtered = f"select id, b as a, b, c from {{{source}}} where a > 40 order by a limit 9"
        models[f"{source}_filtered"] = p.select(f"{source}_filtered", filtered)["compiled_code"]
    warehouse.run("refresh", p.saved(tmp_path), "--jobs", 1)
    tagged = defaultdict(set)
    for origin, node_id in warehouse.rows(
        "select origin_node_id, node_id from {g}.lineage_tags where evidence = 'parsed'"
    ):
        tagged[origin].add(node_id)

    followed = spared = 0
    for source, models in projects.items():
        before = values_of(models, source, None)
        for column in COLUMNS:
            after, found = values_of(models, source, column), tagged[f"db.s.{source}.{column}"]
            following = {
                name for name, was in before.items() if any(after[name].get(key, was[key]) != was[key] for key in was)
            }
            assert following - found == set(), (source, column)
            followed, spared = followed + len(following), spared + len(before.keys() - found)
            if column == "a":
                assert after[f"db.s.{source}_filtered.b"] != before[f"db.s.{source}_filtered.b"]
                assert not [name for name in found if "_filtered" in name]
    assert min(followed, spared) > 200


def editions(chance, project, days):
    """Each day some models are rewritten, and some tags and clears come or go."""
    names = [f"{project}_m{number}" for number in range(8)]
    tables, sql, said = [project, *names], {}, {}
    for number in range(days):
        for at in chance.sample(range(len(names)), 2) if sql else range(len(names)):
            sql[names[at]] = random_sql(chance, tables[: at + 1])
        for _ in range(3 if number else 8):
            meta = chance.choice([{}, {"pii": True}, {"phi": True}, {"lineage_clears": "pii"}, {"lineage_clears": "*"}])
            place = (
                chance.choice(list(said)) if number and not meta else (chance.choice(tables), chance.choice(COLUMNS))
            )
            said[place] = meta
        yield dict(sql), dict(said)


def sketch(name, number, sql, said):
    p = Sketch(name, generated_at=day(number), schema=name)
    p.table("h", ("id", *COLUMNS))
    for model, text in sql.items():
        p.select(model, text)
    for (table, column), meta in said.items():
        p.node(table)["columns"][column] = {"meta": meta}
    p.dashboard("board", "h_m7")
    return p


@pytest.mark.engines("duckdb", "postgres")
def test_history_has_for_each_day_what_a_graph_of_that_day_alone_has(warehouse, tmp_path):
    """Each day is also loaded as a project of its own, which has no past."""
    days, folders = list(editions(random.Random(3), "h", 6)), []
    for number, edition in enumerate(days, 1):
        folders += [
            sketch(name, number, *edition).saved(tmp_path / f"{name}_{number}") for name in ("long", f"day{number}")
        ]
    warehouse.run("refresh", *folders[4:], "--jobs", 1)
    warehouse.run("refresh", *folders[:4], "--jobs", 1)  # a backfill

    def rows(name, number):
        at = f"cast('{day(number)[:10]} 23:00:00' as timestamp)"
        query = f"""
            select node_id, tag, origin_node_id, hops, evidence from {{g}}.lineage_tags_history
            where origin_node_id like 'db.{name}.%' and valid_from <= {at} and (valid_to is null or valid_to > {at})
        """
        return sorted(repr(row).replace(f".{name}.", ".") for row in warehouse.rows(query))

    seen = [rows("long", number) for number in range(1, len(days) + 1)]
    assert seen == [rows(f"day{number}", number) for number in range(1, len(days) + 1)]
    assert len(set(map(tuple, seen))) == len(days) and all("exposure" in str(each) for each in seen)


def annotated(number, **columns):
    p = Sketch(generated_at=day(number))
    p.table("src", "id mail")
    p.select("stg", "select id, mail from {src}")["columns"] = columns
    p.select("mart", "select mail from {stg}")
    return p


@pytest.mark.engines("duckdb")
def test_a_changed_tag_is_no_other_change_and_nothing_new_runs_nothing(warehouse, tmp_path, monkeypatch):
    warehouse.run("refresh", annotated(1, mail={"tags": ["pii"]}, id={}).saved(tmp_path / "1"))
    edited = {"mail": {"tags": ["contact"], "description": "New."}, "id": {"meta": {"lineage_clears": "pii"}}}
    folder = annotated(2, **edited).saved(tmp_path / "2")
    assert json.loads(warehouse.run("diff", folder, "--format", "json").out)["changes"] == []
    assert "2 unchanged" in warehouse.run("refresh", folder).err
    query = """
        select change, subject, node_id, setting, old_value, new_value from {g}.lineage_changes
        where not is_baseline or subject = 'tag'
    """
    assert sorted(warehouse.rows(query)) == [
        ("added", "tag", "db.s.stg.id", "clears", None, "pii"),
        ("added", "tag", "db.s.stg.mail", "tag", None, "contact"),
        ("removed", "tag", "db.s.stg.mail", "tag", "pii", None),
    ]

    sent, send = [], Adapter._statement

    def record(adapter, name, caller):
        sent.append(caller().split(" as")[0])
        return send(adapter, name, caller)

    monkeypatch.setattr(Adapter, "_statement", record)
    warehouse.run("refresh", annotated(3, **edited).saved(tmp_path / "3"))
    written = " ".join(each for each in sent if "lineage_builds" not in each)
    assert "lineage_loads" in written and not any(word in written for word in ("_tag", "_copy", "_descriptions"))

    warehouse.run("retire", "shop")
    warehouse.run("refresh")
    assert (
        warehouse.rows("select * from {g}.lineage_tags")
        == warehouse.rows("select * from {g}.lineage_descriptions")
        == []
    )
    assert len(warehouse.rows("select * from {g}.lineage_tags_history where node_id = 'db.s.mart.mail'")) == 2
