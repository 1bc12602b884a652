"""Time warm `search`, `show` and `explain`, on names that were not asked before: answers.py [ARTIFACTS_DIR]"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from measure import LINEAGE, measure

from lineage_graph import Graph
from support.estate import write_estate

SAMPLED = 30
_COLUMNS = """
    select node_id, name from main_lineage.lineage_column_lineage
    group by all order by {} desc, node_id limit {}
"""


def time_answers(artifacts: Path, file: Path) -> None:
    measure([LINEAGE, "refresh", artifacts, "--duckdb", file])
    with duckdb.connect(file, read_only=True) as connection:
        computed = connection.execute(_COLUMNS.format("name", 10**9)).fetchall()
        (deepest,), (widest,) = (
            connection.execute(_COLUMNS.format(order, 1)).fetchall() for order in ("max(hops)", "count(*)")
        )
    warming, *columns = [*random.Random(1).sample(computed, SAMPLED + 1), deepest, widest]
    with Graph.open(duckdb=file) as graph:
        questions = {
            "search": lambda node_id, name: graph.search(_with_typo(name.rpartition(".")[2])),
            "show": lambda node_id, name: graph.show(node_id),
            "explain": lambda node_id, name: graph.explain(node_id),
        }
        for title, ask in questions.items():
            seconds = []
            for column in (warming, warming, *columns):
                started = time.perf_counter()
                ask(*column).to_text()
                seconds.append(time.perf_counter() - started)
            warm = seconds[2:]
            print(
                f"{title:8} first {seconds[0]:.2f} s; warm: median {statistics.median(warm):.3f} s, "
                f"deepest column {warm[-2]:.3f}, widest {warm[-1]:.3f}, slowest {max(warm):.3f} (goal: under 0.2)"
            )


def _with_typo(name: str) -> str:
    middle = len(name) // 2
    return name[:middle] + name[middle + 1 :] if len(name) > 4 else name


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) < 2:
            write_estate(scratch, models=1000)
        time_answers(Path(sys.argv[1] if len(sys.argv) > 1 else scratch), Path(scratch, "graph.duckdb"))
