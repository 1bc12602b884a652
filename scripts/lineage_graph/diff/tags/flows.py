"""Where tags travel on one side of a diff.

A branch is in no table, so the warehouse cannot walk it. This is the twin of models/tags/, and a test compares them.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Step(NamedTuple):
    """From a node to what is computed from it. A doubt goes from a whole asset to a reader and all its columns."""

    from_id: str
    to_id: str
    is_guess: bool = False
    is_doubt: bool = False
    spreads: bool = True  # False for a doubt that leaves the reader's columns alone
    is_reported: bool = False  # by a seed or a feed and not by dbt, so no edit of the project ends it


class Statement(NamedTuple):
    asset_id: str
    node_id: str
    kind: str  # tag or clears
    tag: str


class Arrival(NamedTuple):
    asset_id: str
    node_id: str
    tag: str
    origin_id: str
    is_guess: bool


@dataclass
class Flows:
    types: dict[str, str] = field(default_factory=dict)  # of assets
    columns: dict[str, list[str]] = field(default_factory=dict)  # ids, by asset
    steps: dict[str, list[Step]] = field(default_factory=dict)  # by the asset that they lead into
    statements: list[Statement] = field(default_factory=list)

    def arrivals(self) -> Iterator[Arrival]:
        onward: dict[str, list[tuple[Step, str]]] = defaultdict(list)
        origins = {each.node_id for each in self.statements if each.kind == "tag"}
        for asset_id, steps in self.steps.items():
            for step in steps if self.types.get(asset_id, "test") != "test" else ():
                if step.is_doubt or step.from_id in origins or self.types.get(step.from_id) != "semantic_model":
                    onward[step.from_id].append((step, asset_id))
        clears = {(each.node_id, each.tag) for each in self.statements if each.kind == "clears"}
        for origin in dict.fromkeys(each for each in self.statements if each.kind == "tag"):
            names = {origin.tag, "*", *(origin.tag[:at] for at, letter in enumerate(origin.tag) if letter == ":")}
            yield from self._walk(origin, onward, {node_id for node_id, name in clears if name in names})

    def _walk(self, origin: Statement, onward: dict[str, list[tuple[Step, str]]], shut: set[str]) -> Iterator[Arrival]:
        reached: dict[str, tuple[str, bool]] = {}
        pending = [(origin.node_id, origin.asset_id, False)]
        pending += [(column, origin.asset_id, True) for column in self.columns.get(origin.node_id, ())]
        doubted: set[str] = set()
        while pending:
            node_id, asset_id, is_guess = pending.pop()
            is_shut = node_id != origin.node_id and (node_id in shut or asset_id in shut)
            if is_shut or (node_id in reached and reached[node_id][1] <= is_guess):
                continue
            reached[node_id] = asset_id, is_guess
            for step, reader in onward.get(node_id, ()):
                pending += [] if step.is_doubt else [(step.to_id, reader, is_guess or step.is_guess)]
            for step, reader in () if asset_id in doubted else onward.get(asset_id, ()):
                parts = (reader, *self.columns.get(reader, ())) if step.spreads else (reader,)
                pending += [(part, reader, True) for part in parts if step.is_doubt]
            doubted.add(asset_id)
        return (Arrival(asset, node, origin.tag, origin.node_id, guess) for node, (asset, guess) in reached.items())


def step_of(from_id: str, to_id: str, edge_type: str, is_guess: bool, types: dict[str, str]) -> Step | None:
    """A metric is one value, so whatever reads it has that value. A saved query shows what it groups by.

    The step from a semantic model counts only while that has a tag of its own.
    """
    if edge_type == "depends_on" and types.get(from_id) == "semantic_model":
        return Step(from_id, to_id, True)
    if edge_type in ("value", "result") or (edge_type == "depends_on" and types.get(from_id) == "metric"):
        return Step(from_id, to_id, is_guess)
    return Step(from_id, to_id, True) if edge_type == "rows" and types.get(to_id) == "saved_query" else None
