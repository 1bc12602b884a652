"""The keys of a project's records. Models that see a view alike share its fields, so a report names each once."""

import re
from collections.abc import Hashable
from functools import cache
from itertools import chain, count

from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.model import Explore, Model, View, reachable

_QUALIFIER = re.compile(r"\b(\w+)\.(?=\w)")
_TABLE_REFERENCE = re.compile(r"\b(\w+)\.SQL_TABLE_NAME")
_NOT_READ = ("drill_fields", "description", "label", "suggest_dimension")


class Keys:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.views: list[tuple[Model, View]] = []  # each that got a key of its own, and so needs its records
        self._names: dict[View, str] = {}
        self._forms: dict[str, dict[Hashable, str]] = {}
        self._neighbours = cache(_neighbours)
        self._form = cache(self._own_form)

    def view(self, model: Model, view: View) -> str:
        return f"{self.prefix}.view.{self._name(model, view)}"

    def field(self, model: Model, view: View, field: Block) -> str:
        has_twin = field.kind == "dimension_group" and field.name in view.block.named.get("field", ())
        return f"{self.prefix}.{self._name(model, view)}.{field.name}{'.group' if has_twin else ''}"

    def explore(self, model: Model, explore: Explore) -> str:
        return f"{self.prefix}.explore.{model.name}.{explore.name}"

    def join(self, model: Model, explore: Explore, alias: str) -> str:
        return f"{self.explore(model, explore)}.{alias}"

    def _name(self, model: Model, view: View) -> str:
        if view not in self._names:
            around = reachable([view], lambda each: self._neighbours(model, each))
            form = (model.connection, frozenset(self._form(model, each) for each in around))
            forms = self._forms.setdefault(view.name, {})
            if form not in forms:
                own = f"{model.name}::{view.name}"
                names = chain([view.name, own], (f"{own}_{number}" for number in count(2)))
                forms[form] = next(each for each in names if each not in forms.values())
                self.views.append((model, view))
            self._names[view] = forms[form]
        return self._names[view]

    def _own_form(self, model: Model, view: View) -> Hashable:
        explores = [explore for explore, _ in view.own_joins] + _sources(model, view)
        written = [each for block in (view.block, *(each.block for each in explores)) for each in block.written]
        neighbours = frozenset(each.name for each in self._neighbours(model, view))
        return view.name, neighbours, tuple(each for each in written if each.file_path)


def _sources(model: Model, view: View) -> list[Explore]:
    table = view.block.child("derived_table")
    source = table.child("explore_source") if table else None
    return [model.explores[source.name]] if source and source.name in model.explores else []


def _neighbours(model: Model, view: View) -> list[View]:
    """The views that this one's records may refer to."""
    in_fields = " ".join(text for each in view.fields for key, text in each.settings() if key not in _NOT_READ)
    in_all = " ".join(text for _, text in view.block.settings() if "SQL_TABLE_NAME" in text)
    found = [each for alias in set(_QUALIFIER.findall(in_fields)) for each in model.views_called(alias, view)]
    found += [model.view(name) for name in set(_TABLE_REFERENCE.findall(in_all))]
    explores = [explore for explore, _ in view.own_joins] + _sources(model, view)
    return [
        each for each in (*found, *(each for explore in explores for each in explore.views.values())) if each != view
    ]
