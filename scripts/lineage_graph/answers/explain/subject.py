"""What a name asks to have explained."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lineage_graph.answers.explain.facts import RELATIONS, Asset, Facts, Input, Node, Steps, whole
from lineage_graph.answers.reading import Reading
from lineage_graph.errors import UnknownNameError
from lineage_graph.names import id_parts, split_name, unquote


@dataclass
class Subject:
    name: str
    node: Node
    inputs: list[Input] = field(default_factory=list)
    above: Mapping[int, list[Input]] = field(default_factory=dict)  # the inputs of the nodes behind those, by key
    steps: Steps | None = None  # for one field of an asset, only that field's
    unknown_column: str | None = None

    @property
    def is_table(self) -> bool:
        return not self.node.is_column and self.node.asset.node_type in RELATIONS


def subject_of(name: str, reading: Reading, facts: Facts) -> Subject:
    try:
        found = reading.find(name)
    except UnknownNameError:
        if holder := _semantic_element(name, facts) or _holder_of_field(name, reading, facts):
            return _field(*holder, reading, facts)
        raise
    if found.get("unknown_column") and (holder := _semantic_element(name, facts)):
        return _field(*holder, reading, facts)
    node = facts.node(found)
    subject = Subject(node.name, node, unknown_column=found.get("unknown_column"))
    if subject.unknown_column:
        subject.name += f".{subject.unknown_column}"
    if not subject.is_table:
        own = [] if node.is_column else [*facts.columns_of([node.asset]), *map(whole, node.asset.shown_metrics)]
        subject.above = facts.inputs_above([node.key, *(each.key for each in own)])
        subject.inputs = [*(Input(each, "listed", False) for each in own), *subject.above.get(node.key, ())]
    return subject


def _semantic_element(name: str, facts: Facts) -> tuple[Asset, str] | None:
    """A semantic model usually has its model's name, so that name alone does not find it."""
    holder, _, element = name.strip().lower().rpartition(".")
    models = (each for each in facts.by_key.values() if each.node_type == "semantic_model")
    named = [whole(each) for each in models if each.node_id.lower().rpartition(".")[2] == holder]
    facts.load_steps(named)
    found = [each for each in named if any((step.name or "").lower() == element for step in facts.steps(each).values())]
    return (found[0].asset, element) if len(found) == 1 else None


def _holder_of_field(name: str, reading: Reading, facts: Facts) -> tuple[Asset, str] | None:
    """The dashboard and the field of `dashboard.field`, where the field is no node."""
    parts = [text for text, _ in split_name(name.strip()) or ()] or name.strip().split(".")
    if len(parts) < 2:
        return None
    try:
        found = reading.find(".".join(parts[:-1]))
    except UnknownNameError:
        return None
    node = facts.node(found)
    return None if node.is_column or node.asset.node_type in RELATIONS else (node.asset, parts[-1])


def _field(asset: Asset, name: str, reading: Reading, facts: Facts) -> Subject:
    """A named step, else a column or a metric that it lists, else a guess among the columns of what it reads."""
    node, wanted = whole(asset), name.lower()
    facts.load_steps([node])
    metrics = [Input(whole(each), "listed", False) for each in asset.shown_metrics]
    steps, above = facts.steps(node), facts.inputs_above([node.key, *(each.node.key for each in metrics)])
    listed = [*above.get(node.key, ()), *metrics]
    subject = Subject(f"{asset.name}.{name}", node, [], above, {})
    if first := next((each for each in steps.values() if (each.name or "").lower() == wanted), None):
        subject.steps = _from_step(first.number, steps)
        read = {node_id for each in subject.steps.values() for node_id in each.inputs.nodes}
        subject.inputs = [each for each in listed if each.node.node_id in read]
        return subject
    subject.inputs = [each for each in listed if _last_part(each.node).lower() == wanted]
    if subject.inputs:
        return subject
    possible = facts.columns_of(asset.parents) if asset.gap else []
    if guessed := [each for each in possible if _last_part(each).lower() == wanted]:
        subject.above = facts.inputs_above([each.key for each in guessed])
        subject.inputs = [Input(each, "listed", True) for each in guessed]
        return subject
    names = [*(each.name for each in steps.values()), *map(_last_part, (*(each.node for each in listed), *possible))]
    raise _no_such_field(asset, name, filter(None, names), reading)


def _from_step(first: int, steps: Steps) -> Steps:
    numbers = [first]
    for number in numbers:  # it grows
        numbers += (each for each in steps[number].inputs.steps if each not in numbers and each in steps)
    return {number: steps[number] for number in numbers}


def _last_part(column: Node) -> str:
    if not column.is_column:
        return column.node_id.rpartition(".")[2]
    return unquote((id_parts(column.column_name) or [column.column_name])[-1])


def _no_such_field(asset: Asset, name: str, known: Iterable[str], reading: Reading) -> UnknownNameError:
    nearest = reading.macros.nearest(f"{asset.name}.{name}", sorted({f"{asset.name}.{each}" for each in known}))
    advice = nearest or " The graph knows none of the columns that it reads."
    return UnknownNameError(str(reading.macros.plain(f"{asset.name} has no known field {name}.{advice}")))
