"""Whatever names, times and numbers raw holds, the graph builds, and keeps the names whole."""

import random
from datetime import datetime
from itertools import pairwise

from lineage_graph.hashing import content_hash
from lineage_graph.records import (
    Annotation,
    Annotations,
    Column,
    ColumnLineage,
    Edge,
    Node,
    Observation,
    Observations,
    ObservedContent,
    Owner,
    Result,
    Seed,
    SeedRow,
    Snapshot,
)
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write
from lineage_graph.times import utc_now

PIECES = [*"abcXYZ019 .,%_!*?\\'\"`$;\t\r\n\x01\x1b\x1f\x7f", "é", "İ", "表", "🙂", "\u202e", "--", "{{", "%s"]
LENGTHS = (1, 3, 64, 256, 2_700, 9_000)
TIMES = (datetime.min, datetime(1969, 12, 31), datetime(2038, 1, 20), datetime.max, utc_now())
NUMBERS = (0, -1, 2**31 - 1, -(2**31))
KINDS = ("tag", "label", "clears", "description")


def odd_loads(chance):
    """Returns the loads, and a chain of columns that they state, each made from the one before."""

    def text(length=None):  # random, since Postgres compresses what it indexes
        return "".join(chance.choices(PIECES, k=length or chance.choice(LENGTHS)))

    tables = [f"t{length}.{text(length)}" for length in chance.sample(LENGTHS, len(LENGTHS))]
    columns = [f"{table}.{text()}" for table in tables]
    nodes, lineages = [], []
    for at, (table, column) in enumerate(zip(tables, columns, strict=True)):
        parents = [Edge.between_assets(tables[at - 1], table, "depends_on", "ref", "declared")] if at else []
        values = [Edge(tables[at - 1], columns[at - 1], column, "value", "copied", "parsed")] if at else []
        described = {
            name: text() + "\0\ud800" for name in ("full_name", "description", "criticality", "ready_by", "url")
        }
        owners = [Owner("meta", text(), text())]
        nodes.append(
            Node(
                table,
                "model",
                text(),
                code_hash="1",
                hash=content_hash([table]),
                edges=parents,
                owners=owners,
                **described,
            )
        )
        listed = [Column(table, column, "parsed", text(), text(), text(), chance.choice(NUMBERS))]
        lineages.append(ColumnLineage(table, table, "1", columns=listed, edges=values))
    results = [Result(chance.choice(tables), "success", at, chance.choice(TIMES)) for at in TIMES]
    project = {"feed": "dbt", "project": text(), "nodes": nodes, "lineages": lineages, "results": results}
    project["annotations"] = [
        Annotations(table, [Annotation(table, name, kind, text()) for name in (None, text(), own) for kind in KINDS])
        for table, own in ((table, column[len(table) + 1 :]) for table, column in zip(tables, columns, strict=True))
    ]
    loads = [Snapshot(**project, observed_at=at, sql_at=at) for at in chance.sample(TIMES, len(TIMES))]

    job = Node(f"job.{text()}", "job", text())
    reads = [
        Edge(table, table, job.node_id, "depends_on", "input", "observed", False, None, False, job.node_id)
        for table in tables
    ]
    content = ObservedContent(content_hash([job]), [job], reads)
    runs = [
        Observation(text(9), number, "p", job.node_id, text(), True, None, content.hash, "success", at, at, 2**31 - 1)
        for at in TIMES
        for number in NUMBERS
    ]
    span = {"observed_since": datetime.min, "observed_at": datetime.max}
    loads.append(Observations(feed="access_history", observations=runs, contents=[content], **span))

    for seed, kind in (("owners", "owner"), ("planned_changes", "drop"), ("links", None), ("systems", None)):
        cells = (
            {"asset": asset, "kind": kind, "notice_days": days, "dated_on": str(at), "entry_hash": text(20)}
            | {name: text() for name in ("person", "email", "team", "description")}
            | ({} if kind else {"target": chance.choice(tables)})
            for at in TIMES
            for days in NUMBERS
            for asset in (chance.choice(tables), chance.choice(("*", text())))
        )
        rows = [SeedRow.from_macro(each) for each in cells]
        loads.append(Seed(name=seed, project=project["project"], rows=rows, hash=content_hash(rows)))
    tagging = (
        {"asset": asset, "column_name": name, "kind": text(), "status": status, "entry_hash": text(20)}
        for asset in (chance.choice(tables), "*")
        for name in (None, "*", text())
        for status in ("tag", "clears")
    )
    rows = [SeedRow.from_macro(each) for each in tagging]
    loads.append(Seed(name="tags", project=project["project"], rows=rows, hash=content_hash(rows)))
    return loads, columns


def test_nothing_in_raw_stops_a_build(warehouse):
    chance = random.Random(14)
    for _ in range(1 if warehouse.engine == "snowflake" else 2):  # a build and an update; the emulator is slow
        loads, columns = odd_loads(chance)
        with warehouse.connect() as engine:
            raw = Raw(engine)
            for load in loads:
                write(raw, load)
        warehouse.run("refresh")
        pairs = warehouse.rows("select from_node_id, to_node_id from {g}.lineage_edges where edge_type = 'value'")
        assert set(pairwise(columns)) <= set(pairs)
