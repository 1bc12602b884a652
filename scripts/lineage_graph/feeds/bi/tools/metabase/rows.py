"""The columns of a table, a card or a stage, and which of them a reference means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lineage_graph.feeds.bi.content import Column, Formula
from lineage_graph.feeds.bi.tools.metabase.instance import Json

_CUT_SHORT = re.compile(r"(.{20,})_[0-9a-f]{8}")  # a long alias ends in a checksum


class Col(NamedTuple):
    name: str  # in the results: `id_2` for the second `id`
    alias: str  # in Metabase's SQL: `People__id` for a joined one
    field_id: int | None = None
    target_id: int | None = None  # of the field that it is a foreign key to
    join_alias: str | None = None  # of the join that it came by
    source_field: int | None = None  # the key of the implicit join that it came by
    unit: str | None = None  # of time, to which it was rounded
    other_names: tuple[str, ...] = ()  # that other versions give it
    json_path: tuple[str, ...] = ()  # of a nested field: the real column, and the keys in it


@dataclass(frozen=True)
class Rows:
    key: str  # of its dataset
    columns: Sequence[Col] = ()  # none, if they are not known
    hidden: Sequence[Col] = ()  # those of a table that are shown only if a query names them
    table_id: int | None = None
    is_native: bool = False  # its columns are those of its last run
    has_more: bool = False  # it shows all of something whose columns are not known

    def formula(self, column: Col) -> Formula:
        if column.json_path:
            return Formula((Column(self.key, column.json_path[0]),), f"nested([{' → '.join(column.json_path)}])")
        return Formula((Column(self.key, column.name),))

    def by_id(self, number: int, options: Json) -> Col | None:
        """A field may be there several times: by other joins, or rounded to other units."""
        unit = options.get("inherited-temporal-unit") or options.get("temporal-unit")
        return max(
            self._by_id.get(number, ()),
            key=lambda each: (
                each.source_field == options.get("source-field"),
                each.join_alias == options.get("join-alias"),
                each.unit == unit,
            ),
            default=None,
        )

    def by_name(self, name: str, join_alias: str | None = None) -> Col | None:
        for each in (f"{join_alias}__{name}" if join_alias else name, name, _loosely(name)):
            if each in self._by_name:
                return self._by_name[each]
        start = _CUT_SHORT.fullmatch(name)
        alike = [each for each in self.columns if each.alias.startswith(start[1])] if start else []
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_id(self) -> dict[int | None, list[Col]]:
        found: dict[int | None, list[Col]] = {}
        for each in (*self.columns, *self.hidden):
            found.setdefault(each.field_id, []).append(each)
        return found

    @cached_property
    def _by_name(self) -> dict[str, Col]:
        columns = [*self.columns, *self.hidden]
        names = [(each.alias, each) for each in columns] + [(each.name, each) for each in columns]
        names += [(name, each) for each in columns for name in each.other_names]
        return dict(reversed(names + [(_loosely(name), each) for name, each in names]))


class UniqueNames:
    """Numbers a name that is taken, as Metabase does: `sum`, `sum_2`."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def __call__(self, name: str) -> str:
        found = name
        while found.lower() in self._counts:
            self._counts[name.lower()] += 1
            found = f"{name}_{self._counts[name.lower()]}"
        self._counts[found.lower()] = 1
        return found


def _loosely(name: str) -> str:
    return name.lower().replace("-", "_")
