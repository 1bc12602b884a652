"""What the resolver knows about a table, a CTE or a subquery."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # only the workers need sqlglot
    from sqlglot import exp

# How a source column is used. Bits, so that two uses of one column merge with `|`.
CERTAIN = 1  # unset on a guess
TRANSFORMED = 2
AGGREGATED = 4
FILTER = 8
JOIN = 16
GROUP = 32
DISTINCT = 64
LIMIT = 128
SET_OPERATION = 256
EXPAND = 512

# How likely UnlistedColumns are to hold a name that no listed column has, likeliest first.
UNKNOWN = 0  # it has columns that we cannot list
NESTED = 1  # a struct whose fields can be named like columns, though `*` does not list them
CATALOGUED = 2  # the catalog listed its columns, but may be stale

ANY_COLUMN = "*"  # stands for the columns of a table that we cannot list


class Column(NamedTuple):
    """A column of one of the query's input tables."""

    table: str
    name: str


Sources = dict[Column, int]


def merge(into: Sources, sources: Sources, how: int = 0) -> Sources:
    if not (into or how):
        into.update(sources)
        return into
    for column, bits in sources.items():
        into[column] = into.get(column, 0) | bits | how
    return into


def as_guess(sources: Sources) -> Sources:
    return {column: bits & ~CERTAIN for column, bits in sources.items()}


class Namesakes(NamedTuple):
    """For a name that the engine numbered: the input columns without which it is gone, or means another column."""

    breaks: frozenset[Column] = frozenset()
    shifts: frozenset[Column] = frozenset()


_ALONE = Namesakes()


class Origin(NamedTuple):
    """The item of FROM, or the branch of a union, that a field was read from."""

    item: exp.Expr
    position: int | None  # among that item's columns, if it is listed


class Nested(NamedTuple):
    """The fields inside a struct or a whole row that the query itself put together."""

    relation: Relation
    depth: int  # how many arrays are around it
    choosers: Sources  # what picked this struct out of several, and so decides each of its fields
    how: int = TRANSFORMED

    def sources_of(self, inner: Sources) -> Sources:
        return merge(merge({}, inner, self.how), self.choosers, TRANSFORMED)


@dataclass(slots=True, eq=False)
class Field:
    """One column of a relation. Fields are shared between relations, so none is changed once built."""

    name: str
    sources: Sources
    # The input columns that `*` carried here. The field vanishes when all of them are dropped.
    through: frozenset[Column] = frozenset()
    data_type: str | None = None
    is_guess: bool = False  # it may not exist
    is_aggregate: bool = False
    is_named: bool = True  # False where the engine makes up the name
    definition: exp.Expr | None = None  # the last expression that was more than a copy
    branches: tuple[Field, ...] = ()  # the fields that a union or a join merged
    namesakes: Namesakes = _ALONE
    member: str = ""  # which part of its definition it is: a field of a struct, or a column of VALUES
    side: int = 0  # for a copy: see Context.sides
    origin: Origin | None = None  # see Trace. Its one branch is then the field as that item gave it
    nested: Nested | None = None
    maker: exp.Expr | None = None  # the alias, union, pivot or table function that gave it. Only steps need it.

    def read_from(self, origin: Origin) -> Field:
        """Spelled out, since replace() takes several times as long."""
        return Field(self.name, self.sources, self.through, self.data_type, self.is_guess, self.is_aggregate,
                     self.is_named, self.definition, (self,), self.namesakes, origin=origin,
                     nested=self.nested)  # fmt: skip


def merged_field(name: str, fields: Iterable[Field], through: frozenset[Column] = frozenset()) -> Field:
    branches = tuple(fields)
    sources: Sources = {}
    has_structs = False
    for branch in branches:
        merge(sources, branch.sources)
        has_structs = has_structs or branch.nested is not None
    merged = Field(name, sources, through, branches[0].data_type, is_named=branches[0].is_named, branches=branches)
    if has_structs:
        opaque: Sources = {}
        for branch in branches:
            merge(opaque, {} if branch.nested else branch.sources)
        merged.nested = merged_nested([branch.nested for branch in branches if branch.nested], opaque)
    if shifts := [branch.namesakes.shifts for branch in branches if branch.namesakes.shifts]:
        merged.namesakes = Namesakes(shifts=frozenset().union(*shifts))
    return merged


def merged_nested(structs: list[Nested], choosers: Sources) -> Nested | None:
    """Any one of these structs. Some engines match their fields by name and some by position, so both count."""
    first, how = structs[0], TRANSFORMED
    if any(each.depth != first.depth for each in structs):
        return None
    choosers = dict(choosers)
    for each in structs:
        merge(choosers, each.choosers)
        how |= each.how
    if len(structs) == 1:
        return Nested(first.relation, first.depth, choosers, how)
    alike: dict[str, list[Field]] = {}
    for each in structs:
        for position, member in enumerate(each.relation.fields):
            counterparts = first.relation.fields[position : position + 1]
            for name in dict.fromkeys(one.name for one in (*counterparts, member) if one.name):
                alike.setdefault(name, []).append(member)
    fields = [merged_field(name, same, frozenset().union(*(f.through for f in same))) for name, same in alike.items()]
    unlisted = [extra for each in structs for extra in each.relation.unlisted]
    return Nested(Relation(fields, unlisted), first.depth, choosers, how)


@dataclass(slots=True, eq=False)
class UnlistedColumns:
    """The columns that a relation may have beyond those listed."""

    likelihood: int
    tables: tuple[str, ...] = ()  # a name is the same-named column of each of these
    sources: Sources = field(default_factory=dict)  # and is computed from these
    hidden: frozenset[str] = frozenset()  # keys that `exclude` or `rename` took away
    origins: tuple[Origin, ...] = ()  # innermost first

    def field(self, name: str) -> Field:
        columns = [Column(table, name) for table in self.tables]
        found = Field(name, merge(dict.fromkeys(columns, CERTAIN), self.sources), frozenset(columns))
        for origin in self.origins:
            found = found.read_from(origin)
        return found


@dataclass(slots=True, eq=False)
class Relation:
    fields: list[Field]
    unlisted: list[UnlistedColumns] = field(default_factory=list)
    rows: Sources = field(default_factory=dict)
    order: Sources = field(default_factory=dict)  # what sorted it, which a later LIMIT or list() keeps
    index: dict[str, Field] | None = field(default=None, init=False)  # by key; Context.find fills it

    @property
    def is_open(self) -> bool:
        return any(extra.likelihood == UNKNOWN for extra in self.unlisted)

    def all_sources(self) -> Sources:
        """The sources of a whole row, with ANY_COLUMN for what cannot be listed."""
        sources: Sources = {}
        for each in self.fields:
            merge(sources, each.sources)
        for extra in self.unlisted:
            if extra.likelihood == UNKNOWN:
                merge(sources, extra.field(ANY_COLUMN).sources)
        return sources
