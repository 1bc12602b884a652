"""Turn the clauses of one stage into formulas, each with the name that Metabase gives its result."""

from typing import Any

from lineage_graph.feeds.bi.content import FieldValue, Formula, Part, Unknown
from lineage_graph.feeds.bi.tools.metabase.formats import stages_of
from lineage_graph.feeds.bi.tools.metabase.instance import BAD_SHAPE, Json, Kind, text_of
from lineage_graph.feeds.bi.tools.metabase.rows import Col
from lineage_graph.feeds.bi.tools.metabase.scope import Scope, Value

_INFIX = {"+", "-", "*", "/", "=", "!=", "<", "<=", ">", ">=", "and", "or"}
_AGGREGATES = """avg count count-where cum-count cum-sum distinct distinct-where max median min offset percentile share
    stddev sum sum-where var"""
_FUNCTIONS = """abs absolute-datetime between case ceil coalesce collate concat contains convert-timezone date datetime
    datetime-add datetime-diff datetime-subtract day-name does-not-contain domain during ends-with exp float floor
    get-day get-day-of-week get-hour get-minute get-month get-quarter get-second get-week get-year host if in inside
    integer interval is-empty is-null length log lower ltrim month-name not not-empty not-in not-null now path power
    quarter-name regex-match-first relative-datetime relative-time-interval replace round rtrim split-part sqrt
    starts-with subdomain substring temporal-extract text time time-interval today trim upper"""
_AGGREGATE_NAMES = frozenset(_AGGREGATES.split())
# These read nothing but their arguments. Any other may be a new kind of reference.
_OPERATORS = {*_INFIX, *_AGGREGATE_NAMES, *_FUNCTIONS.split()}
_RESULT_NAMES = {"distinct": "count", "cum-count": "count", "cum-sum": "sum"} | dict.fromkeys("+-*/", "expression")
_MAX_ARGUMENTS_SHOWN, _MAX_NAMING_DEPTH = 20, 10


class Clauses:
    def __init__(self, scope: Scope, stage: Json) -> None:
        self.scope, self._instance = scope, scope.catalog.instance
        self._named = {("expression", each[1]["lib/expression-name"]): each for each in stage.get("expressions") or ()}
        for position, each in enumerate(stage.get("aggregation") or ()):
            self._named["aggregation", each[1].get("lib/uuid", position)] = each
        self._formulas: dict[tuple[str, Any], Formula] = {}

    @property
    def expressions(self) -> list[str]:
        return [name for kind, name in self._named if kind == "expression"]

    def unused_expressions(self) -> list[str]:
        return [name for name in self.expressions if ("expression", name) not in self._formulas]

    def has(self, reference: list[Any]) -> bool:
        """Whether this stage knows the field or the expression."""
        kind, options, name_or_id = reference
        return (kind, name_or_id) in self._named or self.scope.has(options.get("source-field") or name_or_id)

    def value(self, clause: Any) -> Value:
        match clause:
            case ["field", dict(options), int() | str() as name_or_id]:
                return _rounded(self.scope.field(name_or_id, options), options)
            case ["expression", dict(options), str(name)] if ("expression", name) not in self._named:
                return _rounded(self.scope.field(name, options), options)  # it is of an earlier stage
            case ["expression", dict(options), str(name)]:
                return _rounded(Value(self._formula_of("expression", name), Col(name, name)), options)
            case ["aggregation", dict(), reference] if ("aggregation", reference) in self._named:
                return self.aggregation(self._named["aggregation", reference], reference)
            case ["segment" | "measure" | "metric" as kind, dict(), int(number)]:
                name = text_of(self._defined(kind, number).get("name")) or f"{kind} {number}"
                return Value(Formula((FieldValue(self._instance.key(kind, number)),)), Col(name, name))
        parts: dict[Part, None] = {}
        text = self._written(clause, parts)
        return Value(Formula(tuple(parts), text), Col("expression", "expression"))

    def aggregation(self, clause: list[Any], reference: object) -> Value:
        formula = self._formula_of("aggregation", reference)
        if clause[0] not in ("measure", "metric"):
            formula = formula._replace(is_aggregate=True)
        name = self._result_name(clause, 0)
        others = [clause[1].get("display-name")]
        if clause[0] in ("measure", "metric"):
            others.append(self._defined(clause[0], clause[2]).get("name"))
        elif clause[0] in ("sum-where", "distinct-where"):
            others.append(f"{name}_{self.value(clause[2]).column.name}")
        return Value(formula, Col(name, name, other_names=tuple(filter(None, map(text_of, others)))))

    def _formula_of(self, kind: str, name: object) -> Formula:
        """Each is worked out once, however many others use it."""
        if (kind, name) not in self._formulas:
            self._formulas[kind, name] = Formula((Unknown(f"its {kind} {name} is defined in a circle"),))
            self._formulas[kind, name] = self.value(self._named[kind, name]).formula
        return self._formulas[kind, name]

    def _written(self, clause: Any, parts: dict[Part, None], is_operand: bool = False) -> str:
        """Its text. Adds what it reads to `parts`."""
        match clause:
            case ["value", dict(), literal]:
                return self._written(literal, parts)
            case ["field", dict(), int() | str()] | ["expression", dict(), str()]:
                return self._reference(clause, parts)
            case ["segment" | "measure" | "metric", dict(), int()]:
                return self._reference(clause, parts)
            case ["aggregation", dict(), reference] if ("aggregation", reference) in self._named:
                return self._reference(clause, parts)
            case [str(operator), dict(options), *arguments]:
                arguments += [options["default"]] if "default" in options else []
                if operator not in _OPERATORS:
                    parts[Unknown(f"its query has the clause {operator[:40]}, which is not known")] = None
                if operator in _AGGREGATE_NAMES and arguments and not isinstance(arguments[0], list):
                    parts[Unknown(f"its {operator} names no column")] = None
                is_infix = operator in _INFIX and (len(arguments) == 2 or operator not in ("=", "!="))
                texts = [self._written(each, parts, is_infix) for each in arguments]
                texts = texts[:_MAX_ARGUMENTS_SHOWN] + ["…"] * (len(texts) > _MAX_ARGUMENTS_SHOWN)
                if not is_infix or len(texts) < 2:
                    name = {"=": "in", "!=": "not_in", "-": "-"}.get(operator, operator.replace("-", "_"))
                    return f"{name}({', '.join(texts)})"
                return f"({f' {operator} '.join(texts)})" if is_operand else f" {operator} ".join(texts)
            case [] | [list(), *_]:  # the pairs of a `case`
                return ", ".join(self._written(each, parts) for each in clause)
            case list() | dict():
                parts[Unknown("a part of its query has a shape that is not known")] = None
                return "?"
            case str():
                return "'" + clause.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return "null" if clause is None else str(clause).lower()

    def _reference(self, clause: list[Any], parts: dict[Part, None]) -> str:
        value = self.value(clause)
        parts.update(dict.fromkeys(value.formula.parts))
        return f"[{value.column.name}]"

    def _defined(self, kind: Kind, number: int) -> Json:
        """A metric is a card, or before 0.51 a thing of its own."""
        card = self._instance.find("card", number) if kind == "metric" else None
        if card and card.get("type") == "metric":
            return card
        return self._instance.find(kind, number) or {}

    def _result_name(self, clause: list[Any], depth: int) -> str:
        if name := text_of(clause[1].get("name")):
            return name
        if clause[0] in ("measure", "metric") and depth < _MAX_NAMING_DEPTH:
            found = self._defined(clause[0], clause[2])
            try:
                stage = stages_of(found.get("dataset_query") or found["definition"])[-1]
                return self._result_name(stage["aggregation"][0], depth + 1)
            except BAD_SHAPE:  # which is that definition's own gap
                pass
        return _RESULT_NAMES.get(clause[0], str(clause[0]).replace("-", "_"))


def _rounded(value: Value, options: Json) -> Value:
    unit = text_of(options.get("temporal-unit"))
    how = "bin" if options.get("binning") else unit if unit != "default" else None
    if not how:
        return value
    text = f"{how.replace('-', '_')}({value.formula.text or f'[{value.column.name}]'})"
    return Value(value.formula._replace(text=text), value.column._replace(unit=unit))
