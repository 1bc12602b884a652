"""The tables that other feeds have put in the graph."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from lineage_graph.names import id_parts, unquote

_NAMESPACED = re.compile(r"(?:([\w.:/@-]+)/)?(.*)", re.DOTALL)


class KnownTable(NamedTuple):
    node_id: str
    engine: str
    columns: tuple[str, ...] = ()  # as parts of ids
    lists_all_columns: bool = False

    @property
    def namespace(self) -> str | None:
        return split_id(self.node_id)[0]

    @property
    def parts(self) -> list[str]:
        return split_id(self.node_id)[1]


def split_id(node_id: str) -> tuple[str | None, list[str]]:
    """A relation's namespace, and the parts of its name."""
    namespace, name = _NAMESPACED.findall(node_id)[0]
    return namespace or None, id_parts(name) or [name]


class Warehouse:
    def __init__(self, engine: str, tables: Iterable[KnownTable] = (), observed: Collection[str] = ()) -> None:
        """`engine` holds the graph. `observed` are the ids of tables that only runs have named, perhaps long ago."""
        self.tables, self.observed = sorted(tables), observed
        self._by_name: dict[str, list[KnownTable]] = defaultdict(list)
        for table in self.tables:
            self._by_name[unquote(table.parts[-1]).lower()].append(table)
        self._schemas: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        for namespace, parts in (split_id(each.node_id) for each in self.tables):
            self._schemas[namespace, unquote(parts[0]).lower()].update(unquote(each).lower() for each in parts[1:-1])
        own = {each.engine for each in self.tables if each.namespace is None}
        # A DuckDB file may only hold the graph, and then tells nothing of the warehouse.
        self.own_engines = own or ({engine} if engine != "duckdb" or observed else set())
        engines = own or {each.engine for each in self.tables} or self.own_engines
        self.engine = engine if engine in engines else min(engines, default=None)

    def schemas_in(self, namespace: str | None, database: str) -> set[str] | None:
        """In lower case. None if the graph has no table of that database."""
        return self._schemas.get((namespace, database.lower()))

    def named(self, name: str) -> list[KnownTable]:
        """In any letter case, schema and database."""
        return self._by_name.get(name.lower(), [])
