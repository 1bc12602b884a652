"""Compare a branch with its merge base, also where no graph can be reached, as on a fork's pull request."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lineage_graph.errors import BadRequestError, ConnectionFailedError, NoGraphError, argument, is_command
from lineage_graph.graph import AnyPath, Graph, checked_jobs, find_destination
from lineage_graph.names import checked_namespace
from lineage_graph.progress import say, silenced
from lineage_graph.report import Report
from lineage_graph.store.destination import CONNECTION_OPTIONS, throwaway_destination


def diff_branch(
    folder: AnyPath | None = None,
    base: AnyPath | None = None,
    *,
    use_graph: bool = True,
    quiet: bool = True,
    **options: Any,
) -> Report:
    """What `lineage diff` does. Where no graph is named or can be reached, it answers from a throwaway one of `base`.

    Args:
        folder, base: As for `Graph.diff`. Without `folder`, it is where dbt writes the project's artifacts.
        use_graph: False builds the throwaway graph without looking for another.
        quiet: False prints progress, as the command does.
        options: Those of `Graph.open` and of `Graph.diff`.
    """
    connection = {name: options.pop(name, None) for name in CONNECTION_OPTIONS}
    is_named = connection["duckdb"] or connection["schema"]
    if not use_graph and (is_named or not base):
        without = "--no-graph" if is_command.get() else "use_graph=False"
        base_, duckdb, schema = map(argument, ("base", "duckdb", "schema"))
        raise BadRequestError(f"{without} needs {base_}, and takes neither {duckdb} nor {schema}.")
    folder = folder or throwaway_destination(Path(), connection["project_dir"]).target_folder or "target"
    with ExitStack() as stack, silenced() if quiet else nullcontext():
        graph, why = None, "No graph was asked for"
        try:
            if use_graph:
                destination = find_destination(**connection, near=Path(folder))
                for notice in destination.notices:
                    say(notice)
                found = stack.enter_context(Graph(destination, quiet))
                if base and not is_named:
                    found.require_built()
                graph = found
        except (ConnectionFailedError, NoGraphError) as error:
            if is_named or not base:
                raise
            why = str(error).rstrip(".")
            say(f"No graph can be reached, so one is built from {base} for this answer. {error}")
        if graph is None:
            throwaway = _throwaway(Path(folder), Path(str(base)), connection["project_dir"], why, quiet, options)
            graph = stack.enter_context(throwaway)
        return graph.diff(folder, base=base, **options)


@contextmanager
def _throwaway(
    folder: Path, base: Path, project_dir: AnyPath | None, why: str, quiet: bool, options: dict[str, Any]
) -> Iterator[Graph]:
    from lineage_graph.diff.checkout import find_checkout  # here, since a stored graph needs none of it
    from lineage_graph.diff.find_proposal import read_compiled
    from lineage_graph.feeds.seeds.files import read_host_seeds
    from lineage_graph.loading.throwaway import build_throwaway
    from lineage_graph.sql.workers import Workers

    project = read_compiled(base, checked_namespace(options.get("namespace")))
    with TemporaryDirectory(prefix="lineage_") as name:
        here = throwaway_destination(Path(name), project_dir, near=folder)
        # The base's own seeds come first, so that a branch cannot pass by deleting a reader's row.
        checkout = find_checkout(project)
        seeds = (
            read_host_seeds(throwaway_destination(Path(name), checkout.root), by_usual_names=True) if checkout else {}
        )
        seeds = read_host_seeds(here, by_usual_names=True) | seeds
        with Workers(checked_jobs(options.get("jobs"))) as workers:
            build_throwaway(project, seeds, here, workers)
        unseen = [
            "readers that only a feed reports (OpenLineage, query history, views and scripts outside dbt)",
            "other dbt projects",
            *([] if seeds else ["owners and readers in the lineage seeds"]),
            *([] if project.artifacts.catalog else ["the real columns and types of sources"]),
            "what production's tables hold now",
        ]
        reason = f"this answer is from the base alone, so it does not see {'; '.join(unseen)}. {why}"
        with Graph(here, quiet, stand_in_reason=reason) as graph:
            yield graph
