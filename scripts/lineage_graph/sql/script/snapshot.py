"""The assets of one schema or folder, as records."""

from collections.abc import Container, Iterable, Iterator
from datetime import datetime

from lineage_graph.hashing import content_hash
from lineage_graph.names import id_parts, unquote
from lineage_graph.records import Column, ColumnLineage, Edge, Node, Snapshot, Table
from lineage_graph.sql.script.assets import Asset
from lineage_graph.sql.script.lineage import Lineage
from lineage_graph.sql.script.statement_steps import combined

_NOT_ALL_COLUMNS = "its SQL does not list all its columns"
# What each hash covers. The labels and the order are part of it: change none, or stored content is not recognised.
_NODE = "resources", "unique_id node_id code_hash name full_name file_path is_latest_version node_type"
_LINEAGE = "analyses", "unique_id node_id code_hash status reason"
_COLUMN = "columns", "asset_id node_id expression logic_hash evidence"
_LISTED_COLUMN = "columns", "asset_id node_id data_type evidence"
_EDGE = "edges", "from_asset_id from_node_id to_node_id edge_type detail evidence is_star drop_group is_via_ref"


def snapshot_of(
    feed: str, scope: str, assets: Iterable[Asset], analysed: Container[str], adapter: str, observed_at: datetime
) -> Snapshot:
    """`analysed` holds the ids for which an earlier load gave column lineage."""
    nodes, lineages, tables = [], [], []
    for asset in assets:
        for unique_id, lineage, has_failed in _parts(asset, asset.node_id in analysed):
            node, found = _described(asset, unique_id, lineage, has_failed)
            nodes.append(node)
            lineages += [found] if found else []
        if asset.catalog is not None:
            node_id = asset.node_id
            columns = [Column(node_id, f"{node_id}.{name}", "observed", kind) for name, kind in asset.catalog]
            tables.append(
                Table(node_id, columns, content_hash(["catalog_set", node_id, _hashed(_LISTED_COLUMN, columns)]))
            )
    return Snapshot(
        feed=feed,
        scope=scope,
        nodes=nodes,
        lineages=lineages,
        tables=tables,
        adapter=adapter,
        observed_at=observed_at,
        sql_at=observed_at,
        catalog_at=observed_at,
    )


def _parts(asset: Asset, was_analysed: bool) -> Iterator[tuple[str, Lineage | None, bool]]:
    """Each with its unique_id, and whether it failed."""
    node_id, lineage = asset.node_id, asset.lineage
    if not lineage and not asset.unread and was_analysed:  # the graph would go on believing the last analysis
        lineage = Lineage(doubts=["its definition is not read from the catalog"])
    if lineage or not asset.unread:
        yield node_id, lineage, False
    if asset.unread:  # apart, or the graph would set aside the statements that did parse
        yield f"{node_id} (unread)" if lineage else node_id, asset.unread, True


def _described(
    asset: Asset, unique_id: str, lineage: Lineage | None, has_failed: bool
) -> tuple[Node, ColumnLineage | None]:
    node_id, (name, full_name) = asset.node_id, _names(asset)
    columns = [column.of(node_id) for column in lineage.columns.values()] if lineage else []
    edges = list(_edges(node_id, lineage)) if lineage else []
    content = _hashed(_COLUMN, columns) + _hashed(_EDGE, edges)
    code_hash = content_hash(content)

    own = [Edge.between_assets(job, node_id, "writes", "sql", _written_evidence(job)) for job in sorted(asset.writers)]
    if has_failed:  # the graph prefers an earlier analysis to a failed one, but takes a node's own edges
        own += [edge for edge in edges if edge.edge_type == "depends_on"]
    node = Node(node_id, asset.node_type, name, unique_id, full_name, file_path=asset.file_path, code_hash=code_hash)
    node.edges, node.hash = (
        own,
        content_hash(["resources_set", unique_id, _hashed(_NODE, [node]) + _hashed(_EDGE, own)]),
    )
    if not lineage:
        return node, None

    reason = "; ".join(lineage.doubts[:3]) or (None if asset.lists_all_columns else _NOT_ALL_COLUMNS)
    status = "failed" if has_failed else "partial" if reason else "parsed"
    found = ColumnLineage(unique_id, node_id, code_hash, status, reason, columns, edges)
    found.steps = steps = combined(lineage.steps)
    found.hash = content_hash(["analyses_set", unique_id, _hashed(_LINEAGE, [found]) + content, *map(tuple, steps)])
    return node, found


def _written_evidence(job: str) -> str:
    return "inferred" if job.lower().endswith(".py") else "parsed"


def _names(asset: Asset) -> tuple[str, str]:
    if asset.node_type == "job":
        return str(asset.file_path).rpartition("/")[2], asset.node_id.removeprefix("job.")
    parts = id_parts(asset.node_id) or [asset.node_id]
    return unquote(parts[-1]), ".".join(map(unquote, parts[-2:]))


def _edges(node_id: str, lineage: Lineage) -> Iterator[Edge]:
    for table, evidence in sorted(lineage.inputs.items()):
        if table != node_id:
            yield Edge.between_assets(table, node_id, "depends_on", "sql", evidence)
            # Said aloud, so that no other feed can vouch for a use that it has not seen.
            yield Edge.between_assets(
                table, node_id, "reads", "unknown" if table in lineage.opaque else "known", evidence
            )
    edges = (use.edge_to(node_id) for use in lineage.distinct_uses())
    yield from (edge for edge in edges if edge.from_node_id != edge.to_node_id)


def _hashed(recipe: tuple[str, str], records: Iterable[object]) -> list[tuple[str, dict[str, object]]]:
    label, names = recipe[0], recipe[1].split()
    return [(label, {name: getattr(record, name) for name in names}) for record in records]
