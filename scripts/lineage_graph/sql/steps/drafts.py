"""Steps that point at each other, and their numbers. A step that many routes share is listed once."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from lineage_graph.records import Step
from lineage_graph.sql.steps.stored import StepInputs


@dataclass(slots=True, eq=False)
class Draft:
    """The first step of a SELECT stands for all of it, and holds its other `clauses`."""

    step_type: str
    cte_name: str | None = None
    name: str | None = None
    text: str | None = None
    steps: list["Draft"] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)
    rows: list["Draft"] = field(default_factory=list)
    clauses: list["Draft"] = field(default_factory=list)
    counts: bool = False


class Numbers(dict[Draft, int]):
    """Nearest first. Past the limit, all share the number of one last step, which says that the list was cut."""

    def __init__(self, limit: int) -> None:
        self.limit, self.is_cut = limit, False

    def add(self, draft: Draft) -> bool:
        """Returns whether it is new, and has room."""
        if draft in self:
            return False
        if len(self) >= self.limit:
            self.is_cut = True
            return False
        self[draft] = len(self) + 1
        return True

    def add_values(self, first: Iterable[Draft]) -> list[Draft]:
        """With the steps that they read. Returns those that are new."""
        added = list(filter(self.add, first))
        for draft in added:  # it grows
            added += filter(self.add, draft.steps)
        return added

    def add_selects(self, first: Iterable[Draft]) -> None:
        """With the SELECTs that they read, and the values that their clauses use. Clauses get room first."""
        pending, clauses = deque(first), []
        while pending:
            select = pending.popleft()
            for clause in filter(self.add, (select, *select.clauses)):
                clauses.append(clause)
                pending += (each for each in clause.rows if each not in self)
            if not pending:
                values, clauses = self.add_values(step for each in clauses for step in each.steps), []
                pending += (each for value in values for each in value.rows if each not in self)

    def of(self, drafts: list[Draft]) -> list[int]:
        return list(dict.fromkeys([self.get(each, self.limit + 1) for each in drafts])) if drafts else []


def listed(column: str | None, own: Numbers, asset: Numbers, selects: Mapping[Draft, int]) -> Iterator[Step]:
    for draft, number in own.items():
        inputs = StepInputs(own.of(draft.steps), draft.nodes, asset.of(draft.rows), selects.get(draft), draft.counts)
        yield Step(column, number, draft.step_type, draft.cte_name, draft.name, draft.text, inputs.to_json())
    if own.is_cut:
        yield Step(column, own.limit + 1, "cut", None, None, f"only its nearest {own.limit} steps are kept")
