"""Questions and metrics as charts, and models as datasets. Each is read after those that it builds on."""

from collections.abc import Iterator
from contextlib import suppress

from lineage_graph.feeds.bi.content import Chart, Content, Dataset, Field, Formula, Unknown
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.definitions import defined_formula
from lineage_graph.feeds.bi.tools.metabase.filters import Filters
from lineage_graph.feeds.bi.tools.metabase.formats import stages_of
from lineage_graph.feeds.bi.tools.metabase.instance import BAD_SHAPE, Json
from lineage_graph.feeds.bi.tools.metabase.queries import Built, Query, cards_under, is_model
from lineage_graph.feeds.bi.tools.metabase.rows import Rows
from lineage_graph.feeds.bi.tools.metabase.scope import Scope
from lineage_graph.progress import progress_bar

_OWN_DATABASE = 13371337  # "Usage analytics", which reads Metabase's own tables


class Cards:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self.instance = catalog, catalog.instance
        cards = self.instance.all("card")
        self.left_out = {number for number, each in cards.items() if each.get("database_id") == _OWN_DATABASE}
        self._cards = {number: cards[number] for number in sorted(cards.keys() - self.left_out)}
        self._stages: dict[int, list[Json]] = {}
        self._built: dict[int, Built] = {}
        self.filters = Filters(catalog, self._built)

    def add_to(self, content: Content) -> None:
        datasets = {}
        with progress_bar("Reading questions", len(self._cards)) as advance:
            for number in self._in_order():
                datasets[number] = self._read(number, content)
                advance()
        for number, card in self._cards.items():
            dataset = datasets[number]
            # The question runs without the list of values that a filter offers.
            offered = (each._replace(is_guess=True) for each in self.filters.of_values(card, but_not=number))
            dataset.reads = [*dataset.reads, *offered]
            if isinstance(dataset, Chart):
                content.charts.append(dataset)
            else:
                content.datasets.append(dataset)
            content.fields += [self._metric(number, dataset)] if card.get("type") == "metric" else []

    def _in_order(self) -> Iterator[int]:
        """Depth first, and with no recursion, since a chain of questions may be long."""
        seen: set[int] = set()
        waiting = [(number, False) for number in reversed(self._cards)]
        while waiting:
            number, is_ready = waiting.pop()
            if is_ready:
                yield number
            elif number not in seen and number in self._cards:
                seen.add(number)
                waiting.append((number, True))
                with suppress(*BAD_SHAPE):  # which becomes its gap when it is read
                    self._stages[number] = stages_of(self._cards[number]["dataset_query"])
                    waiting += [(each, False) for each in cards_under(self._stages[number])]

    def _read(self, number: int, content: Content) -> Dataset:
        card = self._cards[number]
        page = "model" if is_model(card) else "metric" if card.get("type") == "metric" else "question"
        record, described = Dataset if is_model(card) else Chart, self.instance.described("card", card, page)
        query = Query(self._catalog, self._built, card, dataset := record(**described))
        try:
            self._built[number] = query.build(self._stages[number])
        except BAD_SHAPE:
            self._built[number] = Built(Rows(dataset.key))
            reason = (
                "its query has a shape that is not known" if card.get("dataset_query") else "its query was not given"
            )
            return self._unread(record(**described), card, reason)
        content.datasets += query.inner
        return dataset

    def _unread(self, dataset: Dataset, card: Json, reason: str) -> Dataset:
        """It may join any table, so the key of its query stands for what is not known."""
        table = self.instance.find("table", card.get("table_id"))
        dataset.gaps = [reason]
        dataset.datasets = [self.instance.key("table", table["id"]), f"{dataset.key}/query"] if table else []
        return dataset

    def _metric(self, number: int, chart: Dataset) -> Field:
        """What a question takes from a metric: its aggregation and its filters, but not its breakouts."""
        formula = Formula((Unknown(f"the metric {chart.name} could not be read", (chart.key,)),))
        with suppress(*BAD_SHAPE):
            stage, source, joins = self._built[number].stages[-1]
            formula = defined_formula(Scope(self._catalog, source, joins), stage)
        return Field(key=self.instance.key("metric", number), name=chart.name, formula=formula, is_node=False)
