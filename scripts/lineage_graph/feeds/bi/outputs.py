"""What is known of one dataset, field, chart or dashboard, once all that it builds on is."""

from dataclasses import dataclass, field

from lineage_graph.feeds.bi.uses import Flows, Uses
from lineage_graph.records import Step


@dataclass(slots=True)
class Output:
    flows: Flows
    expression: str | None = None
    logic_hash: str | None = None
    is_certain: bool = True  # that it exists


@dataclass(slots=True)
class Resolved:
    uses: Uses = field(default_factory=Uses)
    outputs: dict[str, Output] = field(default_factory=dict)  # by the last part of each one's id
    result: Flows = field(default_factory=dict)  # of a field or a dashboard, which have no columns
    is_open: bool = False  # it may have more outputs
    behind: tuple[str, ...] = ()  # see Relation
    steps: list[Step] = field(default_factory=list)
