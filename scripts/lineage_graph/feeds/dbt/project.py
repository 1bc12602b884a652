"""A dbt project as its artifacts show it, whichever dbt version wrote them."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from lineage_graph.errors import LineageError
from lineage_graph.feeds.dbt.artifacts import Artifacts, Json, read_artifacts
from lineage_graph.feeds.dbt.resources import RELATION_TYPES, Resource, relation_id
from lineage_graph.feeds.dbt.uncompiled import why_uncompiled
from lineage_graph.names import Naming, naming_for
from lineage_graph.package import PACKAGE_NAME
from lineage_graph.sql.units import CatalogColumn, named_tuples
from lineage_graph.times import timestamp, utc_now

SECTIONS = {
    "nodes": None,
    "sources": "source",
    "exposures": "exposure",
    "semantic_models": "semantic_model",
    "metrics": "metric",
    "saved_queries": "saved_query",
    "functions": "function",
}
_OPTIONAL: dict[str, type] = dict.fromkeys(("config", "depends_on", "columns", "meta", "checksum"), dict)
_OPTIONAL |= dict.fromkeys(("relation_name", "compiled_code", "compiled_sql", "raw_code", "description"), str)


@dataclass(frozen=True, eq=False)
class Project:
    name: str
    naming: Naming
    observed_at: datetime
    resources: dict[str, Resource]  # by unique_id, sorted
    producers: dict[str, Resource]  # by node id: the resource that describes it best
    own_relations: frozenset[str]  # the package's, which stay out of the graph
    artifacts: Artifacts
    namespace: str | None = None  # of the warehouse it is in, where that is not the graph's own

    @property
    def metadata(self) -> Json:
        metadata: Json = self.artifacts.manifest["metadata"]
        return metadata

    @property
    def catalogued_at(self) -> datetime:
        """A target folder keeps an old catalog beside a new manifest."""
        written = timestamp((self.artifacts.catalog or {}).get("metadata", {}).get("generated_at"))
        return min(written or self.observed_at, self.observed_at)

    def prefix(self, asset_id: str) -> str:
        """What goes before an asset's id, and its columns', in the graph. Only relations have a namespace."""
        return f"{self.namespace}/" if self.namespace and asset_id not in self.resources else ""

    def graph_id(self, asset_id: str) -> str:
        return self.prefix(asset_id) + asset_id

    def moved(self, node_ids: dict[str, str]) -> "Project":
        """With these relations, by unique_id, under other ids. Its SQL still names them by the old ones."""
        for unique_id, node_id in node_ids.items():
            resource = self.resources[unique_id]
            resource.other_ids, resource.node_id = (*resource.other_ids, resource.node_id), node_id
        return replace(self, producers=_producers(self.resources))

    def warnings(self) -> list[str]:
        found = []
        models = [each for each in self.resources.values() if each.is_own_model and not each.is_python]
        missing = sum(not each.compiled_sql and not each.is_ephemeral for each in models)
        if missing:
            some = f"{missing} of {len(models)} models {'lacks' if missing == 1 else 'lack'}"
            count = some if any(each.compiled_sql for each in models) else "No model has"
            found.append(
                f"{count} compiled SQL in this manifest, so their column lineage cannot be read from it. "
                f"{why_uncompiled(self.artifacts, any(each.compiled_sql for each in models))} "
                "Run `dbt docs generate` or `dbt compile`, and load that."
            )
        if self.observed_at > utc_now() + timedelta(hours=1):
            found.append(
                f"The manifest is dated {self.observed_at:%Y-%m-%d %H:%M} UTC, which is in the future. "
                "Until then it outranks every other load, unless `lineage withdraw` takes it back."
            )
        if self.artifacts.catalog is None:
            found.append("There is no catalog.json, so the columns of sources come from SQL and YAML alone.")
        elif self.artifacts.catalog.get("errors"):
            found.append("dbt met errors while it wrote catalog.json, so it may lack some tables.")
        return found


def read_project(path: Path, namespace: str | None = None, with_results: bool = True) -> Project:
    """Only a load needs the results of runs, which can be a third as large as the manifest."""
    artifacts = read_artifacts(path, with_results)
    adapter = artifacts.manifest["metadata"].get("adapter_type")
    if not isinstance(adapter, str):
        raise LineageError(f"The manifest in {artifacts.folder} names no adapter_type, so its SQL dialect is unknown.")
    naming = naming_for(adapter)
    nodes = _checked_nodes(artifacts)
    own = {uid for uid, node in nodes.items() if node.get("package_name") == PACKAGE_NAME}
    resources = _resources({uid: node for uid, node in nodes.items() if uid not in own}, naming)
    name = _project_name(artifacts.manifest, nodes)
    _add_catalog(resources, artifacts, naming)
    producers = _producers(resources)
    own_relations = frozenset(filter(None, (relation_id(nodes[uid], naming) for uid in own)))
    return Project(name, naming, _started_at(artifacts), resources, producers, own_relations, artifacts, namespace)


def _checked_nodes(artifacts: Artifacts) -> dict[str, Json]:
    for section in ("groups", "macros", "unit_tests"):
        members = artifacts.manifest.get(section) or {}
        if not isinstance(members, dict) or not all(
            isinstance(each, dict) and "name" in each for each in members.values()
        ):
            raise LineageError(f"The manifest in {artifacts.folder} is damaged: its `{section}` are malformed.")
    nodes: dict[str, Any] = {}
    for section, kind in SECTIONS.items():
        members = artifacts.manifest.get(section) or {}
        for unique_id, node in members.items() if isinstance(members, dict) else [(section, None)]:
            if isinstance(node, dict) and kind:
                node.setdefault("resource_type", kind)
            if fault := _fault(node):
                raise LineageError(f"The manifest in {artifacts.folder} is damaged: {unique_id} {fault}.")
            nodes[unique_id] = node
    return dict(sorted(nodes.items()))


def _fault(node: object) -> str | None:
    if not isinstance(node, dict):
        return "is not a mapping"
    needed = ["name", "resource_type", *(["source_name"] if node.get("resource_type") == "source" else [])]
    bad = [key for key in needed if not isinstance(node.get(key), str)]
    bad += [key for key, kind in _OPTIONAL.items() if node.get(key) and not isinstance(node[key], kind)]
    return f"has no valid `{bad[0]}`" if bad else None


def _producers(resources: dict[str, Resource]) -> dict[str, Resource]:
    return {each.node_id: each for each in sorted(resources.values(), key=_precedence, reverse=True)}


def _precedence(resource: Resource) -> tuple[int, str]:
    return RELATION_TYPES.index(resource.kind) if resource.kind in RELATION_TYPES else 9, resource.unique_id


def _resources(nodes: dict[str, Json], naming: Naming) -> dict[str, Resource]:
    spelling: dict[str, str] = {}  # "My Table" and "my table" are one relation on some engines
    resources = {}
    for unique_id, node in nodes.items():
        node_id = relation_id(node, naming) or unique_id
        node_id = spelling.setdefault(naming.relation_key(node_id), node_id)
        resources[unique_id] = Resource(unique_id, node_id, node["resource_type"], node)
    for resource in resources.values():
        declared = (resource.node.get("depends_on") or {}).get("nodes") or ()
        resource.parents = [resources[uid] for uid in dict.fromkeys(declared) if uid in resources]
    return {uid: each for uid, each in resources.items() if each.kind != "operation" or each.parents}


def _add_catalog(resources: dict[str, Resource], artifacts: Artifacts, naming: Naming) -> None:
    catalog = artifacts.catalog or {}
    by_node: dict[str, list[CatalogColumn]] = {}
    try:
        for unique_id, table in {**(catalog.get("sources") or {}), **catalog.get("nodes", {})}.items():
            resource = resources.get(unique_id)
            if resource and resource.kind in RELATION_TYPES and table["columns"]:
                listed = sorted(table["columns"].values(), key=lambda column: column.get("index") or 0)
                if naming.engine == "bigquery":  # it lists each field of a struct as well, as `a.b`
                    listed = [each for each in listed if "." not in each["name"]]
                columns = [(naming.part(each["name"], True), each.get("type")) for each in listed]
                by_node[resource.node_id] = list(named_tuples(CatalogColumn, columns))
    except (AttributeError, KeyError, TypeError) as error:
        raise LineageError(
            f"{artifacts.folder / 'catalog.json'} is damaged: a table's columns are malformed."
        ) from error
    for resource in resources.values():
        resource.catalog = by_node.get(resource.node_id, [])


def _project_name(manifest: Json, nodes: dict[str, Json]) -> str:
    """Before dbt 1.6 the manifest has only the name's MD5."""
    metadata = manifest["metadata"]
    if metadata.get("project_name"):
        return str(metadata["project_name"])
    packages = Counter(str(node.get("package_name")) for node in nodes.values())
    for name in packages:
        if hashlib.md5(name.encode(), usedforsecurity=False).hexdigest() == metadata.get("project_id"):
            return name
    return next((name for name, _ in packages.most_common(1)), str(metadata.get("project_id") or "unnamed"))


def _started_at(artifacts: Artifacts) -> datetime:
    """When the invocation began. A partial parse leaves an earlier one's start in the manifest."""
    metadata = artifacts.manifest["metadata"]
    generated = timestamp(metadata.get("generated_at"))
    if generated is None:
        raise LineageError(f"The manifest in {artifacts.folder} has no valid metadata.generated_at to date it by.")
    written = generated.replace(tzinfo=UTC).timestamp()
    parsed = (node.get("created_at") for node in artifacts.manifest["nodes"].values())
    if any(isinstance(moment, float) and moment < written for moment in parsed):
        return generated
    return min(generated, timestamp(metadata.get("invocation_started_at")) or generated)
