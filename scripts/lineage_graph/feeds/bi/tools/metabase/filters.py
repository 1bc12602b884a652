"""What a filter reads: the column of each card that it is wired to, and the card that offers its values."""

from collections.abc import Iterator, Mapping
from typing import Any

from lineage_graph.feeds.bi.content import Formula, Read, Unknown
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.clauses import Clauses
from lineage_graph.feeds.bi.tools.metabase.formats import clause_of
from lineage_graph.feeds.bi.tools.metabase.instance import BAD_SHAPE, Json, objects_in
from lineage_graph.feeds.bi.tools.metabase.queries import Built, is_model
from lineage_graph.feeds.bi.tools.metabase.rows import Rows
from lineage_graph.feeds.bi.tools.metabase.scope import Scope


class Filters:
    def __init__(self, catalog: Catalog, built: Mapping[int, Built]) -> None:
        self._catalog, self._built = catalog, built

    def of_target(self, number: int, target: Any) -> list[Read]:
        """A tag is no read of the dashboard's: the card's own SQL has it."""
        match target:
            case ["text-tag", *_] | [_, ["template-tag", *_], *_]:
                return []
            case ["dimension", reference, *options] if number in self._built:
                position = next((each.get("stage-number") for each in objects_in(options)), None)
                return self._reads(number, reference, self._places(number, position))
        return self._reads(number, None, [])

    def of_values(self, holder: Json, but_not: int | None = None) -> Iterator[Read]:
        for parameter in objects_in(holder.get("parameters")):
            for config in objects_in(parameter.get("values_source_config")):
                number = config.get("card_id")
                if parameter.get("values_source_type") == "card" and isinstance(number, int) and number != but_not:
                    for reference in (config.get("value_field"), *filter(None, [config.get("label_field")])):
                        reads = self._reads(number, reference, [self._results(number)])
                        yield from (each._replace(role="named") for each in reads)

    def _places(self, number: int, position: object) -> list[Clauses]:
        """Where a target may lie, the likeliest first. One stage past the last means the card's results."""
        stages = self._built[number].stages
        places = [Clauses(Scope(self._catalog, source, joins), stage) for stage, source, joins in stages]
        results = self._results(number)
        if is_model(self._catalog.instance.all("card")[number]):  # it is queried as a whole
            return [results, *reversed(places)]
        if isinstance(position, int) and position >= 0:
            return [(places[position:] or [results])[0], *reversed(places), results]
        return [*reversed(places), results]

    def _results(self, number: int) -> Clauses:
        rows = self._built[number].rows if number in self._built else Rows(self._catalog.instance.key("card", number))
        return Clauses(Scope(self._catalog, rows), {})

    def _reads(self, number: int, reference: Any, places: list[Clauses]) -> list[Read]:
        try:
            clause = clause_of(reference)
            place = next((each for each in places if each.has(clause)), places[0])
            place.scope.implicit_joins.clear()
            value = place.value(clause)
            return [Read("filter", value.formula, value.column.name), *place.scope.implicit_joins.values()]
        except BAD_SHAPE:
            unknown = Unknown(f"what a filter reads of card {number} is not known", self._all_under(number))
            return [Read("filter", Formula((unknown,)))]

    def _all_under(self, number: int) -> tuple[str, ...]:
        stages = self._built[number].stages if number in self._built else []
        sources = (each.key for _, source, joins in stages for each in (source, *joins.values()))
        return self._catalog.instance.key("card", number), *sources
