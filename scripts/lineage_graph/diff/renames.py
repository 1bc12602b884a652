"""Renames under which a column keeps its values, so that a reader which follows the new name loses nothing."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from lineage_graph.diff.comparison import Comparison
from lineage_graph.diff.moved_ctes import MovedCtes
from lineage_graph.diff.proposal import ColumnChange
from lineage_graph.diff.state import State


def mark_plain_renames(comparison: Comparison, is_compared: Callable[[State, State], bool]) -> None:
    """`is_compared` tells whether a model's SQL was read on both sides: hashes can take two columns for the same."""
    changes = comparison.proposal.changes
    renames = {
        place: each for place, each in enumerate(changes) if isinstance(each, ColumnChange) and each.change == "rename"
    }
    if not renames:
        return
    models, copies = MovedCtes(comparison), defaultdict[str, list[tuple[State, str]]](list)
    for state in comparison.head.values():
        for edge in state.analysis.edges if state.analysis else ():
            if edge.is_star:
                copies[edge.from_node_id].append((state, edge.to_node_id))
    renamers = {old.node_id: (old, new) for old, new in comparison.pairs() if new.analysis}

    def is_rebuilt(new: State) -> bool:
        """An incremental model or a snapshot has no values under the new name in the rows that it holds already."""
        old = comparison.old[new.unique_id]
        return models.is_plain(new) and (not old or models.is_plain(old))

    for place, rename in renames.items():
        before, model = renamers[rename.asset_id]
        holders = [(model, f"{model.node_id}.{rename.new_value}")]
        seen = {holders[0][1]}
        for _, column in holders:  # it grows
            holders += [(state, copy) for state, copy in copies[column] if copy not in seen]
            seen.update(copy for _, copy in copies[column])
        if is_compared(before, model) and all(is_rebuilt(state) for state, _ in holders):
            changes[place] = replace(rename, keeps_values=True)
