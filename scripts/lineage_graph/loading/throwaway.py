"""Build a graph of one set of artifacts, for a single question."""

from dataclasses import replace

from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.project_analysis import analyse_project
from lineage_graph.feeds.dbt.snapshot import snapshot_of
from lineage_graph.feeds.seeds.files import SeedRows, seed_of
from lineage_graph.sql.workers import Workers
from lineage_graph.store.build import build_graph
from lineage_graph.store.connection import connect
from lineage_graph.store.destination import Destination
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write
from lineage_graph.times import utc_now


def build_throwaway(project: Project, seeds: dict[str, SeedRows], destination: Destination, workers: Workers) -> None:
    """It is dated now, since a merge base is the right thing to compare with however old it is."""
    snapshot, now = snapshot_of(project, analyse_project(project, workers), variables=destination.variables), utc_now()
    snapshot = replace(snapshot, observed_at=now, sql_at=now, catalog_at=snapshot.catalog_at and now, results=[])
    with connect(destination) as engine:
        raw = Raw(engine)
        write(raw, snapshot)
        for name, rows in seeds.items():
            write(raw, seed_of(name, rows, project.name))
    build_graph(destination, say=lambda _: None)
