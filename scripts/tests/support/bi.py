"""What the graph would hold of a reader's Content, with no database.

    found = resolved(content, {"db.s.orders": "id total status"})
    assert found["Revenue"].breaks_on == {"orders.total"}
    assert found.gaps == {}

A column is written `table.column`, without its database, its schema or quotes.
"""

from dataclasses import dataclass, field

from lineage_graph.feeds.bi.connections import parse_connections
from lineage_graph.feeds.bi.feed import resolve_content
from lineage_graph.feeds.bi.ids import node_type_of
from lineage_graph.feeds.bi.snapshot import shown_column
from lineage_graph.feeds.bi.warehouse import KnownTable, Warehouse
from lineage_graph.names import unquote
from lineage_graph.sql.workers import Workers


@dataclass
class Needs:
    """Of one node, through all the datasets and charts that it builds on."""

    node_id: str
    node_type: str
    key: str
    name: str
    tables: set = field(default_factory=set)  # by id
    breaks_on: set = field(default_factory=set)  # the columns without which it fails
    may_break_on: set = field(default_factory=set)  # with `table.*` where any column may be used
    outputs: dict = field(default_factory=dict)  # each with the columns that it is computed from
    gaps: set = field(default_factory=set)  # its own reasons
    missing: set = field(default_factory=set)  # the columns that it names, but that a given table lacks


class Found(dict):
    """Needs by node id. A key or a name will do too, or (node type, key or name)."""

    def __missing__(self, wanted):
        kind, name = wanted if isinstance(wanted, tuple) else (None, wanted)
        of_kind = [each for each in self.values() if kind in (None, each.node_type)]
        matches = [each for each in of_kind if each.key == name] or [each for each in of_kind if each.name == name]
        assert len(matches) == 1, f"{wanted} is {len(matches)} of {[(each.key, each.name) for each in of_kind][:40]}"
        return matches[0]

    @property
    def gaps(self):
        return {each.name: each.gaps for each in self.values() if each.gaps}

    def of_type(self, node_type):
        return [each for each in self.values() if each.node_type == node_type]


def resolved(content, tables=None, engine="duckdb", connections=(), dialect=None, tool="tool"):
    """`tables` are the warehouse's, by id, each with its columns separated by spaces. Without any, none is matched.

    The answer's `outcome` has the snapshot and the matches of tables.
    """
    known = [KnownTable(name, engine, tuple((each or "").split()), bool(each)) for name, each in (tables or {}).items()]
    with Workers(1) as workers:
        outcome = resolve_content(
            tool, content, Warehouse(engine, known), workers, parse_connections(connections), dialect
        )
    found = Found()
    found.outcome = outcome
    for node_id in outcome.nodes:
        _add(node_id, outcome.nodes, found)
    return found


def _add(node_id, nodes, found):
    if node_id in found:
        return found[node_id]
    item, own = nodes[node_id]
    uses, needs = own.uses, Needs(node_id, node_type_of(item), item.key, item.name)
    for asset_id in uses.assets:
        if asset_id in nodes:
            inlined = _add(asset_id, nodes, found)
            needs.tables |= inlined.tables
            needs.breaks_on |= inlined.breaks_on
            needs.may_break_on |= inlined.may_break_on
            carried = (each for output in nodes[asset_id][1].outputs.values() for each in _starred(output, nodes))
            needs.may_break_on |= set(map(shown_column, carried)) if asset_id in uses.opaque else set()
        else:
            needs.tables.add(asset_id)
            needs.may_break_on |= {shown_column(_Any(asset_id))} if asset_id in uses.opaque else set()
    for ref, need in uses.required.items():
        output = nodes[ref.asset_id][1].outputs.get(ref.name) if ref.asset_id in nodes else None
        columns = _starred(output, nodes) if output else [] if ref.asset_id in nodes else [ref]
        is_certain = need.is_certain and len(columns) == 1 and (need.drop_group is None or need.detail == "position")
        (needs.breaks_on if is_certain else needs.may_break_on).update(map(shown_column, columns))
    needs.may_break_on -= needs.breaks_on
    for name, output in own.outputs.items():
        needs.outputs[unquote(name)] = {column for ref in output.flows for column in _origins(ref, nodes, found)}
    needs.gaps, needs.missing = uses.gaps | uses.blind_spots, set(map(shown_column, uses.missing))
    found[node_id] = needs
    return needs


@dataclass
class _Any:
    asset_id: str
    name: str = "*"


def _starred(output, nodes):
    """The tables' columns that `*` carries to it."""
    columns = []
    for ref in (ref for ref, flow in output.flows.items() if flow.is_star):
        inner = nodes[ref.asset_id][1].outputs.get(ref.name) if ref.asset_id in nodes else None
        columns += _starred(inner, nodes) if inner else [] if ref.asset_id in nodes else [ref]
    return columns


def _origins(ref, nodes, found):
    return found[ref.asset_id].outputs.get(unquote(ref.name), ()) if ref.asset_id in nodes else [shown_column(ref)]
