"""One card's query, as a dataset for each of its stages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lineage_graph.feeds.bi.content import AllColumns, Column, Dataset, Formula, Read
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.instance import Json, objects_in, text_of
from lineage_graph.feeds.bi.tools.metabase.native import Native, cards_in_tags
from lineage_graph.feeds.bi.tools.metabase.rows import Col, Rows, UniqueNames
from lineage_graph.feeds.bi.tools.metabase.scope import Scope
from lineage_graph.feeds.bi.tools.metabase.stages import Stage


@dataclass
class Built:
    """A card as others see it."""

    rows: Rows
    stages: list[tuple[Json, Rows, dict[str, Rows]]] = field(default_factory=list)  # each with its source and joins
    is_metric: bool = False


class Query:
    def __init__(self, catalog: Catalog, built: Mapping[int, Built], card: Json, dataset: Dataset) -> None:
        """`built` has the cards that it builds on, unless they are hidden or form a circle."""
        self._catalog, self._built, self._card, self._dataset = catalog, built, card, dataset
        self._stages: list[tuple[Json, Rows, dict[str, Rows]]] = []
        self.inner: list[Dataset] = []  # the stages before the last, and those within joins

    def build(self, stages: list[Json]) -> Built:
        rows = None
        for position, stage in enumerate(stages, 1):
            is_last = position == len(stages)
            dataset = self._dataset if is_last else self._new_inner(f"stage {position}")
            rows = self._stage(stage, rows, dataset)
        if rows is None:
            raise ValueError("no stages")
        return Built(self._with_metadata(rows), self._stages, self._card.get("type") == "metric")

    def _stage(self, stage: Json, earlier: Rows | None, dataset: Dataset, is_joined: bool = False) -> Rows:
        is_last = dataset is self._dataset
        if "native" in stage:
            number = self._card["dataset_query"].get("database") or self._card.get("database_id")
            Native(self._catalog, dataset, stage, self._catalog.connection(number)).fill(self._as_sql_sees)
            results = _last_results(self._card) if is_last else []
            dataset.columns = [each.name for each in results]
            return Rows(dataset.key, results, is_native=True)
        source, joins, unique = earlier or self._source(stage), {}, UniqueNames()
        for join in stage.get("joins") or ():
            alias = unique(text_of(join.get("alias")) or "__join")
            joins[alias] = self._joined(join["stages"], alias)
        dataset.datasets = list(dict.fromkeys(each.key for each in (source, *joins.values())))
        read = Stage(Scope(self._catalog, source, joins), stage, is_last and is_model(self._card))
        dataset.reads = read.reads(is_last)
        self._stages += [] if is_joined else [(stage, source, joins)]
        return Rows(dataset.key, read.columns, has_more=read.has_more)

    def _source(self, stage: Json) -> Rows:
        if "source-card" not in stage:
            return self._catalog.rows(_number(stage["source-table"]))
        built = self._built.get(_number(stage["source-card"]))
        if built and built.is_metric and built.stages and stage.get("aggregation"):
            return built.stages[-1][1]  # it summarizes the metric's rows anew
        return built.rows if built else Rows(self._catalog.instance.key("card", stage["source-card"]))

    def _joined(self, stages: list[Json], alias: str) -> Rows:
        first, *later = stages
        is_plain = not any(isinstance(each, list) and each for each in first.values()) and "native" not in first
        rows = self._source(first) if is_plain else self._stage(first, None, self._new_inner(alias), is_joined=True)
        for stage in later:
            rows = self._stage(stage, rows, self._new_inner(alias), is_joined=True)
        return rows

    def _as_sql_sees(self, number: int, sql: str) -> str:
        """SQL knows a joined column of a card by its alias, such as `People__name`."""
        key, built, lowered = self._catalog.instance.key("card", number), self._built.get(number), sql.lower()
        columns = built.rows.columns if built else ()
        renamed = [each for each in columns if each.alias != each.name and each.alias.lower() in lowered]
        if not renamed:
            return key
        dataset = self._new_inner(f"#{number}")
        dataset.reads = [Read("shown", Formula((AllColumns(key),)))]
        dataset.reads += [Read("shown", Formula((Column(key, each.name),)), each.alias) for each in renamed]
        return dataset.key

    def _new_inner(self, label: str) -> Dataset:
        own = self._dataset
        key, name = f"{own.key}/{len(self.inner) + 1}", f"{own.name} ({label})"
        self.inner.append(Dataset(key=key, name=name, url=own.url, owners=own.owners, state=own.state))
        return self.inner[-1]

    def _with_metadata(self, rows: Rows) -> Rows:
        """A model's author may say that a column stands for a field, or is a foreign key."""
        if rows.is_native or not is_model(self._card):
            return rows
        said = {each.name: each for each in _last_results(self._card)}
        columns = [
            each._replace(field_id=each.field_id or own.field_id, target_id=own.target_id or each.target_id)
            for each in rows.columns
            for own in [said.get(each.name, each)]
        ]
        return replace(rows, columns=columns)


def is_model(card: Json) -> bool:
    return card.get("type") == "model" or card.get("dataset") is True


def cards_under(stages: list[Json]) -> Iterator[int]:
    """Those whose columns must be known first."""
    for stage in stages:
        yield from [stage["source-card"]] if isinstance(stage.get("source-card"), int) else cards_in_tags(stage)
        for join in stage.get("joins") or ():
            yield from cards_under(join["stages"])


def _last_results(card: Json) -> list[Col]:
    def number(value: Any) -> int | None:
        return value if isinstance(value, int) else None

    return [
        Col(name, name, number(each.get("id")), number(each.get("fk_target_field_id")))
        for each in objects_in(card.get("result_metadata"))
        if (name := text_of(each.get("name"))) and not each.get("remapped_from")
    ]


def _number(value: object) -> int:
    if not isinstance(value, int):
        raise TypeError(value)
    return value
