"""The names that are visible at one place in a query."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlglot import exp

from lineage_graph.names import Naming
from lineage_graph.sql.query.dialects import Dialect
from lineage_graph.sql.query.needs import Needs
from lineage_graph.sql.query.parsing import UnreadableSqlError
from lineage_graph.sql.query.relation import Field, Origin, Relation, Sources, UnlistedColumns

TableName = list[tuple[str, bool]]  # each part's text, and whether it was quoted


@dataclass(slots=True)
class Trace:
    """What an exact comparison needs beyond lineage. With it, each item of FROM gets fields of its own."""

    relations: dict[int, Relation] = field(default_factory=dict)  # by the id() of each item
    join_keys: dict[int, list[tuple[Field, Field]]] = field(default_factory=dict)  # of each USING or natural join


@dataclass(slots=True, eq=False)
class Context:
    """What one whole query shares."""

    dialect: Dialect
    naming: Naming
    open_table: Callable[[TableName], tuple[str, Relation]]
    # Held here, since every clause may contain a query and queries contain every clause.
    resolve_query: Callable[[exp.Expr, Scope], Relation]
    inlined: frozenset[str]  # keys of the CTEs that stand for input tables
    has_columns_function: bool
    needs: Needs = field(default_factory=Needs)
    mentioned_tables: set[str] = field(default_factory=set)
    tree: exp.Expr | None = None
    bound: dict[int, Field] = field(default_factory=dict)  # what each column node meant, by id()
    opened: dict[int, str | exp.Expr | None] = field(default_factory=dict)  # and each table node: an id, or a CTE
    members: dict[int, Field] = field(default_factory=dict)  # and each struct, or field taken out of one
    outputs: dict[int, Relation] = field(default_factory=dict)  # and each query
    starred: dict[int, Relation] = field(default_factory=dict)  # and each `*` or COLUMNS(...)
    # Which of the tables that share a column's name it means, as in a self-join. None where nobody asks.
    sides: dict[int, int] | None = None
    trace: Trace | None = None
    recurses: bool = False  # whether it has a recursive CTE
    has_structs: bool = False  # whether it has put together a struct or a whole row so far

    def traced(self, item: exp.Expr, relation: Relation) -> Relation:
        if self.trace is None:
            return relation
        fields = [each.read_from(Origin(item, position)) for position, each in enumerate(relation.fields)]
        unlisted = [replace(extra, origins=(*extra.origins, Origin(item, None))) for extra in relation.unlisted]
        own = self.trace.relations[id(item)] = Relation(fields, unlisted, relation.rows, relation.order)
        return own

    def part(self, identifier: exp.Expr | None) -> str:
        if identifier is None:
            raise UnreadableSqlError("its SQL does not parse: a name is missing")
        args = identifier.args
        text = args.get("this")
        if isinstance(text, str):
            return self.naming.part(text, bool(args.get("quoted")))
        return self.part(text if isinstance(text, exp.Expr) else None)

    def key(self, identifier: exp.Expr) -> str:
        return self.naming.key(self.part(identifier))

    def find(self, relation: Relation, key: str) -> Field | None:
        if relation.index is None:
            key_of = self.naming.key
            relation.index = {key_of(each.name): each for each in reversed(relation.fields)}
        return relation.index.get(key)

    def doubt(self, reason: str) -> None:
        self.needs.doubts.append(reason)

    def fault(self, reason: str) -> None:
        self.needs.faults.append(reason)
        self.doubt(reason)


class Source(NamedTuple):
    """An item of FROM. `path` is its alias, or the parts of its table name, as keys."""

    path: tuple[str, ...]
    relation: Relation


class Cte(NamedTuple):
    relation: Relation
    needs: Needs
    query: exp.Expr | None = None  # None inside its own recursion


@dataclass(slots=True, eq=False)
class Scope:
    context: Context
    parent: Scope | None = None
    ctes: dict[str, Cte] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    star: list[tuple[Source | None, Field]] = field(default_factory=list)  # what a bare `*` lists
    join_keys: dict[str, Field] = field(default_factory=dict)  # columns that USING merged
    aliases: dict[str, Field] = field(default_factory=dict)
    windows: dict[str, exp.Expr] = field(default_factory=dict)
    rows: Sources = field(default_factory=dict)
    order: Sources = field(default_factory=dict)
    sees_aliases: bool = False
    correlates: bool = False  # a name missing from one such scope is looked up in those around it
    each_column: Field | None = None  # the one that COLUMNS(...) stands for just now
    select: exp.Expr | None = None
    # ClickHouse's `expression as name`, by key. Each is worked out where it is first used.
    defined: dict[str, exp.Expr] = field(default_factory=dict)
    worked_out: dict[str, Field] = field(default_factory=dict)
    under_way: tuple[str, ...] = ()

    def child(self) -> Scope:
        return Scope(self.context, self, self.ctes, defined=self.defined)

    def add(self, source: Source) -> None:
        self.sources.append(source)
        self.star += [(source, each) for each in source.relation.fields]

    def replace_sources(self, source: Source) -> None:
        self.sources, self.star, self.join_keys = [], [], {}
        self.add(source)

    def unlisted(self) -> list[UnlistedColumns]:
        return [extra for source in self.sources for extra in source.relation.unlisted]

    def as_relation(self) -> Relation:
        return Relation([each for _, each in self.star], self.unlisted(), self.rows, self.order)

    def find_source(self, path: tuple[str, ...]) -> Source | None:
        """The nearest FROM item that `path` names, in this scope or around it."""
        scope: Scope | None = self
        while scope:
            matches = [source for source in scope.sources if source.path[-len(path) :] == path]
            if matches:
                return min(matches, key=lambda source: len(source.path))
            scope = scope.parent
        return None
