"""Where a trail is a guess, or stops short of a source."""

from collections.abc import Iterable, Iterator

from lineage_graph.answers.answer import Content
from lineage_graph.answers.explain.facts import RELATIONS, Asset, Facts, Node
from lineage_graph.answers.explain.subject import Subject
from lineage_graph.answers.reading import blind_spot

_ORIGINS = ("source", "seed", "external", "table", "dataset")
_STORED_EARLIER = "it was loaded by an earlier release, which kept only each column's last step; load it again"
_NO_SQL = "no SQL of it was read, so only its inputs are known"


def is_origin(asset: Asset) -> bool:
    """Whether data enters the graph here."""
    return asset.node_type in _ORIGINS and not asset.parents and not asset.status


def doubt_of(asset: Asset, facts: Facts) -> tuple[str, str] | None:
    """The gap and the reason, where its steps may not be all that it does."""
    if is_origin(asset):
        return None
    if asset.gap == "unknown_columns" and asset.node_type in RELATIONS:
        return asset.gap, "no feed says from which columns it is filled"
    if asset.gap == "unknown_columns" and set(asset.opaque_parents) <= set(asset.shown_metrics):
        return None
    if asset.gap and asset.gap != "ref_outside_sql" and asset.reason:
        return asset.gap, asset.reason
    if asset.status not in (None, "parsed"):
        return str(asset.status), asset.reason or "its code has changed since its SQL was loaded"
    if facts.steps(asset) or asset.node_type in ("exposure", "test", "analysis"):
        return None
    if asset.status and asset.node_type in ("field", "chart", "bi_dataset", "dashboard"):  # it computes nothing
        return None
    if asset.status and asset.node_type in ("model", "snapshot", "view", "metric", "semantic_model", "saved_query"):
        return "no_steps", _STORED_EARLIER
    return "no_steps", _NO_SQL


def blind_spots(
    subject: Subject, assets: Iterable[Asset], guessing: Iterable[Asset], facts: Facts
) -> Iterator[Content]:
    """`guessing` are the assets with an inferred edge on the trail."""
    if subject.unknown_column:
        reason = "the graph does not know its columns, so this answer is for the whole table; "
        reason += "load the artifacts of `dbt docs generate` for columns"
        yield blind_spot("unknown_column", reason, subject.node.node_id, subject.node.name)
    guessing = set(guessing)
    for asset in dict.fromkeys(assets):
        if doubt := doubt_of(asset, facts):
            yield blind_spot(*doubt, asset.node_id, asset.name)
        elif asset in guessing:
            yield blind_spot("guessed_input", "an input on the trail is a guess", asset.node_id, asset.name)
        missing = [each for each in facts.steps(asset).values() if each.step_type in ("unknown", "cut")]
        for reason in dict.fromkeys(str(each.expression) for each in missing):
            yield blind_spot("missing_steps", reason, asset.node_id, asset.name)


def cycle_spots(cycle: list[Node]) -> Iterator[Content]:
    for first in cycle[:1]:
        others = ", ".join(each.name for each in cycle[1:])
        yield blind_spot(
            "cycle", f"it is computed from its own earlier values, by way of {others}", first.node_id, first.name
        )
