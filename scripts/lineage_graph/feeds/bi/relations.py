"""A table, or a dataset that is a node, as those that read it see it."""

from collections.abc import Iterable
from typing import NamedTuple

from lineage_graph.feeds.bi.texts import on_one_line
from lineage_graph.names import Naming, unquote


class Ref(NamedTuple):
    """A column of the graph."""

    asset_id: str
    name: str  # a part of an id

    @property
    def node_id(self) -> str:
        return f"{self.asset_id}.{self.name}"


class Relation:
    def __init__(self, asset_id: str, naming: Naming, columns: Iterable[str] = (), is_open: bool = True) -> None:
        self.asset_id, self.naming = asset_id, naming
        self.is_open = is_open  # it may have columns that are not listed
        self.is_table = False
        self.is_vouched_for = False  # the warehouse lists all its columns, so any other name is a mistake
        self.behind: tuple[str, ...] = ()  # assets whose columns it offers, or may offer, beyond those listed
        self._by_key: dict[str, str] = {}
        self._in_any_case: dict[str, str] = {}
        for part in columns:
            self.add(part)

    @property
    def columns(self) -> list[str]:
        return list(self._by_key.values())

    def add(self, part: str) -> None:
        self._by_key.setdefault(self.naming.key(part), part)
        self._in_any_case.setdefault(_plain(unquote(part)), part)

    def find(self, name: str, is_exact: bool) -> tuple[str, bool] | None:
        """The column, and whether it is surely the one: the engine may tell `"Total"` from `total`."""
        if found := self._by_key.get(self.naming.key(self.naming.part(name, is_exact))):
            return found, True
        found = self._in_any_case.get(_plain(name))
        return (found, not self.is_vouched_for) if found else None


def _plain(name: str) -> str:
    return on_one_line(name).lower()
