"""What a stored step reads. Its `inputs` hold this as JSON, without the keys that are empty."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import orjson

from lineage_graph.records import Step


class StepInputs(NamedTuple):
    steps: Sequence[int] = ()  # other steps of the same column or asset
    nodes: Sequence[str] = ()  # the ids of input columns and tables
    rows: Sequence[int] = ()  # the asset's SELECTs whose rows it reads, each by the number of its first step
    select: int | None = None  # for a later clause of a SELECT, the first one
    counts: bool = False  # its value depends on how many rows there are, as count(*) does

    def to_json(self) -> str | None:
        given = {name: value for name, value in zip(self._fields, self, strict=True) if value}
        return orjson.dumps(given).decode() if given else None

    @staticmethod
    def from_json(text: str | None) -> "StepInputs":
        return StepInputs(**orjson.loads(text)) if text else StepInputs()


def with_inputs(steps: Iterable[Step], change: Callable[[Step, StepInputs], StepInputs]) -> list[Step]:
    return [each._replace(inputs=change(each, StepInputs.from_json(each.inputs)).to_json()) for each in steps]
