"""What the graph's relations say of one node."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial

from lineage_graph.answers.answer import Content
from lineage_graph.answers.changes.entries import entries_of, news
from lineage_graph.answers.changes.text import summary
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading, blind_spot, iso_time

_TABLES = ("model", "snapshot", "seed", "source", "external")
_COLUMNS = {
    "assets": "unique_id, project, file_path, criticality, cadence, ready_by, owner_gap",
    "bi_assets": "tool, url, state, view_count, last_used_at",
    "resources": "unique_id, precedence, materialized, exposure_type, file_path, url, catalog_hash, lists_all_columns",
    "owners": "person, role, status, email, contact, team, is_owner",
    "asset_gaps": "gap, reason, may_touch",
    "descriptions": "description, origin_node_id, is_inherited",
    "usage": "usage, blind_spot, leads_to_use, nearest_use_id, last_read_at",
}
_FEW_ASSETS = 5000


class Facts:
    def __init__(self, reading: Reading, node: Content) -> None:
        self._reading, self._node, self._directory = reading, node, Directory.of(reading)
        self._asset = self._directory.asset_of(node["node_id"])
        self._is_column = node["node_type"] == "column"

    def identity(self) -> Content:
        node_id, (asset,) = self._node["node_id"], self._of_asset("assets")
        version = self._versions[node_id]
        resource = self._resources[0] if self._resources else {}
        kind = self._in_bi.get("tool") or resource.get("materialized") or resource.get("exposure_type")
        return {
            "name": self._directory.name_of(node_id),
            "node_id": node_id,
            "node_type": self._node["node_type"],
            "asset": self._asset.name if self._is_column else None,
            "unique_id": asset["unique_id"],
            "project": asset["project"],
            "kind": None if self._is_column else kind,
            "data_type": version["data_type"],
            "expression": version["expression"],
            "file_path": asset["file_path"] or resource.get("file_path"),
            "url": self._in_bi.get("url") or resource.get("url"),
            "state": self._in_bi.get("state"),
            "evidence": version["evidence"],
            **{key: asset[key] for key in ("criticality", "cadence", "ready_by", "owner_gap")},
        }

    def description(self) -> Content:
        row = self._row("descriptions")
        origin = self._directory.name_of(row["origin_node_id"]) if row.get("is_inherited") else None
        return {"description": row.get("description"), "description_inherited_from": origin}

    def tags(self) -> list[Content]:
        """Each with its origins, nearest first."""
        own = sorted(self._tags.get(self._node["node_id"], []), key=lambda row: (row["hops"], row["origin_node_id"]))
        return [
            {
                "tag": tag,
                "origins": [self._directory.name_of(row["origin_node_id"]) for row in rows],
                "is_guess": all(row["evidence"] == "inferred" for row in rows),
            }
            for tag, rows in sorted(_grouped(own, "tag").items())
        ]

    def owners(self) -> list[Content]:
        rows = sorted(self._of_asset("owners"), key=lambda row: (not row["is_owner"], row["person"]))
        return [{key: row[key] for key in ("person", "role", "status", "email", "contact", "team")} for row in rows]

    def usage(self) -> Content:
        row = self._row("usage")
        use = row.get("nearest_use_id")
        return {
            "usage": row.get("usage"),
            "usage_doubt": row.get("blind_spot"),
            "leads_to_use": row.get("leads_to_use"),
            "nearest_use": use and self._directory.name_of(use),
            "view_count": self._in_bi.get("view_count"),
            "last_used_at": iso_time(self._in_bi.get("last_used_at") or row.get("last_read_at")),
        }

    def columns(self) -> list[Content]:
        tags = {node_id: sorted({row["tag"] for row in rows}) for node_id, rows in self._tags.items()}
        return [
            {
                "name": row["node_id"][len(self._asset.node_id) + 1 :],
                "data_type": row["data_type"],
                "tags": tags.get(row["node_id"], []),
            }
            for row in self._versions.values()
            if row["node_id"] != self._node["node_id"]
        ]

    def last_change(self) -> Content | None:
        rows = self._rows_where("news", "asset_id", self._asset.node_id, partial(news, self._reading))
        if self._is_column:
            rows = [row for row in rows if row["node_id"] == self._node["node_id"]]
        entries = entries_of(rows, self._directory)
        return {"at": entries[0]["at"], "summary": summary(entries[0])} if entries else None

    def last_run(self) -> Content | None:
        runs = last_runs(self._reading)
        return max(
            (dict(runs[each["unique_id"]]) for each in self._resources if each["unique_id"] in runs),
            key=lambda run: run["at"],
            default=None,
        )

    def gaps(self) -> list[Content]:
        asset = self._asset
        spots = [
            blind_spot(row["gap"], f"{row['reason']}. It may use {row['may_touch']}", asset.node_id, asset.name)
            for row in self._of_asset("asset_gaps")
        ]
        is_listed = any(each["lists_all_columns"] or each["catalog_hash"] for each in self._resources)
        if self._node["node_type"] in _TABLES and not is_listed:
            reason = "no catalog or SQL lists all its columns, so it may have more"
            spots.append(blind_spot("unknown_columns", reason, asset.node_id, asset.name))
        return spots

    @cached_property
    def _in_bi(self) -> Content:
        return next(iter(self._of_asset("bi_assets")), {})

    @cached_property
    def _resources(self) -> list[Content]:
        """Its producer first."""
        rows = self._of_asset("resources")
        return sorted(rows, key=lambda row: (row["precedence"], row["unique_id"]))

    @cached_property
    def _versions(self) -> dict[str, Content]:
        """Of the node and its columns, which are in the table's order where a catalog gave one."""
        reading, node_id = self._reading, self._reading.literal(self._node["node_id"])
        its_columns = "" if self._is_column else f"or (parent_node_id = {node_id} and node_type = 'column')"
        rows = reading.rows(f"""
            select node_id, data_type, expression, evidence from {reading.table("nodes_history")}
            where valid_to is null and (node_id = {node_id} {its_columns})
        """)
        catalogs = [each["catalog_hash"] for each in self._resources if each["catalog_hash"]]
        places = {}
        if catalogs and not self._is_column:
            query = f"select node_id, ordinal from {reading.macros.raw_table('columns')}"
            listed = reading.rows(f"{query} where content_hash = {reading.literal(catalogs[0])}")
            places = {row["node_id"]: row["ordinal"] for row in listed if row["ordinal"] is not None}
        rows.sort(key=lambda row: (places.get(row["node_id"], math.inf), row["node_id"]))
        return {row["node_id"]: row for row in rows}

    @cached_property
    def _tags(self) -> dict[str, list[Content]]:
        reading = self._reading
        query = f"select node_id, tag, origin_node_id, hops, evidence from {reading.table('tags')}"
        return _grouped(reading.rows(f"{query} where {reading.among('node_id', self._versions)}"), "node_id")

    def _row(self, table: str) -> Content:
        return next(iter(self._select(table, self._node["node_id"])), {})

    def _of_asset(self, table: str) -> list[Content]:
        return self._select(table, self._asset.node_id)

    def _select(self, table: str, node_id: str) -> list[Content]:
        query = f"select node_id, {_COLUMNS[table]} from {self._reading.table(table)} where "
        return self._rows_where(table, "node_id", node_id, lambda condition: self._reading.rows(query + condition))

    def _rows_where(self, name: str, column: str, value: str, read: Callable[[str], list[Content]]) -> list[Content]:
        """In a small graph a query costs more than its rows do, so all of them are read once and kept."""
        if len(self._directory.assets) > _FEW_ASSETS:
            return read(self._reading.among(column, [value]))
        return self._reading.kept(f"{name} by {column}", lambda: _grouped(read("true"), column)).get(value, [])


def _grouped(rows: list[Content], key: str) -> dict[str, list[Content]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return dict(groups)


def last_runs(reading: Reading) -> dict[str, Content]:
    """The last build, test, freshness check or run of everything that has had one, by unique_id."""
    query = f"""
        select unique_id, status, completed_at
        from (
            select *, row_number() over (partition by unique_id order by completed_at desc, status) as place
            from {reading.table("results")}
            where completed_at is not null
        ) as runs
        where place = 1
    """
    return reading.kept(
        "last_runs",
        lambda: {
            r["unique_id"]: {"at": iso_time(r["completed_at"]), "status": r["status"]} for r in reading.rows(query)
        },
    )
