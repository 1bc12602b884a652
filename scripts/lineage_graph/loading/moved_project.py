"""Refuse artifacts that would move a whole project, as those of a dev target would."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lineage_graph.errors import LineageError
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.loading.stored_snapshots import StoredSnapshots
from lineage_graph.progress import counted

_WHOLE = 0.8  # some models have a fixed schema, and so stay put on every target


class Outline(NamedTuple):
    observed_at: datetime
    manifest: Path
    project: str
    models: dict[str, str]  # node ids, by unique_id


def outline_of(project: Project) -> Outline:
    relations = (each for each in project.resources.values() if each.is_own_model and each.node_id != each.unique_id)
    models = {each.unique_id: project.graph_id(each.node_id) for each in relations}
    return Outline(project.observed_at, project.artifacts.manifest_path, project.name, models)


def require_same_place(outlines: Iterable[Outline], earlier: StoredSnapshots) -> None:
    first: dict[str, dict[str, str]] = {}  # for a project that is new to the graph
    for observed_at, manifest, project, models in outlines:
        stored = earlier.relations_near(project, observed_at) or first.setdefault(project, models)
        pairs = [(stored[unique_id], node_id) for unique_id, node_id in models.items() if unique_id in stored]
        moved = [(old, new) for old, new in pairs if old.rpartition(".")[0] != new.rpartition(".")[0]]
        if moved and len(moved) >= _WHOLE * len(pairs):
            raise LineageError(
                f"The artifacts in {manifest.parent} would move {len(moved)} of {project}'s "
                f"{counted(len(pairs), 'model')} to other schemas, such as {moved[0][0]} to {moved[0][1]}. "
                "They seem to come from a dev target, or to have another --namespace. "
                "If the project has really moved, use --force."
            )
