"""Load 500 and 5,000 made-up charts of each BI tool from files, then build the graph and ask it.

PYTHONPATH=scripts/tests python benchmarks/bi.py [TOOL]...
"""

import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from measure import LINEAGE, measure

from lineage_graph.feeds.bi.readers import TOOLS
from support.sketch import Sketch

SIZES = 500, 5000
TABLES, COLUMNS = 500, 30  # at least as many as any tool's charts read


def write_project(folder: Path) -> Path:
    project, columns = Sketch(adapter="postgres"), [f"c{number}" for number in range(COLUMNS)]
    for number in range(TABLES):
        project.table(f"raw{number}", columns)
        project.select(f"t{number}", f"select {', '.join(columns)} from {{raw{number}}}")
    saved: Path = project.saved(folder)
    return saved


def run(tool: str, charts: int, dbt_only: Path, folder: Path) -> None:
    (files := folder / f"{tool}{charts}").mkdir()
    source = import_module(f"support.made_up_{tool}").write(files, charts)
    graph = shutil.copy(dbt_only, folder / dbt_only.name)
    load = ["load-bi", tool, source]
    for title, command in ("load", load), ("refresh", ["refresh"]), ("impact", ["impact", "t0.c0"]), ("reload", load):
        before = _processor_seconds()
        cost = measure([LINEAGE, *command, "--duckdb", graph])
        busy = _processor_seconds() - before
        print(
            f"{tool:9}{charts:6,} {title:8}{cost.seconds:7.1f} s{busy:7.1f} s of CPU{cost.megabytes:6.0f} MB",
            flush=True,
        )


def _processor_seconds() -> float:
    """Unlike the clock, it hardly counts what else the machine is doing."""
    return os.times().children_user + os.times().children_system


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dbt_only = write_project(folder / "target") / "graph.duckdb"
        measure([LINEAGE, "refresh", dbt_only.parent, "--duckdb", dbt_only])
        for tool in sys.argv[1:] or TOOLS:
            for charts in SIZES:
                run(tool, charts, dbt_only, folder)
