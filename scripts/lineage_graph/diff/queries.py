"""Compare the SQL of each resource that both sides have: its columns, their logic, and its rows."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from lineage_graph.diff.changes import branch_changes, doubt, logic_changes, rows_changes, shape_changes
from lineage_graph.diff.comparison import Comparison
from lineage_graph.diff.faults import uses_of_lost_columns
from lineage_graph.diff.proposal import Change, Verdict
from lineage_graph.diff.renames import mark_plain_renames
from lineage_graph.diff.state import BUILT, State
from lineage_graph.feeds.dbt.settings import CODE
from lineage_graph.sql.fingerprint import Fingerprint

if TYPE_CHECKING:
    from lineage_graph.diff.meanings import Meanings
    from lineage_graph.sql.meaning.difference import Difference

_NATURAL = re.compile(r"\bnatural\s", re.IGNORECASE)
_NUMBERED = re.compile(r"_\d+$")  # as DuckDB calls a second `id` `id_1`


def compare_queries(comparison: Comparison) -> None:
    @cache
    def meanings() -> "Meanings":
        from lineage_graph.diff.meanings import Meanings  # it imports sqlglot, which an unedited branch does without

        return Meanings(comparison)

    for old, new in comparison.pairs():
        if new.analysis and not comparison.is_unread(old, new):
            _compare(comparison, old, new, meanings)
    mark_plain_renames(comparison, lambda old, new: meanings().difference(old, new) is not None)


def _compare(comparison: Comparison, old: State, new: State, meanings: "Callable[[], Meanings]") -> None:
    before, after, unit = old.fingerprint, new.fingerprint, comparison.units[new.unique_id]
    assert before and after
    proposal, is_edited = comparison.proposal, _is_edited(comparison, old, new, before, after)
    proposal.reread.append(old.node_id)
    # Where a hook or the like still names a lost column, what the graph knows of that use holds.
    other_uses = list(uses_of_lost_columns(new, unit, comparison.lost)) if is_edited else []
    proposal.edited += [old.node_id] if is_edited and not other_uses else []
    proposal.recontracted += [old.node_id] if before.contract != after.contract else []
    for finding in other_uses:
        comparison.find(new, *finding)
    if before.branch_code != after.branch_code and None in (before.branch_sql, after.branch_sql):
        comparison.find(new, "may_break", "an is_incremental() branch was edited, but not compiled")
        comparison.add(doubt(old, None, "an is_incremental() branch"))
    if new.kind in BUILT and (is_edited or not comparison.breaks(new)):
        _compare_logic(comparison, old, new, is_edited, meanings)


def _is_edited(comparison: Comparison, old: State, new: State, before: Fingerprint, after: Fingerprint) -> bool:
    """Its own SQL, as against what follows from its inputs. A var or a macro may have edited it."""
    if old.code_hash != new.code_hash:
        return True
    has_same_columns = all(before.columns.get(name, logic) == logic for name, logic in after.columns.items())
    return before.text != after.text and not (
        has_same_columns and new.has_code_of(old) and comparison.has_new_inputs(new)
    )


def _compare_columns(
    comparison: Comparison, old: State, new: State, is_edited: bool, difference: "Difference | None"
) -> None:
    if is_edited or not comparison.has_new_inputs(new):
        _add(comparison, new, list(shape_changes(old, new, difference)))
    shifts: dict[Verdict, dict[str, set[str]]] = {"loses_column": comparison.lost, "gains_column": comparison.gained}
    for verdict, theirs in shifts.items():
        own = theirs[old.node_id]
        carried = sorted(own & set().union(*(theirs[parent] for parent in new.parents)) if is_edited else own)
        carried = carried if "*" in (comparison.units[new.unique_id].sql or "") or not is_edited else []
        if carried and comparison.has_new_inputs(new):
            comparison.find(new, verdict, f"`*` gives it {carried[0]}")


def _compare_logic(
    comparison: Comparison, old: State, new: State, is_edited: bool, meanings: "Callable[[], Meanings]"
) -> None:
    before, after = old.fingerprint, new.fingerprint
    assert before and after
    difference = meanings().difference(old, new) if _may_differ(comparison, old, new, before, after) else None
    _compare_columns(comparison, old, new, is_edited, difference)
    changes = list(logic_changes(old, new, before, after, difference, lambda sql: meanings().shown(new, sql)))
    has_moved, rows = bool(changes), list(rows_changes(old, before, after, difference))
    if before.is_incremental_form != after.is_incremental_form and new.has_code_of(old):
        reason = "its rows cannot be compared, so a change through a var is not seen"
        comparison.blind_spot(new, "incremental_form", reason)
    elif rows:
        changes += rows
    elif None not in (before.branch_sql, after.branch_sql) and before.branch_sql != after.branch_sql:
        changes += branch_changes(old, difference, meanings().difference(old, new, is_incremental=True))
    _add(comparison, new, changes)
    if has_moved and not is_edited and not comparison.has_new_inputs(new):
        comparison.find(new, "may_break", "it takes its input's columns by position, and their order changes")
    elif difference and not (changes or is_edited) and _ignores_renames(comparison, old, new):
        comparison.proposal.edited.append(old.node_id)


def _add(comparison: Comparison, new: State, changes: list[Change]) -> None:
    """With the file of the macro or the var behind them, where its own file is unedited and only one other can be."""
    differences, resource = comparison.differences, comparison.project.resources[new.unique_id]
    causes = differences.causes(resource.raw_code) if changes and differences.has_same(new.unique_id, CODE) else []
    files = {cause.file for cause in causes}
    file = files.pop() if len(files) == 1 else None
    comparison.add(*(replace(each, edited_file=file) for each in changes))


def _may_differ(comparison: Comparison, old: State, new: State, before: Fingerprint, after: Fingerprint) -> bool:
    """Whether to compare the SQL itself. The stored hashes know an input's column only by its name."""
    if (before.text, before.rows) != (after.text, after.rows):
        return True
    if any(before.columns.get(name, logic) != logic for name, logic in after.columns.items()):
        return True
    return comparison.has_new_inputs(new) and (_may_rebind(comparison, old, new) or _places_new_name(comparison, new))


def _may_rebind(comparison: Comparison, old: State, new: State) -> bool:
    """Whether a name may now mean another input's column. The graph knows that of a lost name that is written."""
    lost, gained = (set().union(*(own[p] for p in new.parents)) for own in (comparison.lost, comparison.gained))
    inputs = [table for _, table in comparison.units[new.unique_id].inputs] if gained else []
    taken = ({each.name for each in schema.columns} - comparison.gained[node_id] for node_id, schema in inputs)
    own = comparison.lost[old.node_id] | comparison.gained[old.node_id]
    is_natural = _NATURAL.search(comparison.units[new.unique_id].sql or "")
    return bool(is_natural or gained & lost.union(*taken)) or any(map(_NUMBERED.search, own))


def _places_new_name(comparison: Comparison, new: State) -> bool:
    """Whether it takes by position a column that may only have been renamed."""
    renamed = (table for table in new.parents if comparison.lost[table])
    names = {f"{table}.{name}" for table in renamed for name in comparison.gained[table]}
    edges = new.analysis.edges if new.analysis and names else ()
    return any(edge.from_node_id in names and edge.detail in ("position", "rebinds") for edge in edges)


def _ignores_renames(comparison: Comparison, old: State, new: State) -> bool:
    """As a union by position does. The graph knows only that it needs some column in that place."""
    is_whole = new.summary and new.summary.status == "parsed" and new.columns == old.columns
    other_uses = uses_of_lost_columns(new, comparison.units[new.unique_id], comparison.lost)
    return bool(is_whole and comparison.has_new_inputs(new) and not any(other_uses))
