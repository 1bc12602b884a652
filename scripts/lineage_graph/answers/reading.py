"""One whole build of the graph, as a question reads it."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, Literal, TypeVar

from lineage_graph.answers.answer import Content
from lineage_graph.answers.arguments import checked_text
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

    def kept(self, name: str, make: Callable[[], _Value]) -> _Value:
        """What `make` gave for this build, which all threads share: never change it. It must not read the clock."""
        if name not in self._kept:
            self._kept[name] = make()
        value: _Value = self._kept[name]
        return value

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
        found = self.engine.rows(self.macros.whole_query(self.tables, query, order_by))
        names = [column[0].lower() for column in self.engine.cursor.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    def literal(self, text: str) -> str:
        return str(self.macros.text_literal(text))

    def among(self, expression: str, texts: Iterable[str]) -> str:
        return str(self.macros.is_among(expression, list(texts))).strip()

    def find(self, name: object) -> Content:
        """The node that a name means, as in `impact`. A table with no known columns has `unknown_column`."""
        name = checked_text(name, "the name of a table or a column, such as fct_orders.net_revenue")
        return dict(self.macros.find_root(name, self.tables))

    def blind_spots(
        self, direction: Literal["downstream", "upstream"], asset_keys: Iterable[int] = ()
    ) -> list[Content]:
        """Those that `impact` would name for the whole graph, and downstream for the readers of these assets."""
        feeds = self.macros.feed_ages(self.tables)
        changes = [{"asset_key": key, "effect": "drop"} for key in asset_keys]
        spots = self.macros.blind_spots(changes, [], feeds, [], {"direction": direction}, self.tables)
        stale = [
            blind_spot(
                "stale_feed",
                f"its {feed['feed']} feed was last heard of at {feed['data_through']}",
                None,
                feed["project"],
            )
            for feed in feeds
            if feed["is_stale"]
        ]
        return [*stale, *spots]


def blind_spot(gap: str, reason: str, node_id: str | None = None, name: str | None = None) -> Content:
    return {"gap": gap, "node_id": node_id, "name": name, "reason": reason}


def iso_time(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%S}Z" if moment else None
