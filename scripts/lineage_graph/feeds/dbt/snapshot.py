"""A project and its analyses, as records."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from lineage_graph.feeds.dbt.annotations import annotations_of
from lineage_graph.feeds.dbt.artifacts import Json
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.project_analysis import Results
from lineage_graph.feeds.dbt.resources import Resource, owners
from lineage_graph.feeds.dbt.settings import ProjectSettings, Settings
from lineage_graph.hashing import content_hash
from lineage_graph.records import Column, ColumnLineage, Definition, Edge, Node, Result, SeedRow, Snapshot, Table
from lineage_graph.sql.units import Analysis
from lineage_graph.store.macros import package_macros
from lineage_graph.times import timestamp

MAX_DESCRIPTION = 4000
# These write run_results.json too, where "success" does not mean built.
_BUILDS_NOTHING = ("compile", "generate", "docs", "run-operation", "show", "parse", "list")


class LastLoad(NamedTuple):
    """By unique_id, what a load need not work out again for a resource that is unchanged."""

    settings: dict[str, Settings]
    field_hashes: dict[str, str]


def snapshot_of(
    project: Project, analysed: Results, last: LastLoad | None = None, variables: Mapping[str, object] | None = None
) -> Snapshot:
    settings = ProjectSettings(project, last.settings if last else None)
    fields = {uid: text for uid, text in last.field_hashes.items() if uid in settings.unchanged} if last else {}
    # With no compiled SQL at all, the only news is of the models' macros.
    has_sql = any(each.compiled_sql for each in project.resources.values())
    current = {uid: digest for uid, digest in analysed.hashes.items() if has_sql or project.resources[uid].is_own_model}
    fresh = [_lineage(digest, *each, project) for digest, each in analysed.fresh.items()]
    tables = [_table(each, project) for each in project.producers.values() if each.catalog]
    return Snapshot(
        feed="dbt",
        project=project.name,
        route="artifacts",
        observed_at=project.observed_at,
        nodes=list(declarations(project, known_fields=fields).values()),
        lineages=[each for each in fresh if current.get(each.unique_id) == each.hash],
        stored_lineages={uid: digest for uid, digest in current.items() if digest not in analysed.fresh},
        drafts=[each for each in fresh if current.get(each.unique_id) != each.hash],
        tables=tables or None,
        definitions=[Definition(uid, sorted(each.values())) for uid, each in settings.by_id.items()],
        annotations=annotations_of(project, settings.files, variables or {}),
        results=run_results(project),
        sql_at=project.observed_at if has_sql else None,
        catalog_at=project.catalogued_at if tables else None,
        adapter=project.naming.engine,
        dbt_version=project.metadata.get("dbt_version"),
        invocation_id=project.metadata.get("invocation_id"),
    )


def declarations(
    project: Project, kind: str | None = None, known_fields: dict[str, str] | None = None
) -> dict[str, Node]:
    """By unique_id: all, or those of one kind."""
    groups = {group["name"]: group for group in (project.artifacts.manifest.get("groups") or {}).values()}
    nodes = {unique_id: each.node for unique_id, each in project.resources.items() if kind in (None, each.kind)}
    known = known_fields or {}
    fields = known | package_macros().field_hashes({uid: node for uid, node in nodes.items() if uid not in known})
    return {uid: _node(project.resources[uid], fields[uid], groups, project) for uid in nodes}


def exposure_rows(resource: Resource) -> list[Json]:
    if resource.kind != "exposure" or not resource.meta.keys() & {"columns", "depends_on"}:
        return []
    parents = (resource.node.get("depends_on") or {}).get("nodes") or []
    return list(package_macros().exposure_entries(resource.unique_id, parents, resource.meta))


def _node(resource: Resource, field_hashes: str, groups: dict[str, Json], project: Project) -> Node:
    """What both routes know of a resource. macros/raw/record_host.sql hashes it alike."""
    described, node_id = (
        _described(resource, project) | {"field_hashes": field_hashes},
        project.graph_id(resource.node_id),
    )
    parents = sorted({project.graph_id(parent.node_id) for parent in resource.parents} - {node_id})
    edges = [Edge(parent, parent, node_id, "depends_on", "ref", "declared", False, None, True) for parent in parents]
    people, rows = owners(resource, groups), [SeedRow.from_macro(each) for each in exposure_rows(resource)]
    named = chain.from_iterable((each.origin, each.person, each.email) for each in people)
    digest = content_hash([*described.values(), *parents, *(row.entry_hash for row in rows), *named])
    return Node(**described, edges=edges, owners=people, seed_rows=rows, hash=digest)


def _described(resource: Resource, project: Project) -> dict[str, Any]:
    """In the order in which it is hashed."""
    node, meta = resource.node, resource.meta
    exposure = node if resource.kind == "exposure" else {}
    version = node.get("version")
    return {
        "unique_id": resource.unique_id,
        "node_id": project.graph_id(resource.node_id),
        "node_type": resource.kind,
        "name": node["name"],
        "full_name": resource.full_name,
        "package_name": node.get("package_name"),
        "is_latest_version": version in (None, "") or str(version) == str(node.get("latest_version")),
        "materialized": resource.config.get("materialized") if resource.kind == "model" else None,
        "file_path": node.get("original_file_path") or None,
        "description": (node.get("description") or "")[:MAX_DESCRIPTION] or None,
        "code_hash": resource.code_hash,
        "exposure_type": exposure.get("type"),
        "maturity": exposure.get("maturity"),
        "url": exposure.get("url") and package_macros().bare_link(exposure["url"]),
        "criticality": str(meta.get("criticality") or "").strip().lower() or None,
        "ready_by": str(meta.get("ready_by") or "").strip() or None,
        "parent_id": None,
        "placement": resource.placement,
    }


def _lineage(digest: str, resource: Resource, analysis: Analysis, project: Project) -> ColumnLineage:
    asset_id, summary = project.graph_id(resource.node_id), analysis.summary
    return ColumnLineage(
        resource.unique_id,
        asset_id,
        resource.code_hash,
        summary.status,
        summary.reason,
        columns=(each.of(asset_id) for each in analysis.columns),
        edges=_graph_edges(resource, analysis, project),
        sql_hash=analysis.sql_hash,
        macro_hash=analysis.macro_hash,
        shortfall=analysis.shortfall,
        summary=summary.to_json(),
        fingerprint=analysis.fingerprint,
        masked_query=analysis.masked_query,
        steps=analysis.steps,
        hash=digest,
    )


def _graph_edges(resource: Resource, analysis: Analysis, project: Project) -> Iterator[Edge]:
    """With the project's namespace, and without those from the package's own relations."""
    parents = {parent.node_id for parent in resource.parents} - {resource.node_id}
    ours = project.prefix(resource.node_id)
    for asset_id, from_id, to_id, edge_type, detail, evidence, is_star, group, _, _ in analysis.edges:
        if asset_id not in project.own_relations:
            theirs = project.prefix(asset_id)
            ends = theirs + asset_id, theirs + from_id, ours + to_id
            yield Edge(*ends, edge_type, detail, evidence, is_star, group, asset_id in parents)


def _table(resource: Resource, project: Project) -> Table:
    asset_id = project.graph_id(resource.node_id)
    columns = (
        Column(asset_id, f"{asset_id}.{name}", "observed", data_type, ordinal=ordinal)
        for ordinal, (name, data_type) in enumerate(resource.catalog, 1)
    )
    digest = content_hash(["catalog", resource.unique_id, asset_id, *chain.from_iterable(resource.catalog)])
    return Table(resource.unique_id, columns, digest)


def run_results(project: Project) -> list[Result]:
    """Messages are left out, since they may quote data."""
    run = project.artifacts.run_results
    is_build = run and (run.get("args") or {}).get("which") not in _BUILDS_NOTHING
    return [
        Result(
            each["unique_id"], each.get("status"), _completed_at(each, file) or project.observed_at, _started_at(each)
        )
        for file in filter(None, (run if is_build else None, project.artifacts.freshness))
        for each in file["results"]
        if isinstance(each, dict) and each.get("unique_id") in project.resources
    ]


def _completed_at(result: Json, file: Json) -> datetime | None:
    """What was skipped has no time of its own."""
    moments = [result.get("snapshotted_at"), *(step.get("completed_at") for step in result.get("timing") or ())]
    return max(filter(None, map(timestamp, moments)), default=None) or timestamp(file["metadata"].get("generated_at"))


def _started_at(result: Json) -> datetime | None:
    return min(filter(None, (timestamp(step.get("started_at")) for step in result.get("timing") or ())), default=None)
