"""What a formula, a query or a whole chart needs of other nodes. Larger ones are unions of smaller ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lineage_graph.feeds.bi.relations import Ref, Relation

Rows = tuple[Relation, ...]  # what a dataset or a name stands for: one relation, or any one of several
KINDS = ("copied", "merged", "same name", "transformed", "aggregated")  # of a value edge; a later one prevails


class Need(NamedTuple):
    is_certain: bool
    detail: str = "name"
    drop_group: str | None = None

    @property
    def strength(self) -> tuple[bool, bool]:
        return self.is_certain, self.drop_group is None


class Flow(NamedTuple):
    """How a value comes from a column."""

    kind: str
    is_certain: bool
    is_star: bool = False


Flows = dict[Ref, Flow]


def add_flows(into: Flows, flows: Flows, kind: str = "copied", is_certain: bool = True) -> Flows:
    for ref, flow in flows.items():
        known = into.get(ref, flow._replace(is_certain=False))
        into[ref] = Flow(
            max(known.kind, flow.kind, kind, key=KINDS.index),
            known.is_certain or (flow.is_certain and is_certain),
            known.is_star and flow.is_star,
        )
    return into


def one_of_flows(branches: Sequence[Flows]) -> Flows:
    merged: Flows = {}
    for branch in branches:
        add_flows(merged, branch)
    return {
        ref: flow._replace(is_certain=all(ref in each and each[ref].is_certain for each in branches))
        for ref, flow in merged.items()
    }


@dataclass(slots=True)
class Uses:
    """Each bool says whether that is certain."""

    assets: dict[str, bool] = field(default_factory=dict)
    required: dict[Ref, Need] = field(default_factory=dict)
    rows: dict[tuple[Ref, str], bool] = field(default_factory=dict)  # with the effect, such as filter
    missing: set[Ref] = field(default_factory=set)  # it names them, but they do not exist
    opaque: set[str] = field(default_factory=set)  # assets of which it may use any column
    gaps: set[str] = field(default_factory=set)  # why
    doubts_all: bool = False  # and so of every asset that its holder turns out to have
    blind_spots: set[str] = field(default_factory=set)  # why it may read tables that are not known at all

    def add(self, other: "Uses", is_certain: bool = True) -> None:
        for asset_id, is_sure in other.assets.items():
            self.read(asset_id, is_sure and is_certain)
        for ref, need in other.required.items():
            if is_certain or ref not in other.missing:
                self.require(ref, need if is_certain else Need(False))
        for key, is_sure in other.rows.items():
            if is_certain or key[0] not in other.missing:
                self.rows[key] = self.rows.get(key, False) or (is_sure and is_certain)
        self.missing |= other.missing if is_certain else set()
        self.opaque |= other.opaque
        self.gaps |= other.gaps
        self.doubts_all |= other.doubts_all
        self.blind_spots |= other.blind_spots

    def add_one_of(self, branches: Sequence["Uses"]) -> None:
        """What only some of them need is a guess."""
        for branch in branches:
            self.add(branch, is_certain=len(branches) == 1)
        for first in branches[:1] if branches[1:] else ():
            for asset_id in first.assets:
                self.read(asset_id, all(each.assets.get(asset_id) for each in branches))
            for ref, need in first.required.items():
                if all(each.required.get(ref, Need(False)).strength == need.strength for each in branches):
                    self.require(ref, need)
            self.rows |= {key: True for key in first.rows if all(each.rows.get(key) for each in branches)}
            self.missing |= first.missing.intersection(*(each.missing for each in branches))

    def read(self, asset_id: str, is_certain: bool = True) -> None:
        self.assets[asset_id] = self.assets.get(asset_id, False) or is_certain

    def read_rows(self, rows: Rows) -> None:
        for relation in rows:
            self.read(relation.asset_id, len(rows) == 1)

    def require(self, ref: Ref, need: Need) -> None:
        known = self.required.setdefault(ref, need)
        if need.strength > known.strength:
            self.required[ref] = need

    def decide_rows(self, flows: Flows, effect: str, is_certain: bool = True) -> None:
        for ref, flow in flows.items():
            self.rows[ref, effect] = self.rows.get((ref, effect), False) or (flow.is_certain and is_certain)

    def doubt(self, reason: str, relations: Iterable[Relation] | None = None) -> None:
        """Without relations, of all that its holder has."""
        self.gaps.add(reason)
        self.doubts_all |= relations is None
        for relation in relations or ():
            for asset_id in (relation.asset_id, *relation.behind):
                self.read(asset_id, False)
                self.opaque.add(asset_id)

    def columns(self, rows: Rows, name: str, is_exact: bool, is_needed: bool = True) -> dict[Ref, bool]:
        """The columns that a name may mean, each with whether it surely does. Notes one that does not exist."""
        found: dict[Ref, bool] = {}
        if not name:
            self.doubt("it reads a column that has no name", rows)
            return found
        for relation in rows:
            if listed := relation.find(name, is_exact):
                found[Ref(relation.asset_id, listed[0])] = listed[1] and len(rows) == 1
            elif relation.is_open or (relation.is_table and not relation.is_vouched_for):
                found[Ref(relation.asset_id, relation.naming.part(name, is_exact))] = len(rows) == 1
        for relation in () if found or not is_needed else rows:
            ref = Ref(relation.asset_id, relation.naming.part(name, is_exact))
            if relation.is_table:
                found[ref] = len(rows) == 1
                self.missing.add(ref)
            else:  # the tool may have a name of its own for one of them
                self.doubt(f"it names the column {name}, which the dataset that it builds on lacks", [relation])
        return found
