"""Load one scope of a BI tool into raw."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.connections import Mapped
from lineage_graph.feeds.bi.content import Content
from lineage_graph.feeds.bi.feed import LISTING, resolve_content
from lineage_graph.feeds.bi.warehouse import KnownTable, Warehouse
from lineage_graph.loading.bi_report import report
from lineage_graph.loading.literals import Literals
from lineage_graph.loading.same_dashboards import with_own_id, with_same_dashboards
from lineage_graph.loading.stored_snapshots import StoredNode, StoredSnapshots
from lineage_graph.records import Node, Snapshot, Usage
from lineage_graph.sql.workers import Workers
from lineage_graph.store.connection import connect
from lineage_graph.store.destination import Destination
from lineage_graph.store.profile import read_profile
from lineage_graph.store.raw import Raw
from lineage_graph.store.writer import write

_TABLE_FEEDS = ("dbt", "warehouse", "sql_files")


def load_bi(
    tool: str,
    content: Content,
    destination: Destination,
    workers: Workers,
    connections: Mapping[str, Mapped] | None = None,
    dialect: str | None = None,
    force: bool = False,
) -> None:
    own_engine, mark = read_profile(destination).credentials.type, Literals(destination.variables).mark
    with connect(destination) as engine:
        raw = Raw(engine)
        if not force:
            raw.require_writing_target()
        stored = StoredSnapshots(raw)
        earlier = [with_own_id(each) for each in stored.nodes(tool, content.scope) if each.node_type != LISTING]
        kept = {each.node_id for each in earlier} if content.unlisted else set()
        warehouse = Warehouse(own_engine, _known_tables(stored, own_engine), _observed_tables(raw))
        outcome = resolve_content(tool, content, warehouse, workers, connections, dialect, mark, kept)

        before = {each.node_id for each in earlier if each.node_type != "external"}
        if before and before.isdisjoint(outcome.nodes) and not force and not content.unlisted:
            raise LineageError(
                f"What was last loaded from {tool} as {content.scope} has nothing in common with this. "
                "Give this a --name to keep both, or --force to replace it."
            )
        snapshot = outcome.snapshot
        if content.unlisted:
            snapshot = _with_earlier(snapshot, earlier, partial(stored.hashes, tool, content.scope))
        items = {node_id: item for node_id, (item, _) in outcome.nodes.items()}
        write(raw, with_same_dashboards(snapshot, items, raw, is_whole=not content.unlisted))
    report(tool, content, outcome, before)


def _known_tables(stored: StoredSnapshots, own_engine: str) -> list[KnownTable]:
    """Where several feeds have one, a column counts if any of them lists it, as in the graph."""
    tables: dict[str, KnownTable] = {}
    for table in (each for feed in _TABLE_FEEDS for each in stored.tables(feed, own_engine)):
        first = tables.get(table.node_id, table)
        tables[table.node_id] = first._replace(
            columns=tuple(dict.fromkeys([*first.columns, *table.columns])),
            lists_all_columns=first.lists_all_columns or table.lists_all_columns,
        )
    return list(tables.values())


def _observed_tables(raw: Raw) -> set[str]:
    seen = f"set_hash in (select content_hash from {raw.table('sightings')} where {raw.standing})"
    return {node_id for (node_id,) in raw.stored("sets", "member_key", where=seen)} if raw.has("sightings") else set()


def _with_earlier(snapshot: Snapshot, earlier: list[StoredNode], hashes: Callable[[str], dict[str, str]]) -> Snapshot:
    """What a partial listing lacks stays as it was. Its content is stored, so only its hashes are written."""
    present = {each.node_id for each in snapshot.nodes}
    absent = {each.unique_id: each for each in earlier if each.node_id not in present}
    resources, analyses, usage = (
        {unique_id: digest for unique_id, digest in hashes(name).items() if unique_id in absent}
        for name in ("resources_set", "analyses_set", "usage_set")
    )
    nodes = (Node(each.node_id, each.node_type, "", uid, hash=resources[uid]) for uid, each in absent.items())
    return replace(
        snapshot,
        nodes=[*snapshot.nodes, *nodes],
        stored_lineages=analyses,
        usage=[*(snapshot.usage or ()), *(Usage(uid, None, None, digest) for uid, digest in usage.items())],
    )
