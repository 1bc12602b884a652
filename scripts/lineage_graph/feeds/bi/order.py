"""What each record builds on, so that each is resolved once, after those."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from lineage_graph.feeds.bi.content import Item, OneOf, Part

Key = TypeVar("Key", bound=Hashable)
Record = TypeVar("Record", bound=Item)


def by_key(records: Iterable[Record]) -> dict[str, Record]:
    """Where two that differ have one key, as copies of a file may, the second gets a number and is not lost."""
    found: dict[str, Record] = {}
    for record in records:
        if found.setdefault(record.key, record) != record:
            key = next(each for number in count(2) if (each := f"{record.key}-{number}") not in found)
            found[key] = replace(record, key=key)
    return found


def parts_in(parts: Iterable[Part]) -> Iterator[Part]:
    """With those of all branches. Branches may share their parts, and each is then gone through once."""
    pending, seen = list(parts), set()
    for part in pending:  # it grows
        if not isinstance(part, OneOf):
            yield part
        elif id(part) not in seen:
            seen.add(id(part))
            pending += (each for branch in part.branches for each in branch)


def without_cycles(builds_on: Mapping[Key, Sequence[Key]]) -> dict[Key, set[Key]]:
    """Without the references that close a circle, or that lead nowhere. One walk, however many circles there are."""
    kept: dict[Key, set[Key]] = {}
    for start in builds_on:
        path = {} if start in kept else {start: iter(builds_on[start])}
        kept.setdefault(start, set())
        while path:
            key = next(reversed(path))
            following = next((each for each in path[key] if each in builds_on and each not in path), None)
            if following is None:
                path.popitem()
                continue
            kept[key].add(following)
            if following not in kept:
                kept[following], path[following] = set(), iter(builds_on[following])
    return kept
