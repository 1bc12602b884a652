"""What changed on a trail, from lineage_changes."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from lineage_graph.answers.answer import Content
from lineage_graph.answers.explain.facts import Asset, Facts, Node, whole
from lineage_graph.answers.explain.steps import present
from lineage_graph.answers.reading import Reading, iso_time


def recent_changes(
    reading: Reading, facts: Facts, start: str, columns: Iterable[Node], assets: Iterable[Asset]
) -> list[Content]:
    """Newest first, and then nearest. `start` is ISO text."""
    day, since = start[:10], datetime.fromisoformat(start)
    by_node = reading.kept(f"explain: changes since {day}", lambda: _changes_by_node(reading, day))
    found = []
    for node in dict.fromkeys([*columns, *map(whole, assets)]):
        rows = [row for row in by_node.get(node.node_id, ()) if row["changed_at"] >= since]
        # A column that is added or redefined gets other edges too, which would only say so again.
        told = {row["changed_at"] for row in rows if row["subject"] != "edge" and row["change"] != "retyped"}
        found += [_shown(node, row, facts) for row in rows if row["subject"] != "edge" or row["changed_at"] not in told]
    return sorted(found, key=lambda each: each["at"], reverse=True)


def history_start(reading: Reading) -> str | None:
    """The first load, before which no change can be known."""
    query = f"select min(observed_at) as observed_at from {reading.table('loads')}"
    return reading.kept("explain: history start", lambda: iso_time(reading.rows(query)[0]["observed_at"]))


def _changes_by_node(reading: Reading, day: str) -> dict[str, list[Content]]:
    query = f"""
        select * from {reading.table("news")}
        where changed_at >= cast({reading.literal(day)} as timestamp)
            and coalesce(edge_type, '') != 'required'
    """
    by_node = defaultdict(list)
    for row in reading.rows(query, "changed_at, subject, change, from_node_id, edge_type, old_value, new_value"):
        by_node[row["node_id"]].append(row)
    return dict(by_node)


def _shown(node: Node, row: Content, facts: Facts) -> Content:
    return present(
        at=iso_time(row["changed_at"]),
        name=node.name,
        change=row["change"],
        setting=row.get("setting"),
        input=row["from_node_id"] and _name_of(row["from_node_id"], facts),
        edge_type=row["edge_type"],
        old=row["old_value"],
        new=row["new_value"],
    )


def _name_of(node_id: str, facts: Facts) -> str:
    """What has left the graph keeps its id."""
    asset = facts.by_id.get(node_id) or facts.by_id.get(node_id.rpartition(".")[0])
    return asset.name + node_id[len(asset.node_id) :] if asset else node_id
