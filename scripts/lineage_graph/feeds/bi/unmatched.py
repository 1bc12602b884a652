"""Tables that are no table of the graph: their nodes, and the option that would match them."""

import shlex

from lineage_graph.feeds.bi.relations import Relation
from lineage_graph.feeds.bi.snapshot import Described, unread
from lineage_graph.feeds.bi.tables import Match
from lineage_graph.feeds.bi.warehouse import Warehouse, split_id
from lineage_graph.names import unquote
from lineage_graph.records import Column, Node, Table


def table_node(match: Match, tool: str, warehouse: Warehouse) -> Described:
    node_id = match.relations[0].asset_id
    parts = [unquote(each) for each in split_id(node_id)[1]]
    reason = f"{tool} reads it through {match.place.label}, but no table of the graph is known to be it"
    option = option_for(match, warehouse)
    node = Node(node_id, "external", parts[-1], full_name=".".join(parts[-2:]))
    return unread(node, [f"{reason}; if it is one, load again with {option}" if option else reason])


def listed_columns(relation: Relation) -> Table:
    asset_id = relation.asset_id
    return Table(asset_id, [Column(asset_id, f"{asset_id}.{name}", "declared") for name in relation.columns])


def option_for(match: Match, warehouse: Warehouse) -> str | None:
    """That leads its connection to a table of the same name, if the graph has one."""
    *above, name = (unquote(each).lower() for each in split_id(match.relations[0].asset_id)[1])
    namesakes = warehouse.named(name)
    if not namesakes:
        return None
    in_schema = [each for each in namesakes if [unquote(part).lower() for part in each.parts[-2:-1]] == above[-1:]]
    table = (in_schema or namesakes)[0]
    names_schema = "." in match.name
    place = ".".join(table.parts[: 1 if in_schema and names_schema else -1])
    return "--connection " + shlex.quote(
        f"{match.place.label}={table.namespace + '/' if table.namespace else ''}{place}"
    )
