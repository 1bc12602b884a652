"""What a formula is computed from. Each field is worked out once, and those that use it take the union."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lineage_graph.feeds.bi.content import AllColumns, Column, FieldValue, Formula, OneOf, Part, Sql, Unknown
from lineage_graph.feeds.bi.outputs import Resolved
from lineage_graph.feeds.bi.relations import Ref
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.feeds.bi.uses import Flow, Flows, Need, Rows, Uses, add_flows, one_of_flows
from lineage_graph.hashing import content_hash
from lineage_graph.names import unquote
from lineage_graph.redaction import bare_text
from lineage_graph.sql.steps.drafts import Draft
from lineage_graph.sql.steps.texts import bounded

_ONE_NAME = re.compile(r"""(?:[\w${}.]|"[^"]*"|`[^`]*`|\[[^\]]*\])+""")
_MAX_BRANCH_DEPTH = 100


@dataclass(slots=True)
class Value:
    uses: Uses = field(default_factory=Uses)
    flows: Flows = field(default_factory=dict)
    steps: list[Draft] = field(default_factory=list)  # the nearest steps that it reads
    nodes: list[str] = field(default_factory=list)  # and the columns that it reads itself
    name: str | None = None  # of the column or the field that it is
    logic: list[str] = field(default_factory=list)
    sql: tuple[str, str] | None = None  # its first piece of SQL, and the engine of that

    def add(self, other: "Value") -> None:
        self.uses.add(other.uses)
        add_flows(self.flows, other.flows)
        self._add_steps(other)

    def add_one_of(self, branches: Sequence["Value"]) -> None:
        self.uses.add_one_of([each.uses for each in branches])
        flows = one_of_flows([each.flows for each in branches])
        gone = set().union(*(each.uses.missing for each in branches)) - self.uses.missing
        add_flows(self.flows, {ref: flow for ref, flow in flows.items() if ref not in gone})
        for each in branches:
            self._add_steps(each)

    def _add_steps(self, other: "Value") -> None:
        self.steps = list(dict.fromkeys([*self.steps, *other.steps]))
        self.nodes = list(dict.fromkeys([*self.nodes, *other.nodes]))
        self.logic.append(content_hash(other.logic))
        self.name, self.sql = self.name or other.name, self.sql or other.sql


class Known(Protocol):
    """What has been resolved so far. Each notes a gap in `uses` for what it cannot give."""

    def rows(self, dataset: str, uses: Uses) -> Rows: ...

    def field(self, key: str, uses: Uses) -> Value | None: ...

    def expression(self, sql: Sql, uses: Uses) -> tuple[Resolved, str] | None: ...


class Formulas:
    def __init__(self, known: Known, texts: Texts) -> None:
        self._known, self._texts = known, texts
        self._branches: dict[int, Value] = {}  # by the id() of each OneOf

    def value(self, formula: Formula, name: str | None = None) -> Value:
        """A copy has no step of its own."""
        value = self._union(formula.parts, 0)
        text = formula.text or (value.sql[0] if value.sql and len(formula.parts) == 1 else None)
        kinds = {each.kind for each in value.flows.values()}
        is_named = text is None or (_ONE_NAME.fullmatch(text.strip()) and (kinds == {"copied"} or not value.sql))
        if len(formula.parts) == 1 and is_named and not formula.is_aggregate and (value.steps or value.nodes):
            value.name, value.sql = name or value.name, None
            return value
        is_aggregate = formula.is_aggregate or (value.sql is not None and not value.steps and "aggregated" in kinds)
        step_type = "aggregate" if is_aggregate else "expression" if value.steps or value.nodes else "constant"
        if text:
            shown = self._texts.of_formula(text, value.sql)
        elif value.uses.gaps:
            step_type, shown = "unknown", bare_text(min(value.uses.gaps))
        else:
            names = ", ".join(dict.fromkeys(unquote(ref.name) for ref in value.flows))
            shown = bounded(f"{'aggregated' if is_aggregate else 'computed'} from {names or 'no column'}")
        step = Draft(step_type, None, name, shown, value.steps, value.nodes, counts=is_aggregate and not value.flows)
        flows = add_flows({}, value.flows, "aggregated" if formula.is_aggregate else "transformed")
        return Value(value.uses, flows, [step], [], name, [content_hash([text, *value.logic])])

    def _union(self, parts: Iterable[Part], depth: int) -> Value:
        value = Value()
        for part in parts:
            value.add(self._part(part, depth))
        return value

    def _part(self, part: Part, depth: int) -> Value:
        value = Value()
        uses = value.uses
        match part:
            case Column(dataset, name, is_exact):
                uses.read_rows(rows := self._known.rows(dataset, uses))
                for ref, is_certain in uses.columns(rows, name, is_exact).items():
                    uses.require(ref, Need(is_certain))
                    value.flows[ref] = Flow("copied", is_certain)
                value.name, value.nodes = name, [ref.node_id for ref in value.flows]
                value.logic = list(value.nodes)
            case AllColumns(dataset):
                starred, _ = self.all_columns(dataset, uses)
                value.flows = {ref: Flow("transformed", flow.is_certain) for ref, flow in starred.items()}
                value.nodes = sorted({ref.asset_id for ref in value.flows})
            case FieldValue(key):
                return self._known.field(key, uses) or value
            case Sql():
                self._add_sql(part, value)
            case OneOf(branches) if depth < _MAX_BRANCH_DEPTH:
                if id(part) not in self._branches:
                    value.add_one_of([self._union(each, depth + 1) for each in branches])
                return self._branches.setdefault(id(part), value)
            case OneOf():
                uses.doubt(f"its branches nest deeper than the limit of {_MAX_BRANCH_DEPTH}")
            case Unknown(reason, datasets):
                uses.doubt(reason, [each for key in datasets for each in self._known.rows(key, uses)] or None)
        return value

    def all_columns(self, dataset: str, uses: Uses) -> tuple[Flows, bool]:
        """With whether it may have more."""
        uses.read_rows(rows := self._known.rows(dataset, uses))
        if unlisted := [each for each in rows if each.is_open or (each.behind and not each.columns)]:
            uses.doubt(f"it shows all of {unlisted[0].asset_id}, whose columns are not all known", unlisted)
        flow = Flow("copied", len(rows) == 1, is_star=True)
        return {Ref(each.asset_id, name): flow for each in rows for name in each.columns}, bool(unlisted or not rows)

    def _add_sql(self, sql: Sql, value: Value) -> None:
        found = self._known.expression(sql, value.uses)
        if found is None:
            return
        resolved, engine = found
        value.uses.add(resolved.uses)
        for output in resolved.outputs.values():
            add_flows(value.flows, output.flows)
        value.nodes, value.sql = [ref.node_id for ref in value.flows], (sql.text, engine)
        value.logic = [sql.text, *value.nodes]
        value.name = unquote(next(iter(value.flows)).name) if len(value.flows) == 1 else None
