"""A view's dimensions, measures, filters and parameters, as fields."""

import re
from collections.abc import Iterator
from functools import cache

from lineage_graph.feeds.bi.content import Field, FieldValue, Formula, Unknown
from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.expressions import Place, Value, is_unnested, one_of, together
from lineage_graph.feeds.bi.tools.looker.keys import Keys
from lineage_graph.feeds.bi.tools.looker.liquid_tags import TAG
from lineage_graph.feeds.bi.tools.looker.model import Model, View
from lineage_graph.feeds.bi.tools.looker.templates import REFERENCE

_NAMES_ITS_INPUT = ("list_field", "start_location_field", "end_location_field", "based_on", "based_on_time")
_EXPRESSIONS = ("expression", "expression_custom_filter")  # in Looker's own language, which reads only fields
_LIQUID_NAME = re.compile(r"'[^']*'|\"[^\"]*\"|\|\s*\w+|([A-Za-z_][\w.]*)")
_LIQUID_VALUES = ("_value", "_rendered_value", "_linked_value", "_filterable_value", "_link")
_LIQUID_WORDS = ("value", "rendered_value", "linked_value", "filterable_value", "link", "row")


class Fields:
    """Works each field out once."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.value = cache(self._value)
        self.companions = cache(self._companions)
        self._array = cache(self._unnested_array)

    def records(self, model: Model, view: View) -> Iterator[Field]:
        datasets = Place(self.keys, model, view).datasets([view])
        for block in view.fields:
            key, name = self.keys.field(model, view, block), f"{view.name}.{block.name}"
            value, is_measure = self.value(model, view, block), block.kind == "measure"
            is_input = block.kind in ("parameter", "filter") and not value.parts
            yield Field(
                key=key,
                name=name,
                description=block.values.get("description"),
                file_path=block.file_path,
                formula=Formula(value.parts, _text(block), is_measure),
                datasets=() if is_input else datasets,
                is_node=not is_input,
            )
            # Only a query that shows the field needs these. A formula that refers to it does not.
            for setting, companion in self.companions(model, view, block).items():
                formula = Formula(companion.parts, setting)
                yield Field(
                    key=f"{key}.{setting}", name=f"{name} ({setting})", file_path=block.file_path, formula=formula
                )
        if view.block.gaps:  # it may have fields that we cannot see
            yield Field(
                key=f"{self.keys.view(model, view)}.*",
                name=f"{view.name}.*",
                file_path=view.block.file_path,
                formula=Formula(tuple(Unknown(gap, datasets) for gap in view.block.gaps)),
                datasets=datasets,
            )

    def _value(self, model: Model, view: View, block: Block) -> Value:
        place, kind = Place(self.keys, model, view), block.values.get("type")
        if block.kind == "parameter":
            return Value()
        templates = _templates(block)
        inputs = [name for key in _NAMES_ITS_INPUT for name in block.names(key)]
        inputs += [name for key in _EXPRESSIONS for name in referred_to(block.values.get(key, ""))]
        has_own_sql = templates.keys() - {"sql_distinct_key"} or inputs
        if not has_own_sql and block.kind != "filter" and kind != "count":
            templates["sql"] = "${EXTENDED}"
        values = [place.field(name) for name in (*inputs, *block.names("filters"))]
        for key, template in templates.items():
            value = place.sql(template.replace("${EXTENDED}", f"${{TABLE}}.{block.name}"))
            values.append(one_of([value, Value()]) if (key, kind) == ("sql", "count") else value)  # a count needs none
        if is_unnested(view) and (templates or block.kind != "filter"):
            values.append(self._array(model, view))
        return together(values)

    def _unnested_array(self, model: Model, view: View) -> Value:
        own = {FieldValue(self.keys.field(model, view, each)) for each in view.fields}
        clauses = (
            Place(self.keys, model, view, explore).sql(explore.joins[alias].values["sql"], is_join_clause=True)
            for explore, alias in view.own_joins
        )
        return one_of(Value(tuple(part for part in each.parts if part not in own)) for each in clauses)

    def _companions(self, model: Model, view: View, block: Block) -> dict[str, Value]:
        """The other fields that Looker selects along with this one, by the setting that asks for them."""
        place = Place(self.keys, model, view)
        names = {key: block.names(key) for key in ("order_by_field", "required_fields")}
        names["html"] = _in_liquid(block.values.get("html", ""), place)
        for kind in ("link", "action"):
            texts = (text for each in block.children(kind) for _, text in each.settings())
            names[kind] = _in_liquid(" ".join(texts), place)
        others = {key: [each for each in listed if place.find(each) is not block] for key, listed in names.items()}
        return {key: together(map(place.field, listed)) for key, listed in others.items() if listed}


def referred_to(expression: str) -> list[str]:
    return [f"{alias}.{name}" if alias else name for alias, name in REFERENCE.findall(expression)]


def _templates(block: Block) -> dict[str, str]:
    found = {key: text for key, text in block.values.items() if key.startswith("sql")}
    whens = [when for case in block.children("case") for when in case.children("when")]
    return found | {f"when {number}": when.values.get("sql", "") for number, when in enumerate(whens, 1)}


def _text(block: Block) -> str | None:
    """As it is written. None for a dimension that is one column or one other field."""
    settings = [f"{key}: {text}" for key, text in _templates(block).items()]
    settings += [f"{key}: {', '.join(names)}" for key in (*_NAMES_ITS_INPUT, "filters") if (names := block.names(key))]
    settings += [f"{key}: {block.values[key]}" for key in _EXPRESSIONS if key in block.values]
    text, kind = "; ".join(settings).removeprefix("sql: "), block.values.get("type", "string")
    if kind in ("tier", "bin", "yesno", "time") or (block.kind == "measure" and kind not in ("number", "string")):
        return f"{kind}({text})"
    return None if re.fullmatch(r'(\$\{TABLE\}\.("[^"]+"|\w+)|\$\{[\w.]+\})?', text) else text


def _in_liquid(text: str, place: Place) -> list[str]:
    """The fields whose values a template shows."""
    names = []
    for word in _LIQUID_NAME.findall(" ".join(tag + output for tag, output in TAG.findall(text))):
        start, _, last = word.rpartition(".")
        name = start if last in _LIQUID_VALUES else word
        if word not in _LIQUID_WORDS and (found := place.find(name)) and found.kind not in ("parameter", "filter"):
            names.append(name)
    return names
