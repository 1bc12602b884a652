"""One whole build of the graph, as a question reads it."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from typing import Any, Literal, TypeVar

from lineage_graph.answers.answer import Content
from lineage_graph.answers.arguments import checked_text
from lineage_graph.answers.wording import its_feed
from lineage_graph.errors import NoGraphError
from lineage_graph.store.engines import Engine
from lineage_graph.store.macros import Macros

_Value = TypeVar("_Value")


class Memory:
    """What a Graph keeps between questions, until another build replaces it."""

    def __init__(self) -> None:
        self._latest: tuple[str, dict[str, Any]] = "", {}

    def of_build(self, build: str) -> dict[str, Any]:
        latest = self._latest
        if latest[0] != build:
            latest = self._latest = build, {}
        return latest[1]


class Reading:
    def __init__(self, engine: Engine, macros: Macros, memory: Memory) -> None:
        self.engine, self.macros = engine, macros
        self.tables: dict[str, Any] = macros.built_graph()
        self._kept = memory.of_build(repr(sorted(engine.rows(f"select * from {macros.ledger()}"), key=repr)))
        if self._kept:  # a command that asks only once is faster without an index of all names
            vars(macros)["assets_named"] = self._assets_named

    def kept(self, name: str, make: Callable[[], _Value], seconds: float = math.inf) -> _Value:
        """What `make` gave for this build, and at most so long ago. All threads share it, so never change it."""
        known: tuple[float, _Value] | None = self._kept.get(name)
        if known is None or time.monotonic() - known[0] > seconds:
            known = self._kept[name] = time.monotonic(), make()
        return known[1]

    def table(self, name: str) -> str:
        """A relation, by its name without `lineage_`."""
        if name not in self.tables:
            raise NoGraphError(
                f"An earlier release built the graph in {self.engine.schema_name}, so it has no lineage_{name}. "
                "Run `dbt run --select tag:lineage` or `lineage refresh`."
            )
        return str(self.tables[name])

    def rows(self, query: str, order_by: str | None = None) -> list[Content]:
        """With lower-case keys. Put users' text into the query only through `literal` or `among`."""
        found = self.tuples(query, order_by)
        names = [column[0].lower() for column in self.engine.cursor.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    def tuples(self, query: str, order_by: str | None = None) -> list[tuple[Any, ...]]:
        return self.engine.rows(self.macros.whole_query(self.tables, query, order_by))

    def literal(self, text: str) -> str:
        return str(self.macros.text_literal(text))

    def among(self, expression: str, texts: Iterable[str]) -> str:
        return str(self.macros.is_among(expression, list(texts))).strip()

    def find(self, name: object) -> Content:
        """The node that a name means, as in `impact`. A table with no known columns has `unknown_column`."""
        name = checked_text(name, "the name of a table or a column, such as fct_orders.net_revenue")
        return dict(self.macros.find_root(name, self.tables))

    def feeds(self) -> list[Content]:
        """With their ages, as a report lists them."""
        return self.kept("feeds", partial(self.macros.feed_ages, self.tables), seconds=60)

    def blind_spots(
        self, direction: Literal["downstream", "upstream"], asset_keys: Iterable[int] = ()
    ) -> list[Content]:
        """Those that `impact` would name for the whole graph, and downstream for the readers of these assets."""
        feeds = self.feeds()
        changes = [{"asset_key": key, "effect": "drop"} for key in asset_keys]
        # Its queries are the same whatever is asked.
        macros = Macros(self.engine, self.macros.variables)
        vars(macros)["fetch"] = lambda query: self.kept(query, partial(self.macros.fetch, query))
        spots = macros.blind_spots(changes, [], feeds, [], {"direction": direction}, self.tables)
        stale = [
            blind_spot(
                "stale_feed",
                f"{its_feed(feed['project'], feed['feed'])} was last heard of at {feed['data_through']}",
                None,
                feed["project"],
            )
            for feed in feeds
            if feed["is_stale"]
        ]
        return [*stale, *spots]

    def _assets_named(self, name: str, tables: object) -> list[Content]:
        """As the macro of this name, from an index."""
        ((spelling,),) = self.engine.rows(f"select {self.macros.plain_spelling(self.literal(name))}")
        return list(self.kept("names", self._names).get(spelling, ()))

    def _names(self) -> dict[str, list[Content]]:
        meanings = defaultdict(list)
        for row in self.rows(self.macros.meanings_of_names(self.tables)):
            meanings[row["spelling"]].append(row)
        return dict(meanings)


def blind_spot(gap: str, reason: str, node_id: str | None = None, name: str | None = None) -> Content:
    return {"gap": gap, "node_id": node_id, "name": name, "reason": reason}


def iso_time(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z" if moment else None
