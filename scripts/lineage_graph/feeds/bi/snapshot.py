"""What was resolved, as the records of one load."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lineage_graph.feeds.bi.content import Dashboard, Dataset, Item
from lineage_graph.feeds.bi.ids import node_type_of
from lineage_graph.feeds.bi.outputs import Resolved
from lineage_graph.feeds.bi.relations import Ref
from lineage_graph.feeds.bi.texts import on_one_line
from lineage_graph.feeds.bi.uses import Uses
from lineage_graph.feeds.bi.warehouse import split_id
from lineage_graph.hashing import content_hash
from lineage_graph.names import unquote
from lineage_graph.records import Column, ColumnLineage, Edge, Node, Owner
from lineage_graph.redaction import bare_text
from lineage_graph.store.macros import package_macros

UNREAD = " (unread)"
_MAX_DESCRIPTION, _MAX_NAME, _MAX_REASONS = 4000, 300, 3
Described = tuple[Node, ColumnLineage]


def described(
    node_id: str, item: Item, resolved: Resolved, is_name_taken: bool, ambiguities: Iterable[str]
) -> Iterator[Described]:
    """Where a table has its name, it gives way: `orders.total` must go on meaning the column."""
    uses, node_type = resolved.uses, node_type_of(item)
    name = on_one_line(item.name)[:_MAX_NAME] or item.key
    people = (Owner("feed", each.name or each.email or "", each.email, each.has_left or None) for each in item.owners)
    node = Node(
        node_id,
        node_type,
        name,
        full_name=f"{name} ({node_type.removeprefix('bi_')})" if is_name_taken else name,
        is_latest_version=not is_name_taken,  # only then is its bare name a spelling
        materialized="ephemeral" if isinstance(item, Dataset) else None,
        file_path=item.file_path,
        description=(item.description or "")[:_MAX_DESCRIPTION] or None,
        exposure_type="dashboard" if isinstance(item, Dashboard) else None,
        url=item.url and _bare_link(item.url),
        state=None if item.state == "live" else item.state,
        owners=[each for each in dict.fromkeys(people) if each.person],
    )
    columns = [
        Column(node_id, f"{node_id}.{part}", _evidence(each.is_certain), None, each.expression, each.logic_hash)
        for part, each in resolved.outputs.items()
    ]
    edges = sorted(_edges(node_id, resolved), key=lambda edge: edge[:5])
    broken = map(already_broken, sorted(uses.missing))
    reason = _reason([*sorted(uses.blind_spots), *sorted(uses.gaps), *broken, *ambiguities])
    # After a failure the graph goes on believing the last analysis, which is right only if nothing is known now.
    status = "failed" if uses.blind_spots and not uses.assets else "partial" if reason else "parsed"
    node.code_hash = content_hash([*map(tuple, columns), *map(tuple, edges)])
    yield node, ColumnLineage(node_id, node_id, node.code_hash, status, reason, columns, edges, steps=resolved.steps)
    if uses.blind_spots:  # apart, or the graph would set aside what was read
        yield unread(replace(node, unique_id=node_id + UNREAD, owners=()), sorted(uses.blind_spots))


def unread(node: Node, reasons: Iterable[str]) -> Described:
    """A node whose reads are unknown. That is a row of lineage_coverage, and a blind spot of every report."""
    node.code_hash = content_hash([])
    return node, ColumnLineage(node.unique_id, node.node_id, node.code_hash, "failed", _reason(reasons))


def already_broken(column: Ref) -> str:
    return f"it names {shown_column(column)}, which does not exist"


def shown_column(column: Ref) -> str:
    return f"{unquote(split_id(column.asset_id)[1][-1])}.{unquote(column.name)}"


def _bare_link(url: str) -> str:
    return str(package_macros().bare_link(url)) if any(each in url for each in "@?#;=") else url


def _reason(reasons: Iterable[str]) -> str | None:
    distinct = list(dict.fromkeys(on_one_line(bare_text(each))[:_MAX_NAME] for each in reasons))
    more = f"; and {len(distinct) - _MAX_REASONS} more" if distinct[_MAX_REASONS:] else ""
    return "; ".join(distinct[:_MAX_REASONS]) + more or None


def _edges(node_id: str, resolved: Resolved) -> Iterator[Edge]:
    uses = resolved.uses
    for asset_id, is_certain in uses.assets.items():
        yield Edge.between_assets(asset_id, node_id, "depends_on", "bi", _evidence(is_certain))
        detail = "unknown" if asset_id in uses.opaque else "known"
        yield Edge.between_assets(asset_id, node_id, "reads", detail, _evidence(is_certain))
    for part, output in resolved.outputs.items():
        for ref, flow in output.flows.items():
            yield _edge(ref, f"{node_id}.{part}", "value", flow.kind, flow.is_certain)._replace(is_star=flow.is_star)
    for ref, flow in resolved.result.items():
        yield _edge(ref, node_id, "result", flow.kind, flow.is_certain)
    for ref, need in uses.required.items():
        yield _edge(ref, node_id, "required", need.detail, need.is_certain)._replace(drop_group=need.drop_group)
    yield from _row_edges(node_id, uses)


def _row_edges(node_id: str, uses: Uses) -> Iterator[Edge]:
    effects: dict[Ref, dict[str, bool]] = defaultdict(dict)
    for (ref, effect), is_certain in uses.rows.items():
        effects[ref][effect] = is_certain
    for ref, each in effects.items():
        yield _edge(ref, node_id, "rows", ", ".join(sorted(each)), any(each.values()))


def _edge(ref: Ref, to_id: str, edge_type: str, detail: str, is_certain: bool) -> Edge:
    return Edge(ref.asset_id, ref.node_id, to_id, edge_type, detail, _evidence(is_certain))


def _evidence(is_certain: bool) -> str:
    return "parsed" if is_certain else "inferred"
