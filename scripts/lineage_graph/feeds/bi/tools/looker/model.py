"""A model as Looker sees it: a connection, and the views and explores of the files that it includes."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from lineage_graph.feeds.bi.content import Connection
from lineage_graph.feeds.bi.tools.looker.blocks import Block, laid_over
from lineage_graph.feeds.bi.tools.looker.declarations import Declarations

Node = TypeVar("Node")

_INTERVALS = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")
_TIMEFRAME = re.compile(
    r"raw|time|time_of_day|date|yesno|(hour|minute|second|millisecond|microsecond)\d*|hour_of_day|week|week_of_year"
    r"|day_of_(week|week_index|month|year)|month|month_name|(fiscal_)?(month_num|quarter|quarter_of_year|year)"
)
_OF_A_LOCATION = re.compile(r"_(bin_level|(latitude|longitude)_(min|max))$")  # what a map asks for


@dataclass(eq=False)
class View:
    name: str
    block: Block
    places: list[tuple["Explore", str]] = field(default_factory=list)  # each explore that has it, with its alias there

    @cached_property
    def fields(self) -> list[Block]:
        return [*self.block.named.get("field", {}).values(), *self.block.named.get("dimension_group", {}).values()]

    @cached_property
    def _by_name(self) -> dict[str, Block]:
        former = {name: each for each in self.fields for old in each.names("alias") for name in _names(each, old)}
        return former | {name: each for each in reversed(self.fields) for name in _names(each, each.name)}

    @cached_property
    def _open_groups(self) -> list[Block]:
        """Those that list no timeframes, and so have them all."""
        return [each for each in self.fields if _is_time_group(each) and "timeframes" not in each.lists]

    def find(self, name: str) -> Block | None:
        """A dimension group answers to each name that it generates."""
        if name in self._by_name:
            return self._by_name[name]
        location = self._by_name.get(_OF_A_LOCATION.sub("", name))
        if location and location.values.get("type") == "location":
            return location
        groups = (each for each in self._open_groups if name.startswith(f"{each.name}_"))
        return next((each for each in groups if _TIMEFRAME.fullmatch(name, len(each.name) + 1)), None)

    @cached_property
    def primary_key(self) -> Block | None:
        return next((each for each in self.fields if each.is_set("primary_key")), None)

    @property
    def names_its_table(self) -> bool:
        return "sql_table_name" in self.block.values or "derived_table" in self.block.unnamed

    @cached_property
    def own_joins(self) -> list[tuple["Explore", str]]:
        """Where its rows come from, if it has no table and is only ever joined with `sql`, as an unnested array is."""
        is_so = all(alias in each.joins and "sql" in each.joins[alias].values for each, alias in self.places)
        return self.places if is_so and not self.names_its_table else []


@dataclass(eq=False)
class Explore:
    name: str
    block: Block
    base: str  # the alias of its first view
    joins: dict[str, Block]
    views: dict[str, View]  # by alias


class Model:
    def __init__(self, name: str, connection: Connection, declared: Sequence[Block]) -> None:
        self.name = name
        self.connection = connection
        self.declared = declared
        self.view_blocks = Declarations("view", declared)
        self._explore_blocks = Declarations("explore", declared)
        self._views: dict[str, View] = {}
        self.explores = {each: self._explore(each) for each in self._explore_blocks.usable}

    def view(self, name: str) -> View:
        """One that is missing has a gap, and no fields."""
        if name not in self._views:
            self._views[name] = View(name, self.view_blocks.resolved(name))
        return self._views[name]

    def views_called(self, alias: str, beside: View) -> list[View]:
        """What a field of one view means by another's name. That is up to each explore that joins them."""
        joined = list(dict.fromkeys(each.views[alias] for each, _ in beside.places if alias in each.views))
        return joined or ([self.view(alias)] if alias in self.view_blocks else [])

    def _view_in(self, holder: Block, alias: str) -> View:
        """An explore or a join may give the view another table, which makes it a view of its own."""
        view = self.view(holder.values.get("from", alias))
        if "sql_table_name" not in holder.values:
            return view
        table = Block("view", view.name, holder.file_path, {"sql_table_name": holder.values["sql_table_name"]})
        return View(view.name, laid_over(view.block, table))

    def _explore(self, name: str) -> Explore:
        block = self._explore_blocks.resolved(name)
        base = block.values.get("view_name", name)
        joins = {alias: join for alias, join in block.named.get("join", {}).items() if alias != base}
        views = {alias: self._view_in(each, alias) for alias, each in {base: block, **joins}.items()}
        explore = Explore(name, block, base, joins, views)
        for alias, view in views.items():
            view.places.append((explore, alias))
        return explore


def reachable(starts: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that follows from them, each once."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for other in following(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _is_time_group(block: Block) -> bool:
    kind = block.values.get("type")
    return kind == "time" or (block.kind == "dimension_group" and kind != "duration")


def _names(block: Block, name: str) -> list[str]:
    if block.values.get("type") == "duration":
        return [f"{interval}s_{name}" for interval in block.lists.get("intervals") or _INTERVALS]
    if _is_time_group(block):
        frames = ["raw", *block.lists.get("timeframes", ()), *block.lists.get("custom_timeframes", ())]
        return [f"{name}_{frame}" for frame in frames] + [name] * (block.kind != "dimension_group")
    return [name]
