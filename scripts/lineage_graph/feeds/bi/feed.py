"""From what a reader gave to the snapshot of its scope."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from lineage_graph.feeds.bi.connections import Connections, Mapped
from lineage_graph.feeds.bi.content import Content, Item
from lineage_graph.feeds.bi.ids import Ids
from lineage_graph.feeds.bi.outputs import Resolved
from lineage_graph.feeds.bi.resolution import Resolution
from lineage_graph.feeds.bi.snapshot import Described, described, unread
from lineage_graph.feeds.bi.tables import Match, Tables
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.feeds.bi.unmatched import listed_columns, table_node
from lineage_graph.feeds.bi.warehouse import Warehouse
from lineage_graph.hashing import content_hash
from lineage_graph.records import Node, Snapshot, Usage
from lineage_graph.sql.workers import Workers

LISTING = "listing"  # the type of the node that stands for all that a partial listing left out


@dataclass
class Outcome:
    snapshot: Snapshot
    nodes: Mapping[str, tuple[Item, Resolved]]  # by id
    matches: list[Match]
    tables: Tables
    connections: Connections


def resolve_content(
    tool: str,
    content: Content,
    warehouse: Warehouse,
    workers: Workers,
    mapped: Mapping[str, Mapped] | None = None,
    dialect: str | None = None,
    masked_mark: str = "",
    kept: Collection[str] = (),
) -> Outcome:
    """`masked_mark` is given where literals are masked. `kept` are the ids that stay from an earlier load."""
    queries = (sql for each in (*content.datasets, *content.charts) for sql in each.queries)
    ids, tables, connections = (
        Ids(tool),
        Tables(tool, warehouse),
        Connections(warehouse, mapped or {}, dialect, queries),
    )
    resolution = Resolution(content, ids, connections, tables, Texts(bool(masked_mark)), kept)
    resolution.run(workers)
    nodes = dict(sorted(resolution.nodes.items()))

    read = {asset_id for _, resolved in nodes.values() for asset_id in resolved.uses.assets}
    matches = [each for each in tables.used if any(relation.asset_id in read for relation in each.relations)]
    matches.sort(key=lambda each: (each.place.label, each.name, each.relations[0].asset_id))
    unmatched = {each.relations[0]: each for each in matches if each.how == "unmatched"}
    found: list[Described] = [table_node(each, tool, tables.option_for(each)) for each in unmatched.values()]
    ambiguous = {
        one.asset_id: _ambiguity(each) for each in matches if each.how == "ambiguous" for one in each.relations
    }
    own_tables = {node.name.lower() for node, _ in found}
    for node_id, (item, resolved) in nodes.items():
        is_taken = any(each in own_tables or warehouse.named(each) for each in item.name.lower().split(".")[-2:][:1])
        unsure = (
            ambiguous[each] for each, is_sure in resolved.uses.assets.items() if each in ambiguous and not is_sure
        )
        found += described(node_id, item, resolved, is_taken, sorted(set(unsure)))
    if content.unlisted:
        found.append(
            unread(Node(ids.by_key(LISTING, content.scope), LISTING, f"{tool} {content.scope}"), content.unlisted)
        )

    snapshot = Snapshot(
        feed=tool,
        scope=content.scope,
        nodes=[node for node, _ in found],
        lineages=[replace(each, hash=content_hash([each]) + masked_mark) for _, each in found],
        tables=[listed_columns(each) for each in unmatched],
        usage=[
            Usage(node_id, views, item.last_used_at)
            for node_id, (item, _) in nodes.items()
            if (views := _storable(item.view_count)) is not None or item.last_used_at
        ],
    )
    return Outcome(snapshot, nodes, matches, tables, connections)


def _ambiguity(match: Match) -> str:
    return f"{match.name} may be any of {len(match.relations)} tables, until --connection says which"


def _storable(count: int | None) -> int | None:
    """One odd count must not stop the load, or the build."""
    return count if type(count) is int and 0 <= count < 2**63 else None
