"""Read the stored graph, the merge base and the branch, and compare the last two."""

from collections.abc import Callable
from pathlib import Path

from lineage_graph.diff.binding.check import check_types
from lineage_graph.diff.column_order import compare_column_order
from lineage_graph.diff.comparison import Comparison
from lineage_graph.diff.data_tests import compare_tests
from lineage_graph.diff.differences import Differences
from lineage_graph.diff.faults import find_faults
from lineage_graph.diff.inspections import check_inspections
from lineage_graph.diff.new_edges import follow_new_edges
from lineage_graph.diff.proposal import Proposal
from lineage_graph.diff.queries import compare_queries
from lineage_graph.diff.reanalyse import advance, production_ids
from lineage_graph.diff.resources import compare_resources
from lineage_graph.diff.settings.compare import compare_settings
from lineage_graph.diff.stale_manifest import require_current
from lineage_graph.diff.standing_tables import check_standing_tables
from lineage_graph.diff.state import Side
from lineage_graph.diff.tags.new_tags import Compiled, add_new_tags
from lineage_graph.diff.tags.stored import StoredTags
from lineage_graph.diff.unread_code import compare_unread
from lineage_graph.errors import LineageError, argument
from lineage_graph.feeds.dbt.project import Project, read_project
from lineage_graph.feeds.dbt.settings import ProjectSettings, Settings
from lineage_graph.feeds.dbt.uncompiled import why_uncompiled
from lineage_graph.sql.workers import Workers
from lineage_graph.store.engines import Engine


def find_proposal(
    folder: Path,
    base_folder: Path | None,
    namespace: str | None,
    stored_side: Callable[[str], Side],
    workers: Workers,
    store: Engine | None = None,
    bind: bool = True,
    stored_settings: Callable[[str], dict[str, Settings]] = lambda _: {},
    project_dir: Path | None = None,
    masks_literals: bool = False,
    stored_tags: StoredTags | None = None,
) -> Proposal:
    """`stored_side` gives what production has of the project of that name. `store` is the graph's, if any."""
    workers.start(1)
    branch, base = read_compiled(folder, namespace), read_compiled(base_folder, namespace) if base_folder else None
    if base and base.name != branch.name:
        raise LineageError(f"{folder} is of the project {branch.name}, but {base_folder} is of {base.name}.")
    require_current(branch, base, project_dir)
    before, settings = stored_side(branch.name), stored_settings(branch.name)
    production, compiled_base = before, None
    if base:
        to_base = Differences(settings, ProjectSettings(base.moved(production_ids(base, before)), settings))
        (before, _), settings = advance(before, to_base, workers), to_base.after
        compiled_base = Compiled(to_base.settings, before)
    elif not any(state.fingerprint for state in before.values()):
        raise LineageError(
            f"The graph has no compiled SQL of {branch.name} to compare with. "
            f"Load production's artifacts, or give {argument('base')}."
        )
    differences = Differences(
        settings, ProjectSettings(branch.moved(production_ids(branch, before)), settings, is_current=True)
    )
    after, units = advance(before, differences, workers)
    comparison = Comparison(before, after, units, differences)
    comparison.masks_literals = masks_literals
    compare_resources(comparison)
    find_faults(comparison)
    compare_unread(comparison)
    compare_queries(comparison)
    compare_column_order(comparison)
    compare_settings(comparison)
    check_types(comparison, store, bind)
    check_inspections(comparison)
    compare_tests(comparison)
    check_standing_tables(comparison)
    follow_new_edges(comparison)
    proposal = comparison.finished()
    proposal = _with_namespace(proposal, namespace, tuple(before | after)) if namespace else proposal
    if stored_tags:
        add_new_tags(proposal, stored_tags, production, compiled_base, Compiled(differences.settings, after))
    return proposal


def read_compiled(folder: Path, namespace: str | None) -> Project:
    project = read_project(folder, namespace, with_results=False)
    models = [each for each in project.resources.values() if each.is_own_model and not each.is_python]
    if models and not any(each.compiled_sql for each in models):
        cause = why_uncompiled(project.artifacts, is_partly_compiled=False)
        raise LineageError(f"The manifest in {folder} has no compiled SQL. {cause} Run `dbt compile` last.")
    return project


def _with_namespace(proposal: Proposal, namespace: str, unique_ids: tuple[str, ...]) -> Proposal:
    """Only relations, and their columns, have one."""
    kinds = tuple({".".join(each.split(".")[:2]) + "." for each in unique_ids})
    return proposal.with_ids(lambda node_id: node_id if node_id.startswith(kinds) else f"{namespace}/{node_id}")
