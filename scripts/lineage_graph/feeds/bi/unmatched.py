"""Tables that are no table of the graph. Each is a node under the tool's own name for it, and a gap."""

from lineage_graph.feeds.bi.relations import Relation
from lineage_graph.feeds.bi.snapshot import Described, unread
from lineage_graph.feeds.bi.tables import Match
from lineage_graph.feeds.bi.warehouse import split_id
from lineage_graph.names import unquote
from lineage_graph.records import Column, Node, Table


def table_node(match: Match, tool: str, option: str | None) -> Described:
    node_id = match.relations[0].asset_id
    parts = [unquote(each) for each in split_id(node_id)[1]]
    reason = f"{tool} reads it through {match.place.label}, but no table of the graph is known to be it"
    node = Node(node_id, "external", parts[-1], full_name=".".join(parts[-2:]))
    return unread(node, [f"{reason}; if it is one, load again with {option}" if option else reason])


def listed_columns(relation: Relation) -> Table:
    asset_id = relation.asset_id
    return Table(asset_id, [Column(asset_id, f"{asset_id}.{name}", "declared") for name in relation.columns])
