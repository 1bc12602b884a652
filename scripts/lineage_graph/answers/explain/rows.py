"""What decides the rows of each asset on a trail, and further back for a table or a count of rows."""

from collections import defaultdict, deque
from collections.abc import Iterable

from lineage_graph.answers.answer import Content
from lineage_graph.answers.explain.doubts import doubt_of, is_origin
from lineage_graph.answers.explain.facts import RELATIONS, Asset, Facts, Input, Step, whole
from lineage_graph.answers.explain.steps import first_selects, present, row_steps, shown
from lineage_graph.answers.explain.subject import Subject
from lineage_graph.answers.explain.trail import Trail, source


class Rows:
    def __init__(self, subject: Subject, trail: Trail, facts: Facts, depth: int | None) -> None:
        self._facts, self._trail = facts, trail
        self._selects: dict[Asset, set[int]] = defaultdict(set)  # those that the trail's steps work on
        hops: dict[Asset, int] = {}
        for node, distance in trail.hops.items():
            hops.setdefault(node.asset, distance)
            for step in trail.steps[node]:
                self._selects[node.asset].update(step.inputs.rows)
        followed = self._followed(self._starts(subject))
        hops |= {asset: min(distance, hops.get(asset, distance)) for asset, distance in followed.items()}

        self.assets = [each for each in sorted(hops, key=hops.__getitem__) if depth is None or hops[each] <= depth]
        ends = [each for each in followed if self._is_end(each)]
        self.sources = [source(each.name, each, facts) for each in ends]
        self.beyond = [each.name for each in followed if depth and hops[each] == depth + 1 and each not in ends]
        made = [each for each in self.assets if not is_origin(each)]
        self._deciding = facts.row_inputs([each for each in made if not self._own_clauses(each)])
        self.entries = list(filter(None, (self._entry(each, hops[each], each in followed) for each in made)))

    def _starts(self, subject: Subject) -> dict[Asset, int]:
        """The tables whose rows are counted. With no value to explain, the question is about the rows."""
        trail, starts = self._trail, dict[Asset, int]()
        if not (subject.node.is_column or subject.inputs or trail.steps[subject.node]):
            return {subject.node.asset: 0}
        if subject.steps is None and not subject.node.is_column and subject.node.asset.gap == "unknown_columns":
            starts = {each: 1 for each in subject.node.asset.opaque_parents if each.node_type in RELATIONS}
        for node, distance in trail.hops.items():
            for step in [each for each in trail.steps[node] if each.inputs.counts]:
                for table in _named_in([step, *row_steps(self._facts.steps(node.asset), step.inputs.rows)]):
                    starts.setdefault(table, distance + 1)
        return starts

    def _followed(self, starts: dict[Asset, int]) -> dict[Asset, int]:
        """These, and every table that gives them rows, with its distance."""
        self._facts.load_steps(map(whole, _with_ancestors(starts)))
        hops, pending = dict(starts), deque(starts)
        while pending:
            asset = pending.popleft()
            fresh = [each for each in self._tables(asset) if each not in hops]
            self._facts.load_steps(map(whole, fresh))
            hops |= dict.fromkeys(fresh, hops[asset] + 1)
            pending += fresh
        return hops

    def _is_end(self, asset: Asset) -> bool:
        """A model that makes its rows from no table is none."""
        return asset.node_type in RELATIONS and not self._tables(asset) and not self._facts.steps(asset)

    def _own_clauses(self, asset: Asset) -> list[Step]:
        steps = self._facts.steps(asset)
        return self._facts.kept("clauses", asset, lambda: row_steps(steps, first_selects(asset, steps)))

    def _clauses(self, asset: Asset) -> list[Step]:
        """With the subqueries that only a column reads."""
        own, steps = self._own_clauses(asset), self._facts.steps(asset)
        others = self._selects[asset] and self._selects[asset].difference([each.number for each in own])
        return row_steps(steps, [*first_selects(asset, steps), *sorted(others)]) if others else own

    def _tables(self, asset: Asset) -> list[Asset]:
        return self._facts.kept("tables", asset, lambda: _tables_of(asset, self._own_clauses(asset)))

    def _entry(self, asset: Asset, hops: int, is_followed: bool) -> Content | None:
        """None for an asset that passes every row on, unless the question is where rows come from."""
        clauses, entry = self._clauses(asset), {"name": asset.name, "hops": hops}
        doubt, tables = doubt_of(asset, self._facts), [each.name for each in self._tables(asset)]
        if len(clauses) == len(tables) == 1 and clauses[0].step_type == "from" and not doubt:
            return entry | {"same_as": tables[0]} if is_followed else None
        if clauses:
            steps = [shown(each, asset, self._facts) for each in clauses]
            return entry | present(file=asset.file, steps=steps, note=doubt and doubt[1])
        steps = _by_edges(self._deciding.get(asset.key, []))
        if not (steps or is_followed):
            return None
        return entry | present(file=asset.file, steps=steps, tables=is_followed and tables, note=doubt and doubt[1])


def _tables_of(asset: Asset, clauses: list[Step]) -> list[Asset]:
    """Where its steps are not all known, any parent may give it rows."""
    is_whole = clauses and not any(each.step_type in ("unknown", "cut") for each in clauses)
    return list(dict.fromkeys([*_named_in(clauses), *(() if is_whole else asset.parents)]))


def _named_in(steps: Iterable[Step]) -> list[Asset]:
    return [table for step in steps for table in step.tables]


def _by_edges(deciding: list[Input]) -> list[Content]:
    """Without steps, the edges still tell which columns decide the rows."""
    by_use = defaultdict(list)
    for each in deciding:
        by_use[each.detail + " (a guess)" * each.is_guess].append(each.node.name)
    return [{"type": "columns", "expression": f"{use}, by {', '.join(names)}"} for use, names in by_use.items()]


def _with_ancestors(assets: Iterable[Asset]) -> list[Asset]:
    found = list(assets)
    seen = set(found)
    for asset in found:  # it grows
        found += (fresh := [each for each in asset.parents if each not in seen])
        seen.update(fresh)
    return found
