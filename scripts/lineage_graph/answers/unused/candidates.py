"""Read the candidates, with their obstacles and edits."""

from collections import Counter, defaultdict

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading

_MOST_KEYS = 2000
_LISTED_APART = ("first", "copy", "test", "yaml")


def keys_for(reading: Reading, nodes: list[Content]) -> list[int]:
    """These nodes and their columns, where dead, and all that must be deleted with them."""
    dead, named = reading.table("dead_nodes"), ", ".join(str(node["node_key"]) for node in nodes)
    tables = ", ".join(str(node["asset_key"]) for node in nodes)
    rows = reading.rows(f"""
        with roots as (
            select node_key from {dead}
            where node_key in ({named}) or asset_key in ({named}) or node_key in ({tables})
        ),
        reached as (
            select node_key, asset_key from {dead}
            where node_key in (
                select node_key from roots
                union
                select node_key from {reading.table("value_closure")} where root_key in (select node_key from roots)
            )
        ),
        reached_columns as (select * from reached where node_key != asset_key),
        readers as ({reading.macros.readers_of_columns("reached_columns", reading.table("keyed_edges"))}),
        dead_tables as (
            select node_key from reached where node_key = asset_key
            union
            select node_key from {dead} where node_key in (select reader_key from readers)
        )
        select node_key from reached_columns
        union
        select node_key from dead_tables
        union
        select node_key from {reading.table("asset_closure")} where root_key in (select node_key from dead_tables)
    """)
    return [row["node_key"] for row in rows]


class Candidates:
    def __init__(self, reading: Reading, keys: list[int] | None) -> None:
        """Those with these keys, or else all."""
        self._reading = reading
        self._terms = reading.macros.deletion_obstacles()
        rows = reading.rows(
            f"""
            select
                node.node_key, node.asset_key, listed.deletion_order, listed.name, listed.node_type, listed.action,
                listed.confidence, listed.owner, listed.file_path, asset.full_name as table_name
            from {reading.table("deletion_candidates")} as listed
            inner join {reading.table("node_keys")} as node on listed.node_id = node.node_id
            inner join {reading.table("node_keys")} as asset on node.asset_key = asset.node_key
            where {_may_be_among("node.node_key", keys)}
            """,
            "deletion_order",
        )
        wanted = set(keys or ())
        self.rows = [row for row in rows if keys is None or row["node_key"] in wanted]
        self._keys = {row["node_key"] for row in self.rows}
        self._obstacles = self._by_node("deletion_obstacles", keys, "confidence_rank desc, obstacle")

    def has(self, node: Content) -> bool:
        return node["node_key"] in self._keys and "unknown_column" not in node

    def general_obstacles(self) -> list[Content]:
        """Those that many share, each said once, with how many candidates of each confidence it holds for."""
        counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in self.rows:
            for each in filter(self._is_general, self._obstacles[row["node_key"]]):
                counts[each["obstacle"], each["reason"]][row["confidence"]] += 1
        order = list(self._terms)
        return [
            {"obstacle": obstacle, "reason": reason, "holds_for": dict(counts[obstacle, reason])}
            for obstacle, reason in sorted(counts, key=lambda pair: (order.index(pair[0]), pair))
        ]

    def described(self, limit: int | None) -> list[Content]:
        rows = self.rows[:limit]
        edits = self._by_node("deletion_edits", [row["node_key"] for row in rows], "edit")
        words = self._reading.macros.deletion_edits()
        return [self._described(row, edits[row["node_key"]], words) for row in rows]

    def _described(self, row: Content, edits: list[Content], words: dict[str, str]) -> Content:
        obstacles = self._obstacles[row["node_key"]]
        edits = sorted(edits, key=lambda each: (each["edit"], each["other_name"]))
        described = {
            "name": row["name"],
            "type": row["node_type"],
            "table": row["table_name"] if row["node_type"] == "column" else None,
            "action": row["action"],
            "confidence": row["confidence"],
            "file": row["file_path"],
            "owner": row["owner"],
            "obstacles": [each["obstacle"] for each in obstacles],
            "risks": [_risk(each) for each in obstacles if not self._is_general(each)],
            "after": [each["other_name"] for each in edits if each["edit"] == "first"],
            "copies": [each["other_name"] for each in edits if each["edit"] == "copy"],
            "tests": [
                {"name": each["other_name"], "file": each["other_file_path"]}
                for each in edits
                if each["edit"] == "test"
            ],
            "edits": [_edit(each, row, words) for each in edits if each["edit"] not in _LISTED_APART],
            "has_yaml": any(each["edit"] == "yaml" for each in edits),
        }
        return {key: value for key, value in described.items() if value}

    def _is_general(self, obstacle: Content) -> bool:
        return bool(self._terms[obstacle["obstacle"]].get("is_general"))

    def _by_node(self, table: str, keys: list[int] | None, order_by: str) -> dict[int, list[Content]]:
        grouped = defaultdict(list)
        query = f"select * from {self._reading.table(table)} where {_may_be_among('node_key', keys)}"
        for row in self._reading.rows(query, order_by):
            grouped[row["node_key"]].append(row)
        return grouped


def _may_be_among(column: str, keys: list[int] | None) -> str:
    """Only to save work: a long list is slower than reading all, and too long for Snowflake."""
    if keys is None or len(keys) > _MOST_KEYS:
        return "true"
    return f"{column} in ({', '.join(map(str, keys))})" if keys else "false"


def _risk(obstacle: Content) -> str:
    return str(obstacle["reason"]) + (f" (at {obstacle['origin_name']})" if obstacle["origin_name"] else "")


def _edit(edit: Content, candidate: Content, words: dict[str, str]) -> str:
    file = edit["other_file_path"]
    return str(words[edit["edit"]] + edit["other_name"]) + (
        f" in {file}" if file and file != candidate["file_path"] else ""
    )
