"""Fold the rows of lineage_news into one entry for each moment and asset."""

from collections import defaultdict
from datetime import datetime

from lineage_graph.answers.answer import Content
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading, iso_time

# A `required` edge only repeats what another edge says.
_EDGE_SUBJECTS = {
    "depends_on": "input",
    "rows": "row_input",
    "result": "used_column",
    "value": "column_input",
    "writes": "writer",
    "runs": "parent_job",
}
_SUBJECTS = ["column", "tag", "cleared_tag", "sql", "code", "setting", *_EDGE_SUBJECTS.values()]
_WORST_FIRST = ["removed", "moved", "retyped", "redefined", "edited", "changed", "added"]


def news(reading: Reading, condition: str) -> list[Content]:
    query = f"select * from {reading.table('news')} where coalesce(edge_type, '') != 'required' and {condition}"
    return reading.rows(query)


def entries_of(rows: list[Content], directory: Directory) -> list[Content]:
    """Newest first. Of one moment, removals come first and tests last."""
    groups: dict[tuple[datetime, str], list[Content]] = defaultdict(list)
    for row in rows:
        asset = directory.asset_of(row["asset_id"])
        groups[row["changed_at"], asset.unique_id or asset.node_id].append(row)
    dated = [(moment, _entry(group, directory)) for (moment, _), group in groups.items()]
    dated = [(moment, entry) for moment, entry in dated if entry["change"] != "changed" or entry["details"]]
    dated.sort(key=lambda each: _order(each[1]))
    dated.sort(key=lambda each: each[0], reverse=True)
    return [entry for _, entry in dated]


def _order(entry: Content) -> tuple[object, ...]:
    worst = min((_WORST_FIRST.index(detail["change"]) for detail in entry["details"]), default=0)
    group = {"field": 1, "test": 2}.get(entry["node_type"], 0)
    return group, _WORST_FIRST.index(entry["change"]), worst, entry["name"], entry["node_id"]


def _entry(rows: list[Content], directory: Directory) -> Content:
    ends = {row["change"]: row for row in rows if row["subject"] == "asset" and row["change"] in ("added", "removed")}
    own = ends.get("added") or ends.get("removed") or rows[0]
    asset = directory.asset_of(own["asset_id"])
    entry: Content = {
        "at": iso_time(own["changed_at"]),
        "name": asset.name,
        "node_id": asset.node_id,
        "node_type": asset.node_type,
        "change": "moved" if len(ends) == 2 else next(iter(ends), "changed"),
    }
    details = _net([_detail(row, directory) for row in rows if row not in ends.values()])
    if len(ends) == 2:
        entry |= {"old": ends["removed"]["asset_id"], "new": ends["added"]["asset_id"]}
    elif ends:
        if own["old_value"] and "removed" in ends:
            entry |= {"node_type": own["old_value"], "remains_as": own["new_value"]}
        alike = [each for each in details if each["change"] == entry["change"]]
        entry["columns"] = sum(each["subject"] == "column" for each in alike)
        details = [each for each in alike if each["subject"] == "input" and "added" in ends]
    return entry | {"details": details}


def _detail(row: Content, directory: Directory) -> Content:
    column, values = row["node_id"][len(row["asset_id"]) + 1 :], {"old": row["old_value"], "new": row["new_value"]}
    if row["subject"] == "tag":
        subject, values = "cleared_tag" if row["setting"] == "clears" else "tag", {}
        detail = {"subject": subject, "column": column, "name": row["new_value"] or row["old_value"]}
    elif row["subject"] == "edge":
        detail = {"subject": _EDGE_SUBJECTS.get(row["edge_type"], "input"), "column": column}
        detail["name"] = directory.name_of(row["from_node_id"])
    elif row["subject"] == "column":
        detail = {"subject": "column", "name": column}
    elif row["setting"]:
        detail = {"subject": "setting", "name": row["setting"]}
    else:
        detail = {"subject": "code" if row["change"] == "edited" else "sql"}
    return {"change": row["change"]} | {key: value for key, value in (detail | values).items() if value}


def _net(details: list[Content]) -> list[Content]:
    """Less what cancels out, as when an input only moved, and the edges that a changed column implies."""
    by_key = {(each["change"], each["subject"], each.get("name"), each.get("column")): each for each in details}
    opposite = {"added": "removed", "removed": "added"}
    columns = {each["name"] for each in details if each["subject"] == "column" and each["change"] != "retyped"}
    kept = [
        each
        for (change, *what), each in by_key.items()
        if (opposite.get(change), *what) not in by_key
        and not (each["subject"] == "column_input" and each["column"] in columns)
    ]
    return sorted(
        kept,
        key=lambda each: (
            _SUBJECTS.index(each["subject"]),
            _WORST_FIRST.index(each["change"]),
            each.get("column", ""),
            each.get("name", ""),
        ),
    )
