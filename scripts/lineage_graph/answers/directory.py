"""Every asset that the graph has or had, under a name that means it and nothing else."""

import re
from typing import NamedTuple

from lineage_graph.answers.reading import Reading

_LAST_PART = re.compile(r'\.("([^"]|"")*"|[^."]*)$')


class Asset(NamedTuple):
    node_id: str
    node_type: str
    name: str  # one that `Reading.find` accepts
    full_name: str
    unique_id: str | None
    is_current: bool


class Directory:
    def __init__(self, assets: dict[str, Asset]) -> None:
        self.assets = assets

    @classmethod
    def of(cls, reading: Reading) -> "Directory":
        return reading.kept("directory", lambda: cls(_assets(reading)))

    def asset_of(self, node_id: str) -> Asset:
        """Of a column, its table. The settings of a macro or a project have an id, but no node."""
        found = self.assets.get(node_id) or self.assets.get(_LAST_PART.sub("", node_id))
        if found:
            return found
        name = node_id.split(".", 2)[-1]
        return Asset(node_id, node_id.partition(".")[0], name, name, node_id, False)

    def name_of(self, node_id: str) -> str:
        asset = self.asset_of(node_id)
        return asset.name + node_id[len(asset.node_id) :]


def _assets(reading: Reading) -> dict[str, Asset]:
    unclear = _unclear_ids(reading)
    query = f"""
        select node_id, node_type, full_name, unique_id, valid_from, valid_to is null as is_current
        from {reading.table("nodes_history")}
        where node_type != 'column'
    """
    return {
        row["node_id"]: Asset(
            row["node_id"],
            row["node_type"],
            row["node_id"] if row["node_id"] in unclear else row["full_name"],
            row["full_name"],
            row["unique_id"],
            bool(row["is_current"]),
        )
        for row in reading.rows(query, "valid_from")  # so that the last version stays
    }


def _unclear_ids(reading: Reading) -> set[str]:
    """The assets whose usual name is ambiguous, or means another: a metric is often named after its model."""
    query = f"""
        select distinct assets.node_id
        from {reading.table("assets")} as assets
        inner join ({reading.macros.meanings_of_names(reading.tables)}) as meant
            on {reading.macros.plain_spelling("assets.full_name")} = meant.spelling
        where meant.node_id != assets.node_id
    """
    return {row["node_id"] for row in reading.rows(query)}
