"""The outputs, the needs and the steps of something that a tool's own query builder made."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from lineage_graph.feeds.bi.content import AllColumns, Read
from lineage_graph.feeds.bi.formulas import Formulas, Value
from lineage_graph.feeds.bi.outputs import Output, Resolved
from lineage_graph.feeds.bi.texts import on_one_line
from lineage_graph.feeds.bi.uses import Flows, add_flows
from lineage_graph.hashing import content_hash
from lineage_graph.names import naming_for, unquote
from lineage_graph.records import Step
from lineage_graph.sql.steps.drafts import Draft, Numbers, listed

OUTPUT_NAMING = naming_for("duckdb")  # a tool's labels match in any letter case
MAX_STEPS = 100  # of one output, or of the rows. A field's steps are stored again for each chart that uses it
_LONGEST_NAME = 200
# Whether a chart cuts its rows off is often not known, so a sort counts as deciding them.
_CLAUSES = {"group": ("group", "GROUP BY"), "filter": ("filter", "WHERE"), "join": ("join", "JOIN ON")} | {
    "sort": ("limit", "ORDER BY")
}


class Reads:
    """Adds to what the dataset's SQL, if it has any, has given."""

    def __init__(self, resolved: Resolved, formulas: Formulas) -> None:
        self._resolved, self._formulas = resolved, formulas
        self._starred: set[str] = set()
        self._firsts: dict[str, Draft] = {}
        self._clauses: list[Draft] = []

    def add(self, read: Read, has_columns: bool = True) -> None:
        parts, is_certain = read.formula.parts, not read.is_guess
        is_output = read.role in ("shown", "group")
        is_star = parts and all(isinstance(each, AllColumns) for each in parts) and not read.formula.is_aggregate
        if is_star and is_output and has_columns:
            self._add_stars(read)
            return
        value = self._formulas.value(read.formula, read.name if is_output else None)
        self._resolved.uses.add(value.uses, is_certain)
        if not is_certain and value.uses.missing:  # a setting left over from a column that is gone
            value = replace(value, flows={ref: f for ref, f in value.flows.items() if ref not in value.uses.missing})
        if read.role in _CLAUSES:
            self._resolved.uses.decide_rows(value.flows, _CLAUSES[read.role][0], is_certain)
            self._clauses += [_clause(read, value)] * is_certain
        if is_output and not has_columns:
            add_flows(self._resolved.result, value.flows, is_certain=is_certain)
        elif is_output and (is_certain or value.flows):
            self._add_output(value, is_certain)

    def add_star(self, flows: Flows) -> None:
        """Of one dataset. A name that another has taken gets a number."""
        by_name: dict[str, Flows] = {}
        for ref, flow in flows.items():
            by_name.setdefault(unquote(ref.name), {})[ref] = flow
        for name, own in by_name.items():
            known = self._resolved.outputs.get(_part(name))
            if not known or known.flows.keys() != own.keys():
                part = next(each for each in _numbered(name) if each not in self._resolved.outputs)
                self._starred.add(part)
                digest = content_hash(sorted(own))
                self._resolved.outputs[part] = Output(own, None, digest, any(each.is_certain for each in own.values()))

    def steps(self, names: dict[str, str]) -> list[Step]:
        """`names` are those of the assets that it reads, by id."""
        source = Draft("from", text=f"FROM {', '.join(names.values())}", nodes=list(names), clauses=self._clauses)
        asset = Numbers(MAX_STEPS)
        asset.add_selects([source] if names and (self._clauses or not self._resolved.steps) else [])
        steps = list(listed(None, asset, asset, dict.fromkeys(self._clauses, 1)))
        for name, first in self._firsts.items():
            if first.step_type == "aggregate" and source in asset:
                first = replace(first, rows=[source])
            numbers = Numbers(MAX_STEPS)
            numbers.add_values([first])
            steps += listed(name, numbers, asset, {})
        return steps

    def _add_stars(self, read: Read) -> None:
        for part in read.formula.parts:
            flows, is_open = self._formulas.all_columns(str(part[0]), self._resolved.uses)
            flows = add_flows({}, flows, is_certain=not read.is_guess)
            self._resolved.is_open |= is_open
            self.add_star(flows)
            if read.role == "group":
                self._resolved.uses.decide_rows(flows, "group")

    def _add_output(self, value: Value, is_certain: bool) -> None:
        outputs = self._resolved.outputs
        first = value.steps[0] if len(value.steps) == 1 and not value.nodes else None
        if value.steps and not first:
            first = Draft("union", None, value.name, "one of its branches", value.steps, value.nodes)
        name = value.name if value.name and value.name.strip() else f"column_{len(outputs) + 1}"
        part = next(
            each
            for each in _numbered(name)
            if each not in self._starred or (not first and outputs[each].flows.keys() == value.flows.keys())
        )
        known = outputs.setdefault(part, Output({}, first.text if first else None, content_hash(value.logic), False))
        add_flows(known.flows, value.flows, is_certain=is_certain)
        known.is_certain |= is_certain
        if first:
            self._firsts.setdefault(part, first)


def _clause(read: Read, value: Value) -> Draft:
    """With the text of its formula, if it has one of its own."""
    step_type, words = _CLAUSES[read.role]
    own = value.steps[0] if len(value.steps) == 1 and value.steps[0].name is None else None
    if own and own.step_type != "unknown":
        return Draft(step_type, text=f"{words} {own.text}", steps=own.steps, nodes=own.nodes)
    return Draft(step_type, text=f"{words} {value.name or read.name or '…'}", steps=value.steps, nodes=value.nodes)


def _part(name: str) -> str:
    return OUTPUT_NAMING.part(on_one_line(name)[:_LONGEST_NAME] or "_", True)


def _numbered(name: str) -> Iterator[str]:
    yield _part(name)
    yield from (_part(f"{name[: _LONGEST_NAME - 9]}_{number}") for number in count(2))
