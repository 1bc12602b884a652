"""A query on an explore: the fields that it names, and the joins, filters and keys that Looker adds for them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lineage_graph.feeds.bi.content import FieldValue, Formula, Read, Role
from lineage_graph.feeds.bi.tools.looker.explores import Joins, placed, reads_of
from lineage_graph.feeds.bi.tools.looker.expressions import Value

_NEED_A_KEY = ("count", "sum", "average", "median", "percentile")  # to stay right when a join repeats their rows


@dataclass
class Query:
    joins: Joins
    reads: list[Read] = field(default_factory=list)
    _values: list[Value] = field(default_factory=list)
    _filtered: set[str] = field(default_factory=set)
    _own_measures: list[tuple[str, str]] = field(default_factory=list)

    def show(self, name: str, output: str | None = None) -> None:
        place, fields = self.joins.place, self.joins.fields
        alias = name.rpartition(".")[0] or self.joins.explore.base
        block = place.find(name)
        self.add("shown" if block is None or block.kind == "measure" else "group", place.field(name), output or name)
        if block:
            view = self.joins.explore.views[alias]
            key = fields.keys.field(place.model, view, block)
            for setting, value in fields.companions(place.model, view, block).items():
                # What Liquid shows goes into no derived table.
                is_guess = output is not None and setting in ("html", "link", "action")
                companion = placed(value, alias)._replace(parts=(FieldValue(f"{key}.{setting}"),))
                self.add("sort" if setting == "order_by_field" else "filter", companion, is_guess=is_guess)

    def filter(self, name: str, is_guess: bool = False) -> None:
        self._filtered.add(name)
        value = self.joins.place.field(name)
        block = self.joins.place.find(name)
        if not block or block.kind not in ("parameter", "filter") or "sql" in block.values:
            self.add("filter", value, is_guess=is_guess)

    def add(self, role: Role, value: Value, name: str | None = None, is_guess: bool = False) -> None:
        self.add_read(Read(role, Formula(value.parts), name, is_guess), value)

    def add_read(self, read: Read, value: Value) -> None:
        self.reads.append(read)
        doubtful = Value(possible_references=value.references + value.possible_references)
        self._values.append(doubtful if read.is_guess else value)

    def aggregate(self, name: str, kind: str) -> None:
        """For a measure that the query makes up itself."""
        self._own_measures.append((name.rpartition(".")[0], kind))

    def finished(self) -> tuple[list[str], list[Read]]:
        """Its datasets, and all that it reads."""
        joins, explore = self.joins, self.joins.explore
        for default in explore.block.children("conditionally_filter"):
            lifting = [*default.names("unless"), *default.names("filters")]
            filtered = {joins.place.find(name) for name in self._filtered} - {None}
            for name in () if filtered & set(map(joins.place.find, lifting)) else default.names("filters"):
                self.filter(name)
        made, possible = joins.joined_for([joins.filters, *self._values])
        keys = joins.fields.keys
        datasets = [keys.explore(joins.model, explore), *(keys.join(joins.model, explore, each) for each in made)]
        return datasets, [*self.reads, *joins.possible_reads(possible), *self._key_reads(made, possible)]

    def _key_reads(self, made: list[str], possible: list[str]) -> Iterator[Read]:
        """A joined view is counted by its primary key, and so are rows that a join repeats."""
        joins, explore = self.joins, self.joins.explore
        is_symmetric = explore.block.values.get("symmetric_aggregates") != "no"
        measures = list(self._own_measures)
        for alias, name in joins.references_from([joins.filters, *self._values]):
            block = joins.place.find(f"{alias}.{name}")
            if block and block.kind == "measure" and "sql_distinct_key" not in block.values:
                measures.append((alias, block.values.get("type", "")))
        for alias, kind in dict.fromkeys(measures):
            key = joins.primary_key(alias) if alias in explore.views and kind in _NEED_A_KEY else None
            if key is None or not (is_symmetric or kind == "count"):
                continue
            if (kind == "count" and alias != explore.base) or joins.repeats_rows_of(alias, made):
                yield from reads_of("join", key)
            elif joins.repeats_rows_of(alias, made + possible):
                yield from reads_of("join", key, is_guess=True)
