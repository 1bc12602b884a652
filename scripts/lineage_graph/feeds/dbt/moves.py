"""Refuse artifacts that would move a whole project, as those of a dev target would."""

from lineage_graph.errors import LineageError
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.warehouse.raw import Raw

_WHOLE = 0.8  # some models have a fixed schema, and so stay put on every target


def require_same_place(project: Project, raw: Raw) -> None:
    stored = raw.models_near(project.name, project.observed_at)
    relations = (each for each in project.resources.values() if each.is_own_model and each.node_id != each.unique_id)
    pairs = [(stored[each.unique_id], project.graph_id(each.node_id)) for each in relations if each.unique_id in stored]
    moved = [(old, new) for old, new in pairs if old.rpartition(".")[0] != new.rpartition(".")[0]]
    if moved and len(moved) >= _WHOLE * len(pairs):
        raise LineageError(
            f"The artifacts in {project.artifacts.folder} would move {len(moved)} of {project.name}'s {len(pairs)} "
            f"models to other schemas, such as {moved[0][0]} to {moved[0][1]}. They seem to come from a dev target, "
            "or to have another --namespace. If the project has really moved, use --force."
        )
