"""Which models to read as CTEs, so that both sides of a query read the same tables."""

from collections.abc import Callable

from lineage_graph.diff.comparison import Comparison
from lineage_graph.diff.state import State
from lineage_graph.sql.fingerprint import is_only_a_query

_PLAIN = ("ephemeral", "view", "table")
_MOST_LEVELS = 3  # of models that both sides have, since each is parsed


class MovedCtes:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.old = {state.node_id: state for state in sorted(comparison.base.values(), key=_is_built)}
        self.new = {state.node_id: state for state in sorted(comparison.head.values(), key=_is_built)}
        # A model that becomes ephemeral, or stops being so, has another id.
        self._old_ids = {new.node_id: old.node_id for old, new in comparison.pairs() if new.kind == "model"}
        self._kept = {old.node_id for old, _ in comparison.pairs()}

    def old_id(self, node_id: str) -> str:
        return self._old_ids.get(node_id, node_id)

    def between(self, old: State, new: State) -> tuple[list[State], list[State]]:
        """Models that only one side has, and those that stand between one side and the tables that the other reads."""
        ours = _Inlining(old, self.old, lambda node_id: node_id, self.is_plain)
        theirs = _Inlining(new, self.new, self.old_id, self.is_plain)
        ours.take(lambda state: state.node_id not in self._kept)
        theirs.take(lambda state: not self._comparison.old[state.unique_id])
        ours.reach(theirs.tables())
        theirs.reach(ours.tables())
        return list(ours.inlined.values()), list(theirs.inlined.values())

    def is_plain(self, state: State) -> bool:
        """Whether it holds just what its query gives."""
        differences, is_new = self._comparison.differences, self._comparison.head.get(state.unique_id) is state
        setting = (differences.after if is_new else differences.before).get(state.unique_id, {}).get("materialized")
        is_plain = state.kind == "model" and setting is not None and setting.shown_value in _PLAIN
        return is_plain and bool(state.fingerprint and is_only_a_query(state.fingerprint) and state.query())


class _Inlining:
    def __init__(
        self, reader: State, side: dict[str, State], old_id: Callable[[str], str], is_plain: Callable[[State], bool]
    ) -> None:
        self._reader, self._side, self._old_id, self._is_plain = reader, side, old_id, is_plain
        self.inlined: dict[str, State] = {}

    def tables(self) -> set[str]:
        return set(map(self._old_id, self._inputs()))

    def take(self, is_wanted: Callable[[State], bool]) -> None:
        while fresh := [each for each in self._models(self._inputs()) if is_wanted(each) and self._is_plain(each)]:
            self.inlined |= {each.node_id: each for each in fresh}

    def reach(self, tables: set[str]) -> None:
        def leads_there(state: State, levels: int = _MOST_LEVELS) -> bool:
            others = {parent for parent in state.parents if self._old_id(parent) not in tables}
            models = self._models(others) if levels > 1 else []
            is_whole = len(models) == len(others) and bool(state.parents)
            return is_whole and all(leads_there(each, levels - 1) and self._is_plain(each) for each in models)

        self.take(lambda state: self._old_id(state.node_id) not in tables and leads_there(state))

    def _inputs(self) -> set[str]:
        readers = (self._reader, *self.inlined.values())
        return set().union(*(each.parents for each in readers)) - {each.node_id for each in readers}

    def _models(self, node_ids: set[str]) -> list[State]:
        return [self._side[node_id] for node_id in sorted(node_ids) if node_id in self._side]


def _is_built(state: State) -> bool:
    """A source may name a table that a model builds."""
    return state.kind != "source"
