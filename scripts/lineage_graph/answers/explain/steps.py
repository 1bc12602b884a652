"""Which of an asset's steps decide its rows, and how a step is shown."""

from collections import Counter
from collections.abc import Iterable

from lineage_graph.answers.answer import Content
from lineage_graph.answers.explain.facts import RELATIONS, Asset, Facts, Step, Steps
from lineage_graph.progress import counted

CLAUSES = ("from", "join", "filter", "group", "distinct", "limit", "set operation")


def first_selects(asset: Asset, steps: Steps) -> list[int]:
    """Where the steps of its rows begin. A chart's filters belong to no SELECT."""
    if asset.node_type in RELATIONS:
        return [1] if steps else []
    return [each.number for each in steps.values() if each.step_type in CLAUSES and not each.inputs.select]


def row_steps(steps: Steps, selects: Iterable[int]) -> list[Step]:
    """These SELECTs and those that they read, nearest first. A value that a clause uses follows that clause."""
    found: dict[int, Step] = {}
    pending = list(selects)
    for select in pending:  # it grows
        for clause in () if select in found else clauses_of(select, steps):
            used = [clause]
            for step in used:
                if step.number not in found:
                    found[step.number] = step
                    pending += step.inputs.rows
                    if step.inputs.steps:
                        used += [steps[each] for each in step.inputs.steps if each in steps]
    return list(found.values())


def clauses_of(select: int, steps: Steps) -> list[Step]:
    """Those of one SELECT have numbers in a row."""
    clauses = [steps[select]] if select in steps else []
    while (following := steps.get(select + len(clauses))) and following.inputs.select == select:
        clauses.append(following)
    return clauses


def shown(step: Step, asset: Asset, facts: Facts) -> Content:
    """Without the keys that have no value. Spelled out, since a deep trail has thousands."""
    content: Content = {"type": step.step_type, "expression": step.expression}
    if step.name:
        content["name"] = step.name
    if step.cte_name:
        content["cte"] = step.cte_name
    if step.step_type in ("aggregate", "window"):
        content |= present(over=_over(step, facts.steps(asset)))
    elif step.tables:
        content["tables"] = [each.name for each in step.tables]
    if step.inputs.counts:
        content["counts_rows"] = True
    return content


def present(**values: object) -> Content:
    return {name: value for name, value in values.items() if value}


def _over(step: Step, steps: Steps) -> str:
    """The rows that an aggregate or a window works on, in brief. Its own SELECT is the last that it reads."""
    first = steps.get(step.inputs.rows[-1]) if step.inputs.rows else None
    if first is None or (step.step_type == "window" and step.tables):
        return ", ".join(each.name for each in step.tables)
    if first.cte_name and first.cte_name != step.cte_name:
        return first.cte_name
    clauses = clauses_of(first.number, steps)[1:]
    grouping = next((each for each in clauses if each.step_type == "group"), None)
    before = [each for each in clauses if step.step_type == "window" or not grouping or each.number < grouping.number]
    kinds = Counter(each.step_type for each in before if not (each.expression or "").startswith("QUALIFY"))
    narrowed = " and ".join(counted(kinds[kind], kind) for kind in ("join", "filter") if kinds[kind])
    source = (first.expression or "").removeprefix("FROM ") + (f" with {narrowed}" if narrowed else "")
    is_grouped = grouping and (grouping.expression or "").startswith("GROUP")
    return f"{source}, {grouping.expression}" if grouping and is_grouped else source
