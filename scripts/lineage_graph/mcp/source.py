"""Where the tools get their answers. Nothing connects before the first call, so the server starts without a graph."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from lineage_graph.branch import diff_branch
from lineage_graph.graph import Graph, find_destination
from lineage_graph.progress import say
from lineage_graph.report import Report

# Longer than the pause between a writer's tries for a DuckDB file, so that no run of calls can keep it out.
_GAP_SECONDS = 0.08


class Source:
    def __init__(self, connection: dict[str, Any]) -> None:
        """`connection` has the options of `Graph.open`."""
        self._connection = connection
        self._graph: Graph | None = None
        self._turn, self._free_at = threading.Lock(), 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One call at a time. Whatever a driver or dbt prints stays off the protocol's stream."""
        with self._turn, redirect_stdout(sys.stderr):
            time.sleep(max(self._free_at - time.monotonic(), 0))
            try:
                yield
            finally:
                self._free_at = time.monotonic() + _GAP_SECONDS

    @property
    def graph(self) -> Graph:
        if self._graph is None:
            destination = find_destination(**self._connection)
            for notice in destination.notices:
                say(notice)
            self._graph = Graph(destination)
        return self._graph

    def diff(self, folder: str | None, base: str | None, **options: Any) -> Report:
        """An agent names paths from the project, wherever its client started the server."""
        project = Path(self._connection.get("project_dir") or "")
        branch_folder, base_folder = (project / each if each else None for each in (folder, base))
        return diff_branch(branch_folder, base_folder, **self._connection, **options)

    def close(self) -> None:
        if self._graph:
            self._graph.close()
