"""The columns behind a subject, nearest first. Each comes once, however many routes lead to it."""

from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from lineage_graph.answers.answer import Content
from lineage_graph.answers.explain.doubts import doubt_of, is_origin
from lineage_graph.answers.explain.facts import Asset, Facts, Input, Node, Step, whole
from lineage_graph.answers.explain.steps import first_selects, present, row_steps, shown
from lineage_graph.answers.explain.subject import Subject

_NOT_RECORDED = "its steps are not recorded"


class Trail:
    def __init__(self, subject: Subject, facts: Facts, depth: int | None) -> None:
        self._subject, self._facts, self._depth = subject, facts, depth
        self.hops = self._walk()  # of the whole trail, whatever the depth
        facts.load_steps(node for each in self.hops for node in (each, whole(each.asset)))
        self.steps = {each: self._value_steps(each) for each in self.hops}
        self._copies = set(filter(self._is_copy, self.hops))
        self.columns = [each for each in self.hops if self._is_near(each)]
        self.assets = list(dict.fromkeys(each.asset for each in self.columns))
        self.guessing = [each.asset for each in self.columns if any(one.is_guess for one in self._inputs(each))]
        next_ones = (each for each in self.hops if depth and self.hops[each] == depth + 1)
        self.beyond = [each.name for each in next_ones if self._has_entry(each)]
        self._folded: set[Node] = set()
        entries = (self._entry(each) for each in self.columns if each not in self._folded and self._has_entry(each))
        self.entries = [] if subject.is_table else list(entries)

    @cached_property
    def sources(self) -> list[Content]:
        """Where it ends, other than in a constant or a count."""
        ends = (each for each in self.hops if each.is_column and not self._inputs(each) and not self.steps[each])
        return [source(each.name, each.asset, self._facts) for each in ends]

    def _value_steps(self, node: Node) -> list[Step]:
        """Those that give a value. An asset's others decide its rows."""
        subject, steps = self._subject, self._facts.steps(node)
        if node == subject.node and subject.steps is not None:
            return list(subject.steps.values())
        if node.is_column:
            return list(steps.values())
        of_rows = {each.number for each in row_steps(steps, first_selects(node.asset, steps))}
        return [] if subject.is_table else [each for each in steps.values() if each.number not in of_rows]

    def cycle(self) -> list[Node]:
        """One loop of columns that are computed from each other, if the trail has any."""
        made = {node.key: [each.node.key for each in self._inputs(node)] for node in self.hops}
        try:
            TopologicalSorter(made).prepare()
        except CycleError as error:
            return [node for node in self.hops if node.key in error.args[1]]
        return []

    def formula(self) -> Content:
        """The nearest step that is no copy, and the column that has it."""
        node, passed = self._subject.node, set()
        while node not in passed and node in self._copies:
            passed.add(node)
            node = self._inputs(node)[0].node
        steps = self.steps[node]
        is_list = node.asset.node_type == "semantic_model" and self._subject.steps is None
        formula = steps[0].expression if steps else self._expressions.get(node.node_id)
        is_known = not is_list and not (steps and steps[0].step_type == "unknown")
        return {"formula": formula if is_known else None, "copy_of": node.name if passed else None}

    def _walk(self) -> dict[Node, int]:
        nodes, hops = [self._subject.node], {self._subject.node: 0}
        for node in nodes:  # it grows
            for each in self._inputs(node):
                if each.node not in hops:
                    hops[each.node] = hops[node] + (each.node.asset is not node.asset)
                    nodes.append(each.node)
        return hops

    def _inputs(self, node: Node) -> list[Input]:
        subject = self._subject
        return subject.inputs if node.key == subject.node.key else subject.above.get(node.key, [])

    def _is_near(self, node: Node) -> bool:
        return self._depth is None or self.hops[node] <= self._depth

    def _has_entry(self, node: Node) -> bool:
        return node == self._subject.node or not is_origin(node.asset) or bool(self._inputs(node) or self.steps[node])

    def _is_copy(self, node: Node) -> bool:
        inputs = self._inputs(node)
        is_field = node == self._subject.node and self._subject.steps is not None
        is_plain = len(inputs) == 1 and inputs[0].detail == ("listed" if is_field else "copied")
        is_value = node.is_column or is_field
        return is_value and is_plain and not inputs[0].is_guess and not self.steps[node]

    @cached_property
    def _expressions(self) -> dict[str, str]:
        lacking = (each for each in self.hops if each.is_column and not self.steps[each] and each not in self._copies)
        return self._facts.expressions(each for each in lacking if each.asset.status and not is_origin(each.asset))

    def _entry(self, node: Node) -> Content:
        self._folded.add(node)
        name = self._subject.name if node == self._subject.node else node.name
        entry = {"name": name, "hops": self.hops[node]}
        if node in self._copies:
            return entry | self._run_of_copies(node)
        inputs, steps = self._inputs(node), [shown(each, node.asset, self._facts) for each in self.steps[node]]
        if not steps and (last := self._expressions.get(node.node_id)):
            steps = [{"type": "expression", "name": node.column_name, "expression": last}]
        how, note = self._how(node, inputs)
        return entry | present(
            how=how,
            file=node.asset.file,
            steps=steps,
            inputs=[each.node.name for each in inputs if not each.is_guess],
            guessed=[each.node.name for each in inputs if each.is_guess],
            tables=[each.name for each in node.asset.parents] if how == "unknown" else None,
            note=note,
        )

    def _run_of_copies(self, node: Node) -> Content:
        through, last = [], self._inputs(node)[0].node
        while last not in self._folded and self._is_near(last) and last in self._copies:
            self._folded.add(last)
            through.append(last.name)
            last = self._inputs(last)[0].node
        return present(how="copied", through=through, inputs=[last.name])

    def _how(self, node: Node, inputs: list[Input]) -> tuple[str, str | None]:
        """In one word, and what is in doubt."""
        doubt = doubt_of(node.asset, self._facts)
        reason = doubt[1] if doubt else None
        if self.steps[node]:
            return "computed", reason
        if not inputs and is_origin(node.asset):
            return "source", None
        if not node.is_column:
            return "reads" if inputs else "unknown", reason or (None if inputs else "it is not known to show a column")
        if not inputs:
            is_computed = node.node_id in self._expressions
            return "computed" if is_computed else "unknown", reason or "no input of this column is known"
        if all(each.is_guess for each in inputs):
            return "guessed", reason or "the columns of its inputs are not all known"
        if all(each.detail in ("copied", "merged") for each in inputs):
            return "merged", reason
        return "computed", reason or _NOT_RECORDED


def source(name: str, asset: Asset, facts: Facts) -> Content:
    """An end of the trail. Where that is no origin of data, `stops` says why the graph can go no further."""
    doubt = doubt_of(asset, facts)
    stops = None if is_origin(asset) else doubt[1] if doubt else "no input of it is known"
    return present(name=name, type=asset.node_type, stops=stops)
