"""The one way into raw: turn a feed's records into one load, less the content that is stored already."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

from lineage_graph.errors import LineageError
from lineage_graph.hashing import content_hash
from lineage_graph.records import (
    Annotations,
    ColumnLineage,
    Definition,
    Node,
    Observations,
    Seed,
    Snapshot,
    Table,
    Usage,
)
from lineage_graph.store.macros import package_macros
from lineage_graph.store.raw import Raw, Row, column_types
from lineage_graph.store.sets import hashed_set
from lineage_graph.times import utc_now

Content = Node | ColumnLineage | Table | Definition | Annotations | Usage
_FIELDS = {"sighting_id": "observation_id"}  # where a record's word differs from the stored one


def write(raw: Raw, records: Snapshot | Seed | Observations) -> None:
    """Refuses a feed or an evidence that macros/registry.sql lacks."""
    load = _Load(raw)
    match records:
        case Snapshot():
            header = load.add_snapshot(records)
        case Seed():
            header = load.add_seed(records)
        case Observations():
            header = load.add_observations(records)
    _require_registered("feed", header["feed"])
    raw.append({table: chain.from_iterable(parts) for table, parts in load.rows.items()}, header)


class _Load:
    """Each add_ method gathers rows, and returns the load's own."""

    def __init__(self, raw: Raw) -> None:
        self._raw = raw
        self.rows: dict[str, list[Iterable[Row]]] = defaultdict(list)

    def add_snapshot(self, snapshot: Snapshot) -> dict[str, Any]:
        results_hash = content_hash(map(tuple, snapshot.results)) if snapshot.results else None
        if results_hash and self._unstored("results", [results_hash]):
            self._add("results", results_hash, snapshot.results)
        self._add_content("analyses", _by_hash(snapshot.drafts))
        copied = "feed scope route observed_at sql_at catalog_at adapter dbt_version invocation_id"
        definitions, annotations = snapshot.definitions, snapshot.annotations
        return {name: getattr(snapshot, name) for name in copied.split()} | {
            "project": snapshot.project or snapshot.feed,
            "target": self._raw.engine.target if snapshot.project else None,
            "resources_set": self._add_set("resources", snapshot.nodes, {}),
            "analyses_set": self._add_set("analyses", snapshot.lineages, snapshot.stored_lineages),
            "catalog_set": None if snapshot.tables is None else self._add_set("columns", snapshot.tables, {}),
            "settings_set": None if definitions is None else self._add_set("settings", definitions, {}),
            "annotations_set": None if annotations is None else self._add_set("annotations", annotations, {}),
            "usage_set": None if snapshot.usage is None else self._add_set("usage", snapshot.usage, {}),
            "results_hash": results_hash,
            "results_at": max((each.completed_at for each in snapshot.results), default=None),
        }

    def add_seed(self, seed: Seed) -> dict[str, Any]:
        if self._unstored("entries", [seed.hash]):
            self._add("entries", seed.hash, seed.rows)
        return {
            "feed": "seeds",
            "scope": seed.name,
            "project": seed.project,
            "target": self._raw.engine.target,
            "route": "command",
            "observed_at": utc_now(),
            "entries_hash": seed.hash,
            "resources_set": None if seed.nodes is None else self._add_set("resources", seed.nodes, {}),
        }

    def add_observations(self, seen: Observations) -> dict[str, Any]:
        contents = {each.hash: each for each in seen.contents}
        new = [contents[digest] for digest in self._unstored("sets", contents)]
        for content in new:
            self.rows["sets"].append([(content.hash, each.node_id, _hash_of(each)) for each in content.nodes])
            self._add("edges", content.hash, content.edges)
        self._add_content("resources", _by_hash(node for content in new for node in content.nodes))
        for table, records in ("sightings", seen.observations), ("events", seen.events), ("problems", seen.problems):
            self.rows[table].append(map(_getter(table, 1), records))
        self.rows["texts"].append(seen.texts.items())
        times = {"observed_since": seen.observed_since, "observed_at": seen.observed_at}
        return {"feed": seen.feed, "project": seen.feed, "route": "command", **times}

    def _add_set(self, table: str, members: Sequence[Content], stored: Mapping[str, str]) -> str:
        """Returns its hash. A stored bucket's members are stored too, so only those of new buckets are looked up."""
        by_hash = _by_hash(members)
        root, sets = hashed_set({**stored, **{each.unique_id: digest for digest, each in by_hash.items()}})
        new = [(name, *member) for name in self._unstored("sets", sets) for member in sets[name].items()]
        self.rows["sets"].append(new)
        self._add_content(table, {digest: by_hash[digest] for _, _, digest in new if digest in by_hash})
        return root

    def _add_content(self, table: str, by_hash: Mapping[str, Content]) -> None:
        for digest in self._unstored(table, by_hash):
            content = by_hash[digest]
            if isinstance(content, Definition | Annotations):
                self._add(table, digest, content.settings if isinstance(content, Definition) else content.rows)
                continue
            if isinstance(content, Usage):
                self._add(table, digest, [content])
                continue
            self._add("columns", digest, content.columns)
            if not isinstance(content, Table):
                self._add(table, digest, [content])
                self._add("edges", digest, content.edges)
            if isinstance(content, ColumnLineage):
                self._add("steps", digest, content.steps)
            if isinstance(content, Node):
                self._add("owners", digest, content.owners)
                self._add("entries", digest, content.seed_rows)

    def _add(self, table: str, digest: str, records: Iterable[Any]) -> None:
        if records:
            self.rows[table].append(_rows(table, digest, records))

    def _unstored(self, table: str, hashes: Collection[str]) -> list[str]:
        key = list(column_types(table))[1]
        stored = {digest for (digest,) in self._raw.matching(table, key, key, hashes)}
        return [digest for digest in hashes if digest not in stored]


def _by_hash(contents: Iterable[Content]) -> dict[str, Content]:
    return {_hash_of(each): each for each in contents}


def _hash_of(content: Content) -> str:
    if not content.hash and not all(isinstance(getattr(content, name, ()), Sequence) for name in ("columns", "edges")):
        raise TypeError(f"{content.unique_id} has no hash, so its columns and edges must be lists.")
    return content.hash or content_hash([content])


def _rows(table: str, digest: str, records: Iterable[Any]) -> Iterator[Row]:
    values, evidence = _getter(table, 2), _registered("evidence") if "evidence" in column_types(table) else None
    for record in records:
        if evidence and record.evidence not in evidence:
            _require_registered("evidence", record.evidence)
        yield digest, *values(record)


@cache
def _getter(table: str, skipped: int) -> "attrgetter[Any]":
    """A record's values, in the order of the table's columns."""
    return attrgetter(*(_FIELDS.get(name, name) for name in list(column_types(table))[skipped:]))


@cache
def _registered(kind: str) -> frozenset[str]:
    macros = package_macros()
    return frozenset(macros.feeds() if kind == "feed" else macros.evidence_ranks())


def _require_registered(kind: str, name: str) -> None:
    """Raw is append-only, so what the graph has no word for must not get in."""
    if name not in _registered(kind):
        known = ", ".join(sorted(_registered(kind)))
        raise LineageError(f"macros/registry.sql has no {kind} {name!r}, so nothing was loaded. It has: {known}.")
