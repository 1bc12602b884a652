"""Load folders of dbt artifacts into raw."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lineage_graph.feeds.dbt.project import Project, read_project
from lineage_graph.feeds.dbt.project_analysis import Results, analyse_project
from lineage_graph.feeds.dbt.snapshot import snapshot_of
from lineage_graph.feeds.dbt.version_pointers import pointer_snapshot
from lineage_graph.loading.literals import Literals
from lineage_graph.loading.moved_project import outline_of, require_same_place
from lineage_graph.loading.stored_snapshots import StoredSnapshots
from lineage_graph.progress import counted, say
from lineage_graph.sql.workers import Workers
from lineage_graph.store.connection import connect
from lineage_graph.store.destination import Destination
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write

_LISTED_FAILURES = 5


def load_artifacts(
    folders: Sequence[Path],
    destination: Destination,
    workers: Workers,
    force: bool = False,
    namespace: str | None = None,
) -> str:
    """Each folder is one load. All are read first, so that a bad file stops them all. Returns the newest's project."""
    only = read_project(folders[0], namespace) if len(folders) == 1 else None  # else one in memory at a time
    outlines = sorted(outline_of(only or read_project(folder, namespace)) for folder in folders)
    literals = Literals(destination.variables)
    with connect(destination) as engine:
        raw = Raw(engine)
        earlier = StoredSnapshots(raw)
        if not force:
            for name in sorted({outline.project for outline in outlines}):
                raw.require_writing_target(name)
            require_same_place(outlines, earlier)
        written: set[str | None] = set()
        for outline in outlines:
            project = only or read_project(outline.manifest, namespace)
            for warning in project.warnings():
                say(warning)
            if (retired := earlier.retired_at(project.name)) and retired > project.observed_at:
                say(f"{project.name} was retired after these artifacts were made, so they add only to its history.")
            stored = raw.stored("analyses", "analysis_hash", "summary")
            results = analyse_project(project, workers, literals.reusable(dict(stored)))
            snapshot = snapshot_of(project, results, earlier.last_load(project.name), destination.variables)
            write(raw, literals.fit_to_store(snapshot, project.naming.engine))
            pointers = pointer_snapshot(project, results, workers)
            if pointers.nodes or pointers.scope in earlier.open_scopes(pointers.feed) | written:
                write(raw, pointers)
                written.add(pointers.scope)
            _report(project, results)
    return project.name


def _report(project: Project, results: Results) -> None:
    models = [each for each in project.resources.values() if each.is_own_model]
    statuses = Counter(results.summary(each.unique_id).status.replace("_", " ") for each in models)
    unchanged = sum(results.hashes[each.unique_id] not in results.fresh for each in models)
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common()) or "none"
    reused = f"; {unchanged:,} unchanged" if unchanged else ""
    loaded = f"{project.name} as of {project.observed_at:%Y-%m-%d %H:%M} UTC"
    say(f"Loaded {loaded}: {counted(len(project.resources), 'resource')}. Models: {counts}{reused}.")
    failed = [(uid, summary) for uid in sorted(results.hashes) if (summary := results.summary(uid)).status == "failed"]
    for unique_id, summary in failed[:_LISTED_FAILURES]:
        say(f"  {unique_id} keeps only its table lineage: {summary.reason}.")
    if len(failed) > _LISTED_FAILURES:
        say(f"  {len(failed) - _LISTED_FAILURES} more failed; lineage_coverage lists them.")
