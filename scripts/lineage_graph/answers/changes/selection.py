"""Which changes some names ask for. A name may mean something that has been removed."""

from typing import Any

from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading
from lineage_graph.errors import UnknownNameError


def condition_for(reading: Reading, select: list[Any]) -> tuple[list[str], str]:
    """The names as the graph spells them, and a condition on lineage_news."""
    if not select:
        return [], "true"
    directory = Directory.of(reading)
    node_ids = [node_id for name in select for node_id in _meant(reading, name)]
    names = list(dict.fromkeys(map(directory.name_of, node_ids)))
    # A model that moved to another schema was another node before.
    endings: dict[str, list[str]] = {}
    for node_id in node_ids:
        asset = directory.asset_of(node_id)
        endings.setdefault(asset.unique_id or asset.node_id, []).append(node_id[len(asset.node_id) :])
    pairs = [
        (asset.node_id, ending)
        for asset in directory.assets.values()
        for ending in endings.get(asset.unique_id or asset.node_id, ())
    ]
    assets, whole = [asset for asset, _ in pairs], [asset for asset, ending in pairs if not ending]
    columns = [asset + ending for asset, ending in pairs if ending]
    # What happens to a table itself, such as a new filter, bears on each of its columns.
    wanted = [reading.among("asset_id", whole), reading.among("node_id", columns), "node_id = asset_id"]
    return names, f"{reading.among('asset_id', assets)} and ({' or '.join(wanted)})"


def _meant(reading: Reading, name: Any) -> list[str]:
    try:
        found = reading.find(name)
    except UnknownNameError:
        if removed := removed_nodes(reading, name):
            return removed
        raise
    return (removed_nodes(reading, name) if "unknown_column" in found else []) or [found["node_id"]]


def removed_nodes(reading: Reading, name: str) -> list[str]:
    """The ids of the assets or columns that once had this name."""
    written = reading.macros.split_name(name.strip())
    parts = [part[0] for part in written] or name.strip().split(".")
    if assets := _ever_named(reading, ".".join(parts)):
        return assets
    holders = _ever_named(reading, ".".join(parts[:-1])) if len(parts) > 1 else []
    query = f"""
        select distinct node_id from {reading.table("nodes_history")}
        where node_type = 'column' and {reading.among("parent_node_id", holders)}
            and lower(name) = lower({reading.literal(parts[-1])})
    """
    return sorted(row["node_id"] for row in reading.rows(query)) if holders else []


def _ever_named(reading: Reading, name: str) -> list[str]:
    query = f"""
        with candidates as (
            select distinct node_id, unique_id, node_type, name, full_name, package_name, is_latest_version, feed
            from {reading.table("resource_history")}
        )

        select distinct node_id, tier
        from ({reading.macros.spellings_of("candidates")}) as spellings
        where spelling = {reading.macros.plain_spelling(reading.literal(name))}
    """
    rows = reading.rows(query)
    best = min((row["tier"] for row in rows), default=None)
    return sorted(row["node_id"] for row in rows if row["tier"] == best)
