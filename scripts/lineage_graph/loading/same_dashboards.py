"""Make a BI tool's dashboard one node with the exposure, the seeded asset or the Snowflake reader that it also is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lineage_graph.feeds.bi.content import Chart, Dashboard, Item
from lineage_graph.feeds.bi.snapshot import UNREAD
from lineage_graph.hashing import content_hash
from lineage_graph.loading.dashboard_links import is_dashboard_of, is_same_page, page_of, reader_of
from lineage_graph.loading.declared_dashboards import Declared, declared_dashboards
from lineage_graph.loading.stored_snapshots import StoredNode
from lineage_graph.records import ColumnLineage, Edge, Node, Snapshot
from lineage_graph.store.raw import Raw

_NAMED_TYPES = ("dashboard", "report")


def with_same_dashboards(snapshot: Snapshot, items: Mapping[str, Item], raw: Raw, is_whole: bool) -> Snapshot:
    """`items` are by node id. A dashboard keeps that as its unique_id, and takes the other's node id."""
    dashboards = {node_id: each for node_id, each in items.items() if isinstance(each, Dashboard)}
    same = matched(snapshot.feed, dashboards, declared_dashboards(raw, snapshot.feed, snapshot.scope))
    lineages = defaultdict(list)
    for lineage in snapshot.lineages:
        lineages[lineage.node_id].append(lineage)
    return replace(
        snapshot,
        nodes=[_node(each, items.get(each.node_id), same, snapshot.feed) for each in snapshot.nodes],
        lineages=[
            _moved(each, same[each.node_id], _charted(each.node_id, lineages, items) if is_whole else set())
            if each.node_id in same
            else each
            for each in snapshot.lineages
        ],
    )


def with_own_id(node: StoredNode) -> StoredNode:
    """As its tool knows it."""
    return node._replace(node_id=node.unique_id.removesuffix(UNREAD)) if node.node_type == "dashboard" else node


def matched(tool: str, dashboards: Mapping[str, Dashboard], declared: Iterable[Declared]) -> dict[str, str]:
    """The declared node of each dashboard that has one. What could be either of two dashboards is neither."""
    declared, by_page, by_name = sorted(declared), defaultdict(list), defaultdict(set)
    for node_id, each in dashboards.items():
        for page in (page_of(url, tool) for url in (each.url, *each.other_urls) if url):
            by_page[page.path].append((page, node_id))
        if each.state != "archived":  # a namesake in the bin must not silence the exposure
            by_name[_spelling(each.name)].add(node_id)

    same: dict[str, str] = {}
    is_from_files = not any(page.host for pages in by_page.values() for page, _ in pages)
    for other in declared:
        page = page_of(other.url or "", tool)
        found = {node_id for own, node_id in by_page[page.path] if is_same_page(own, page, other.is_taken)}
        if len(found) == 1:
            same.setdefault(found.pop(), other.node_id)

    # Files have no addresses, so an address of the same tool says nothing against their names.
    named = [each for each in declared if not each.url or (is_from_files and is_dashboard_of(each.url, tool))]
    candidates = {
        each.node_id: {node_id for name in (each.name, each.label) if name for node_id in by_name[_spelling(name)]}
        for each in named
        if each.kind in _NAMED_TYPES and not each.is_taken and each.node_id not in same.values()
    }
    claims = Counter(node_id for found in candidates.values() for node_id in found)
    for other_id, found in candidates.items():
        if len(found) == 1 and claims[node_id := found.pop()] == 1:
            same.setdefault(node_id, other_id)
    return same


def _spelling(name: str) -> str:
    """An exposure's name can have no space, so `weekly_sales` is Weekly Sales."""
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


def _node(node: Node, item: Item | None, same: Mapping[str, str], tool: str) -> Node:
    if not isinstance(item, Chart | Dashboard):
        return node
    urls = [item.url, *(item.other_urls if isinstance(item, Dashboard) else ())]
    reader_id = next(filter(None, (reader_of(url, tool) for url in urls if url)), None)
    return replace(node, node_id=same.get(node.node_id, node.node_id), reader_id=reader_id)


def _charted(dashboard_id: str, lineages: Mapping[str, list[ColumnLineage]], items: Mapping[str, Item]) -> set[str]:
    """The tables whose use its charts account for. None, if any of them could be reading any table."""
    tables, seen, waiting = set(), {dashboard_id}, [dashboard_id]
    while waiting:
        for lineage in lineages[waiting.pop()]:
            if lineage.status == "failed":
                return set()
            for edge in (each for each in lineage.edges if each.edge_type == "depends_on"):
                if edge.from_asset_id not in items:
                    tables |= {edge.from_asset_id} if edge.evidence != "inferred" else set()
                elif edge.from_asset_id not in seen:
                    seen.add(edge.from_asset_id)
                    waiting.append(edge.from_asset_id)
    return tables


def _moved(lineage: ColumnLineage, node_id: str, charted: set[str]) -> ColumnLineage:
    """The hash keeps its ending, which marks masked literals."""
    edges = list(_edges(list(lineage.edges), node_id, charted))
    digest = content_hash([lineage.hash, node_id, *sorted(charted)])
    return replace(lineage, node_id=node_id, edges=edges, hash=digest + (lineage.hash or "")[len(digest) :])


def _edges(own: list[Edge], node_id: str, charted: set[str]) -> Iterator[Edge]:
    """`charted` overrules the doubt of an exposure or a link that names only the table."""
    charted = charted - {each.from_asset_id for each in own if (each.edge_type, each.detail) == ("reads", "unknown")}
    for edge in own:
        if edge.edge_type != "reads" or edge.from_asset_id not in charted:
            yield edge._replace(to_node_id=node_id)
    for table in sorted(charted):
        yield Edge.between_assets(table, node_id, "reads", "charted", "parsed")
