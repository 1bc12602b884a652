"""What one query of a dashboard's element reads."""

import json
from typing import Any

from lineage_graph.feeds.bi.content import Formula, Read, Role, Unknown
from lineage_graph.feeds.bi.tools.looker.dashboard_files import Settings, list_of, text_of
from lineage_graph.feeds.bi.tools.looker.explores import Joins
from lineage_graph.feeds.bi.tools.looker.expressions import Value, together
from lineage_graph.feeds.bi.tools.looker.fields import referred_to
from lineage_graph.feeds.bi.tools.looker.model import reachable
from lineage_graph.feeds.bi.tools.looker.queries import Query

SELECTING = ("fields", "dimensions", "dimension", "measures", "measure", "pivots")
_CUSTOM_KINDS = ("table_calculation", "dimension", "measure")


class Tile:
    def __init__(self, settings: Settings, joins: Joins) -> None:
        self._settings = settings
        self._query = Query(joins)
        self._custom: dict[str, Settings] = {}

    def read(self) -> tuple[list[str], list[Read]]:
        """Its datasets, and all that it reads."""
        self._find_custom_fields()
        selected = list(dict.fromkeys(name for key in SELECTING for name in self._names(key)))
        for name in selected:
            if name not in self._custom:
                self._query.show(name)
            elif not text_of(self._custom[name], "table_calculation"):
                self._add_custom("shown" if text_of(self._custom[name], "measure") else "group", name)
        if not selected:
            self._unknown("it selects no field")
        for name, value in self._pairs(self._settings.get("filters")):
            self._filter(name, is_guess=value == "")  # an empty filter gives no SQL
        for _, names in self._pairs(self._settings.get("listen")):
            self._filter(names)
        for name in referred_to(self._expression(self._settings, "filter_expression")):
            self._filter(name)
        for name in (each.split()[0] for each in self._names("sorts")):
            if self._query.joins.place.find(name):  # one that is no longer selected may have been left behind
                self._query.add("sort", self._query.joins.place.field(name), is_guess=name not in selected)
        self._add_table_calculations(selected)
        return self._query.finished()

    def _unknown(self, reason: str) -> None:
        self._query.add("filter", Value((Unknown(reason),)))

    def _expression(self, settings: Settings, key: str) -> str:
        if settings.get(key) and not text_of(settings, key):
            self._unknown(f"its {key} is not text")
        return text_of(settings, key)

    def _names(self, key: str) -> list[str]:
        listed = list_of(self._settings, key)
        if not all(isinstance(each, str) for each in listed):
            self._unknown(f"its {key} are not a list of names")
        return [name.strip() for each in listed if isinstance(each, str) for name in each.split(",") if name.strip()]

    def _pairs(self, value: Any) -> list[tuple[str, Any]]:
        mappings = list_of({"value": value}, "value")
        if not all(isinstance(each, dict) or not each for each in mappings):
            self._unknown("its filters are not a mapping")
        return [pair for each in mappings if isinstance(each, dict) for pair in each.items()]

    def _filter(self, name: Any, is_guess: bool = False) -> None:
        if not isinstance(name, str):
            self._unknown("it listens to something other than a field")
        elif name not in self._custom:
            if name and not name.startswith("__"):  # Looker's export leaves __FILE and __LINE_NUM in mappings
                self._query.filter(name, is_guess)
        elif not text_of(self._custom[name], "table_calculation"):
            self._add_custom("filter", name)

    def _find_custom_fields(self) -> None:
        listed = list_of(self._settings, "dynamic_fields")
        if len(listed) == 1 and isinstance(listed[0], str):
            try:
                listed = list_of({"value": json.loads(listed[0])}, "value")
            except (ValueError, RecursionError):
                listed = [None]
        for each in listed:
            names = [text_of(each, kind) for kind in _CUSTOM_KINDS] if isinstance(each, dict) else []
            if any(names):
                self._custom[next(filter(None, names))] = each
            else:
                self._unknown("it has a custom field of an unknown kind")

    def _inputs(self, name: str) -> list[str]:
        custom = self._custom.get(name, {})
        names = referred_to(" ".join(self._expression(custom, key) for key in ("expression", "filter_expression")))
        names += [each for each, _ in self._pairs(custom.get("filters")) if not each.startswith("__")]
        grouped = list_of(custom, "args")[:1] if text_of(custom, "calculation_type") in ("group_by", "bin") else []
        return names + [each for each in (*list_of(custom, "based_on"), *grouped) if isinstance(each, str)]

    def _add_custom(self, role: Role, name: str) -> None:
        custom, names = self._custom[name], reachable([name], self._inputs)
        value = together(self._query.joins.place.field(each) for each in names if each not in self._custom)
        if len(names) == 1 and not text_of(custom, "expression"):
            self._unknown(f"the custom field {name} has a form that is not understood")
        kind, based_on = text_of(custom, "type"), text_of(custom, "based_on")
        text = text_of(custom, "expression") or f"{kind or text_of(custom, 'calculation_type')}({', '.join(names[1:])})"
        formula = Formula(value.parts, text, is_aggregate=bool(text_of(custom, "measure")))
        self._query.add_read(Read(role, formula, None if role == "filter" else name), value)
        self._query.aggregate(based_on, kind)

    def _add_table_calculations(self, selected: list[str]) -> None:
        """They work on the rows that came back, so they read only what is selected."""
        for name, custom in self._custom.items():
            if text_of(custom, "table_calculation"):
                used = [each for each in reachable([name], self._inputs) if each in selected]
                fields = [each for each in reachable(used, self._inputs) if each not in self._custom]
                if parts := together(map(self._query.joins.place.field, fields)).parts:
                    self._query.reads.append(Read("shown", Formula(parts, text_of(custom, "expression") or name), name))
