"""A project as rows of the raw tables, in the column order of models/raw/_raw.yml."""

from collections.abc import Iterator
from typing import NamedTuple

from lineage_graph.analysis.job import Analysis
from lineage_graph.feeds.dbt.artifacts import Json, timestamp
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import Owner, Resource, owners
from lineage_graph.hashing import content_hash
from lineage_graph.warehouse.raw import Row

MAX_DESCRIPTION = 4000


class Declaration(NamedTuple):
    """What both routes know of a resource. macros/raw/record_host.sql hashes it alike."""

    node_id: str
    row: Row
    parents: list[str]
    owners: list[Owner]

    @property
    def hash(self) -> str:
        return content_hash([*self.row, *self.parents, *(value for owner in self.owners for value in owner)])

    def edges(self, digest: str) -> Iterator[Row]:
        for parent in self.parents:
            yield digest, parent, parent, self.node_id, "depends_on", "ref", "declared", False, None, True


def declarations(project: Project) -> dict[str, Declaration]:
    groups = {group["name"]: group for group in (project.artifacts.manifest.get("groups") or {}).values()}
    return {
        unique_id: Declaration(
            each.node_id,
            _resource_row(each),
            sorted({parent.node_id for parent in each.parents} - {each.node_id}),
            owners(each, groups),
        )
        for unique_id, each in project.resources.items()
    }


def _resource_row(resource: Resource) -> Row:
    node = resource.node
    exposure = node if resource.kind == "exposure" else {}
    return (
        resource.unique_id,
        resource.node_id,
        resource.kind,
        node["name"],
        resource.full_name,
        node.get("package_name"),
        node.get("version") in (None, "") or str(node["version"]) == str(node.get("latest_version")),
        resource.config.get("materialized") if resource.kind == "model" else None,
        node.get("original_file_path"),
        (node.get("description") or "")[:MAX_DESCRIPTION] or None,
        resource.code_hash,
        exposure.get("type"),
        exposure.get("maturity"),
        exposure.get("url"),
        str(resource.meta.get("criticality") or "").strip().lower() or None,
    )


def analysis_row(digest: str, resource: Resource, analysis: Analysis) -> Row:
    summary = analysis.summary
    identity = digest, resource.unique_id, resource.node_id, resource.code_hash, analysis.sql_hash
    return (*identity, summary.status, summary.reason, analysis.shortfall, summary.to_json())


def analysed_columns(digest: str, resource: Resource, analysis: Analysis) -> Iterator[Row]:
    for name, expression, logic_hash, evidence in analysis.columns:
        yield digest, resource.node_id, f"{resource.node_id}.{name}", None, expression, logic_hash, evidence


def analysed_edges(digest: str, resource: Resource, analysis: Analysis, project: Project) -> Iterator[Row]:
    parents = {parent.node_id for parent in resource.parents} - {resource.node_id}
    for edge in analysis.edges:
        if edge.from_asset_id not in project.own_relations:
            yield digest, *edge, edge.from_asset_id in parents


def catalog_hash(resource: Resource) -> str:
    return content_hash(["catalog", resource.unique_id, resource.node_id, *sorted(resource.catalog, key=str)])


def catalogued_columns(digest: str, resource: Resource) -> Iterator[Row]:
    for name, data_type in resource.catalog:
        yield digest, resource.node_id, f"{resource.node_id}.{name}", data_type, None, None, "observed"


def results(project: Project) -> list[Row]:
    """Without their hash. Messages are left out, since they may quote data."""
    run = project.artifacts.run_results or {}
    command = (run.get("args") or {}).get("which")
    found = [(command, result) for result in run.get("results", ())]
    found += [("source freshness", result) for result in (project.artifacts.freshness or {}).get("results", ())]
    return [
        (
            result["unique_id"],
            command,
            result.get("status"),
            _completed_at(result),
            timestamp(result.get("max_loaded_at")),
        )
        for command, result in found
        if isinstance(result, dict) and result.get("unique_id") in project.resources
    ]


def _completed_at(result: Json) -> object:
    moments = [result.get("snapshotted_at"), *(step.get("completed_at") for step in result.get("timing") or ())]
    return max(filter(None, map(timestamp, moments)), default=None)
