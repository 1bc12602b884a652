"""Which relationships a sheet needs. Tableau joins only the logical tables that it uses, and those between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lineage_graph.feeds.bi.content import Part


class Relationship(NamedTuple):
    ends: frozenset[str]  # logical tables
    keys: tuple[Part, ...]


class Path(NamedTuple):
    certain: list[Relationship]
    possible: list[Relationship]  # where several ways lead there, as through two fact tables


def path_between(tables: set[str], relationships: Sequence[Relationship]) -> Path:
    direct = [each for each in relationships if each.ends <= tables]
    if _are_connected(tables, direct):
        return Path(direct, [])
    between = _without_dead_ends(tables, relationships)
    if len(between) < len({end for each in between for end in each.ends}):  # a tree has only one way
        return Path(between, [])
    return Path(direct, [each for each in between if not each.ends <= tables])


def _by_table(relationships: Iterable[Relationship]) -> dict[str, set[Relationship]]:
    found = defaultdict(set)
    for each in relationships:
        for end in each.ends:
            found[end].add(each)
    return found


def _are_connected(tables: set[str], relationships: list[Relationship]) -> bool:
    touching, waiting, seen = _by_table(relationships), sorted(tables)[:1], set()
    while waiting:
        if (table := waiting.pop()) not in seen:
            seen.add(table)
            waiting += [end for each in touching[table] for end in each.ends]
    return seen == tables


def _without_dead_ends(tables: set[str], relationships: Sequence[Relationship]) -> list[Relationship]:
    touching, dropped = _by_table(relationships), set()
    waiting = list(touching)
    while waiting:
        if (table := waiting.pop()) not in tables and len(touching[table]) == 1:
            dropped.add(last := touching[table].pop())
            for end in last.ends:
                touching[end].discard(last)
                waiting.append(end)
    return [each for each in relationships if each not in dropped]
