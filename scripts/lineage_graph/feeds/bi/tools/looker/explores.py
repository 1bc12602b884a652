"""An explore: what every query on it needs, and which joins a query's fields bring in."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from lineage_graph.feeds.bi.content import Dataset, FieldValue, Formula, Read, Role
from lineage_graph.feeds.bi.tools.looker.expressions import Place, Reference, Value, together
from lineage_graph.feeds.bi.tools.looker.fields import Fields
from lineage_graph.feeds.bi.tools.looker.model import Explore, Model, reachable
from lineage_graph.feeds.bi.tools.looker.templates import sql_texts

_JOIN_SQL = ("sql", "sql_on", "sql_where", "sql_foreign_key")


class Joins:
    """An explore, as what every query on it needs and what each join adds."""

    def __init__(self, fields: Fields, model: Model, explore: Explore) -> None:
        self.fields, self.model, self.explore = fields, model, explore
        self.place = self.place_of(explore.base)
        self.condition = cache(self._condition)
        self._following = cache(self._next_references)
        block = explore.block
        self.filters = together(
            [
                *(self.place.sql(block.values.get(key, "")) for key in ("sql_always_where", "sql_always_having")),
                *(self.place.field(name) for name in block.names("access_filter")),
                *(self.place.field(name) for each in block.children("always_filter") for name in each.names("filters")),
                Value(references=tuple(Reference(alias, "") for alias in block.names("always_join"))),
            ]
        )

    def place_of(self, alias: str) -> Place:
        return Place(self.fields.keys, self.model, self.explore.views[alias], self.explore)

    def records(self) -> Iterator[Dataset]:
        """The explore and each join are apart, so that a chart depends only on the joins that it makes."""
        keys, explore = self.fields.keys, self.explore
        joins, possible_joins = self.joined_for([self.filters])
        preambles = list(self._preamble())
        yield from preambles
        yield Dataset(
            key=keys.explore(self.model, explore),
            name=f"{explore.name} (explore)",
            description=explore.block.values.get("description"),
            file_path=explore.block.file_path,
            connection=self.model.connection,
            datasets=[
                *self.place.datasets([self.place.view]),
                *(keys.join(self.model, explore, each) for each in joins),
                *(each.key for each in preambles),
            ],
            reads=[*reads_of("filter", self.filters), *self.possible_reads(possible_joins)],
            gaps=explore.block.gaps,
        )
        for alias, join in explore.joins.items():
            yield Dataset(
                key=keys.join(self.model, explore, alias),
                name=f"{explore.name} (join {alias})",
                file_path=join.file_path,
                connection=self.model.connection,
                datasets=self.place.datasets([explore.views[alias]]),
                reads=reads_of("join", self.condition(alias)),
            )

    def _preamble(self) -> Iterator[Dataset]:
        """It runs before every query. Most only define a function, and read no table."""
        block = self.explore.block
        if re.search(r"\bfrom\b", template := block.values.get("sql_preamble", ""), re.IGNORECASE):
            texts, gaps = sql_texts(template, self.place.find)
            yield Dataset(
                key=f"{self.fields.keys.explore(self.model, self.explore)}.sql_preamble",
                name=f"{self.explore.name} (sql_preamble)",
                file_path=block.file_path,
                connection=self.model.connection,
                queries=texts,
                gaps=gaps,
            )

    def joined_for(self, values: Iterable[Value]) -> tuple[list[str], list[str]]:
        """The joins that these values need, and those that only some branches of Liquid need."""
        value = placed(together(values), self.explore.base)
        sure = reachable(value.references, lambda each: self._following(each).references)
        possible = reachable(
            [*sure, *value.possible_references],
            lambda each: self._following(each).references + self._following(each).possible_references,
        )
        joined, maybe = {each.alias for each in sure}, {each.alias for each in possible}
        return (
            [alias for alias in self.explore.joins if alias in joined],
            [alias for alias in self.explore.joins if alias in maybe and alias not in joined],
        )

    def possible_reads(self, aliases: list[str]) -> list[Read]:
        return [read for alias in aliases for read in reads_of("join", self.condition(alias), is_guess=True)]

    def references_from(self, values: Iterable[Value]) -> list[Reference]:
        """The fields that these values are computed from, at any depth."""
        starts = placed(together(values), self.explore.base).references
        return reachable(starts, lambda each: self._following(each).references if each.name else ())

    def repeats_rows_of(self, alias: str, joins: list[str]) -> bool:
        """Whether some join leads from this view to many rows. `many_to_one` is the default."""
        own_path = {each.alias for each in reachable([Reference(alias, "")], self._joined_before)}
        kinds = {each: self.explore.joins[each].values.get("relationship", "many_to_one") for each in joins}
        return any(
            kind.startswith("many") if each in own_path else kind.endswith("many") for each, kind in kinds.items()
        )

    def _joined_before(self, join: Reference) -> list[Reference]:
        return [Reference(each.alias, "") for each in self._following(join).references]

    def _condition(self, alias: str) -> Value:
        join, place = self.explore.joins[alias], self.place_of(alias)
        values = [placed(place.sql(join.values[key], key == "sql"), alias) for key in _JOIN_SQL if key in join.values]
        if "foreign_key" in join.values:
            values.append(placed(self.place.field(join.values["foreign_key"]), self.explore.base))
        if join.keys & {"foreign_key", "sql_foreign_key"}:
            values.append(self.primary_key(alias) or place.field("primary_key"))
        required = tuple(Reference(each, "") for each in join.names("required_joins"))
        return together([*values, Value(references=required)])

    def primary_key(self, alias: str) -> Value | None:
        view = self.explore.views[alias]
        key = view.primary_key
        parts = (FieldValue(self.fields.keys.field(self.model, view, key)),) if key else ()
        return Value(parts, (Reference(alias, key.name),)) if key else None

    def _next_references(self, reference: Reference) -> Value:
        """A field leads to those in its SQL and to its own view's join, and a join to those in its condition."""
        alias, name = reference
        if not name:
            return self.condition(alias) if alias in self.explore.joins else Value()
        view = self.explore.views.get(alias)
        block = view.find(name) if view else None
        value = placed(self.fields.value(self.model, view, block), alias) if view and block else Value()
        return together([value, Value(references=(Reference(alias, ""),))])


def reads_of(role: Role, value: Value, is_guess: bool = False) -> list[Read]:
    return [Read(role, Formula(value.parts), is_guess=is_guess)] if value.parts else []


def placed(value: Value, alias: str) -> Value:
    """With references to its own view given that view's alias."""
    return Value(
        value.parts,
        tuple(Reference(each.alias or alias, each.name) for each in value.references),
        tuple(Reference(each.alias or alias, each.name) for each in value.possible_references),
    )


class Explores:
    """Works each explore out once."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.asked_for: list[Joins] = []  # which need their records
        self._joins: dict[Explore, Joins] = {}

    def joins(self, model: Model, explore: Explore) -> Joins:
        if explore not in self._joins:
            self._joins[explore] = Joins(self.fields, model, explore)
            self.asked_for.append(self._joins[explore])
        return self._joins[explore]
