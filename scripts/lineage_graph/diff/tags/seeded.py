"""What the tags seed says of tables and columns that the graph does not have yet. As in lineage_tag_statements."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from lineage_graph.diff.tags.flows import Flows
from lineage_graph.names import unquote


class SeedTag(NamedTuple):
    asset: str
    table: str | None  # where `asset` may be a table's name and then the column's
    column: str | None
    kind: str
    tag: str
    matches: list[tuple[str, str]]  # in the graph: the side, asset or target, and the id


def seeded(
    rows: list[SeedTag], stored: Flows, flows: Flows, names: Mapping[str, list[str]]
) -> Iterator[tuple[str, str, str, str]]:
    """As `declared` gives them. `names` has the other names of each of the project's assets, by id."""
    new = {each: _spellings(each, others) for each, others in names.items() if each not in stored.types}
    for row in rows:
        found = [*row.matches, *_new_matches(row, new)]
        first = min((side for side, _ in found), default=None)
        column = row.column if row.table is None or first == "target" else None
        for asset_id in (each for side, each in found if side == first):
            if column is None or not (_is_glob(column) or _is_glob(row.asset)):
                yield from [(asset_id, column or "", row.kind, row.tag)] if asset_id in new else []
                continue
            for column_id in set(flows.columns.get(asset_id, ())).difference(stored.columns.get(asset_id, ())):
                if _means(column, name := unquote(column_id[len(asset_id) + 1 :])):
                    yield asset_id, name, row.kind, row.tag


def _new_matches(row: SeedTag, new: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """A plain name that means something already keeps its meaning."""
    for side, name in ("asset", row.asset), ("target", row.table):
        if name and (_is_glob(name) or not row.matches):
            yield from ((side, each) for each, spellings in new.items() if any(_means(name, s) for s in spellings))


def _spellings(asset_id: str, names: list[str]) -> list[str]:
    parts = asset_id.rpartition("/")[2].split(".")
    return [asset_id, *names, *(".".join(parts[start:]) for start in range(len(parts)))]


def _is_glob(name: str) -> bool:
    return "*" in name or "?" in name


def _means(pattern: str, name: str) -> bool:
    return fnmatchcase(name.replace('"', "").lower(), pattern.replace('"', "").lower().replace("[", "[[]"))
