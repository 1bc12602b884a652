"""Commands that load dbt's artifacts and the seeds, and build the graph."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.cli.options import (
    PATH,
    encoding_option,
    jobs_option,
    namespace_option,
    with_destination,
    without_collector,
)
from lineage_graph.progress import say

if TYPE_CHECKING:
    from lineage_graph.store.destination import Destination


def _load_options(command: Callable[..., None]) -> Callable[..., None]:
    force = "Load although another target owns the graph, or the whole project would move to other schemas."
    seeds = "A folder with owners.csv, assets.xlsx and so on, or the one that `lineage init` wrote."
    command = click.option("--seeds", type=PATH, metavar="DIR", help=seeds)(command)
    command = click.option("--force", is_flag=True, help=force)(command)
    return jobs_option(namespace_option(encoding_option(command)))


def load_folders(
    folders: Sequence[Path],
    destination: "Destination",
    jobs: int | None,
    seeds: Path | None = None,
    force: bool = False,
    namespace: str | None = None,
    encoding: str | None = None,
    with_host_seeds: bool = False,
) -> None:
    from lineage_graph.feeds.seeds.files import read_host_seeds, read_seeds
    from lineage_graph.loading.dbt import load_artifacts
    from lineage_graph.loading.seeds import load_seeds
    from lineage_graph.sql.workers import Workers

    # Seeds are read first, so that a bad one stops it all.
    seed_rows = None
    if seeds:
        seed_rows = read_seeds(seeds, encoding)
    elif with_host_seeds and folders:
        seed_rows = read_host_seeds(destination, encoding=encoding)
    project = None
    if folders:
        with Workers(jobs) as workers, without_collector():
            project = load_artifacts(folders, destination, workers, force, namespace)
    if seed_rows and (seeds or project == destination.project):
        load_seeds(seed_rows, project, destination, force)
    elif with_host_seeds and folders and destination.project not in (None, project):
        say(f"No seeds were loaded, since this is the project {destination.project}, not {project}. See --project-dir.")


@click.command()
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1)
@_load_options
@with_destination
def load(**options: Any) -> None:
    """Load dbt artifacts into the raw tables.

    Each DIR is dbt's target folder after `dbt docs generate`, and old builds may be loaded in any order. The next
    `dbt run` or `lineage refresh` builds the graph.
    """
    if not options["folders"] and not options["seeds"]:
        raise click.UsageError("Give dbt's target folder, or --seeds DIR.")
    load_folders(**options)
    if options["seeds"]:
        say("`lineage refresh` builds the graph, and names each row of them that matches nothing.")


@click.command()
@click.argument("folders", metavar="[DIR]...", type=PATH, nargs=-1)
@_load_options
@with_destination
def refresh(**options: Any) -> None:
    """Load the dbt artifacts in each DIR, then build the graph.

    With a project's artifacts it also loads the seeds that its vars name, unless you give --seeds.
    """
    load_folders(**options, with_host_seeds=True)
    from lineage_graph.store.build import build_graph

    build_graph(options["destination"], say, options["force"])


@click.command()
@click.argument("project", metavar="NAME")
@with_destination
def retire(destination: "Destination", project: str) -> None:
    """Take a dbt project, a feed, or one scope of load-warehouse or load-bi out of the graph. Its history stays."""
    from lineage_graph.store import build

    build.retire(destination, project, say)
    build.build_graph(destination, say)


@click.command()
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to list.")
@with_destination
def loads(destination: "Destination", limit: int) -> None:
    """List the last loads and their ids, newest first."""
    from lineage_graph.store.build import list_loads

    list_loads(destination, limit, click.echo)


@click.command()
@click.argument("load_id", metavar="ID")
@click.option("--force", is_flag=True, help="Withdraw it although another target owns the graph.")
@with_destination
def withdraw(destination: "Destination", load_id: str, force: bool) -> None:
    """Take back one load that was a mistake, and build the graph without it.

    ID is from `lineage loads`; its first six characters will do. Nothing is deleted from the raw tables.
    """
    from lineage_graph.store import build

    build.withdraw(destination, load_id, say, force)
    build.build_graph(destination, say, force)
