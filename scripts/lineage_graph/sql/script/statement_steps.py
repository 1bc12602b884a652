"""The steps of a table that statements write, from those of their queries."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from lineage_graph.records import Step
from lineage_graph.sql.steps.stored import StepInputs, with_inputs

Steps = tuple[Step, ...]  # of one query
_WRAPPER = "q"  # the alias of the subquery in which a statement's own query is restated


def of_query(steps: Sequence[Step]) -> Steps:
    return tuple(each._replace(cte_name=None) if each.cte_name == _WRAPPER else each for each in steps)


def of_change(steps: Steps, place: str) -> Steps:
    """An UPDATE, a DELETE or a MERGE was restated as a SELECT, whose clauses are not what it does to the rows."""
    values = with_inputs((each for each in steps if each.column_name), lambda _, inputs: inputs._replace(rows=()))
    return (_missing(None, 1, f"{place} changes rows in place, and its conditions are not spelled out"), *values)


def without_temporary(steps: Steps, is_temporary: Callable[[str], bool]) -> Steps:
    """A temporary table is no node. Edges pass through it, but its steps are not kept."""
    kept: list[Step] = []
    for column, group in groupby(steps, lambda each: each.column_name):
        own = list(group)
        gap, before = max(each.step_number for each in own) + 1, len(kept)
        for step in own:
            inputs = StepInputs.from_json(step.inputs)
            if any(map(is_temporary, inputs.nodes)):
                nodes = [each for each in inputs.nodes if not is_temporary(each)]
                step = step._replace(inputs=inputs._replace(steps=[*inputs.steps, gap], nodes=nodes).to_json())
            kept.append(step)
        if kept[before:] != own:
            kept.append(_missing(column, gap, "it reads a temporary table or a variable, whose steps are not kept"))
    return tuple(kept)


def combined(queries: Sequence[Steps], text: str = "several statements write the table") -> list[Step]:
    """With several, each list begins with a step that joins theirs."""
    if len(queries) < 2:
        return [step for steps in queries for step in steps]
    taken: dict[str | None, int] = defaultdict(lambda: 1)
    firsts: dict[str | None, list[int]] = defaultdict(list)
    moved: list[Step] = []
    for steps in queries:
        shifted = list(_shifted(steps, taken))
        for old, new in zip(steps, shifted, strict=True):
            firsts[new.column_name] += [new.step_number] * (old.step_number == 1)
            taken[new.column_name] = max(taken[new.column_name], new.step_number)
        moved += shifted
    heads = [
        Step(column, 1, "union", None, column, text, StepInputs(steps=numbers).to_json())
        if column
        else Step(None, 1, "set operation", None, None, text, StepInputs(rows=numbers).to_json())
        for column, numbers in firsts.items()
    ]
    return heads + moved


def appended(first: Sequence[Step], more: Sequence[Step]) -> list[Step]:
    """With `more` numbered on from `first`."""
    taken: dict[str | None, int] = defaultdict(int)
    for step in first:
        taken[step.column_name] = max(taken[step.column_name], step.step_number)
    return [*first, *(_shifted(tuple(more), taken) if first else more)]


def _shifted(steps: Steps, by: dict[str | None, int]) -> Iterator[Step]:
    for step in steps:
        inputs, own, asset = StepInputs.from_json(step.inputs), by[step.column_name], by[None]
        inputs = inputs._replace(
            steps=[each + own for each in inputs.steps],
            rows=[each + asset for each in inputs.rows],
            select=inputs.select and inputs.select + asset,
        )
        yield step._replace(step_number=step.step_number + own, inputs=inputs.to_json())


def _missing(column: str | None, number: int, reason: str) -> Step:
    return Step(column, number, "unknown", None, None, reason)
