"""Ninety days of a made-up project of 1,000 models, of which about 1% are edited each day."""

import tempfile
from pathlib import Path

import duckdb
from measure import LINEAGE, measure

from support.estate import write_estate

DAYS, MODELS = 90, 1000


def raw_rows(graph: Path) -> int:
    query = "select sum(estimated_size) from duckdb_tables() where table_name like 'lineage_raw_%'"
    with duckdb.connect(graph, read_only=True) as database:
        return int(database.execute(query).fetchall()[0][0])


def main(scratch: Path) -> None:
    graph, seconds, rows = scratch / "graph.duckdb", {}, {}
    folders = [scratch / f"day{day}" for day in range(DAYS + 1)]
    for day, folder in enumerate(folders):
        write_estate(folder, MODELS, day=day)
    for day in (0, 1, DAYS):
        if day == DAYS:
            measure([LINEAGE, "load", *folders[2:DAYS], "--duckdb", graph])
        seconds[day] = measure([LINEAGE, "refresh", folders[day], "--duckdb", graph]).seconds
        rows[day] = raw_rows(graph)
        print(f"day {day:2}: refresh {seconds[day]:5.1f} s, {rows[day]:,} raw rows")
    daily = (rows[DAYS] - rows[0]) / DAYS / rows[0]
    print(f"day {DAYS} takes {seconds[DAYS] / seconds[1]:.2f} times day 1; a day adds {daily:.1%} of the first load")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
