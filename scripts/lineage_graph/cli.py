"""The `lineage` command. Each command imports what it needs, since dbt alone takes seconds to import."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.errors import LineageError
from lineage_graph.progress import say

if TYPE_CHECKING:
    from lineage_graph.warehouse.destination import Destination

_PATH = click.Path(path_type=Path)
_jobs = click.option("--jobs", type=click.IntRange(1), help="Processes that parse SQL. Default: one per core.")
_take_over = click.option("--take-over", is_flag=True, help="Write to a graph that another target owns, and own it.")


def _with_destination(command: Callable[..., None]) -> Callable[..., None]:
    """Turns the connection options into one `destination` argument."""

    @click.option("--duckdb", type=_PATH, metavar="FILE", help="Keep the graph in this DuckDB file; needs no profile.")
    @click.option("--profiles-dir", type=_PATH, envvar="DBT_PROFILES_DIR", help="The folder of dbt's profiles.yml.")
    @click.option("--profile", envvar="DBT_PROFILE", help="Default: the one that dbt_project.yml names.")
    @click.option("--target", "-t", envvar="DBT_TARGET", help="Default: the profile's own.")
    @click.option("--schema", metavar="[DATABASE.]SCHEMA", help="Where the graph is. Default: <target schema>_lineage.")
    @wraps(command)
    def wrapper(**options: Any) -> None:
        from lineage_graph.warehouse.destination import Destination

        connection = {name: options.pop(name) for name in ("duckdb", "profiles_dir", "profile", "target", "schema")}
        command(destination=Destination.find(**connection, near=options.get("folder")), **options)

    return wrapper


@contextmanager
def _without_collector() -> Iterator[None]:
    """A manifest and its lineage are millions of objects, none of them garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dbt-lineage-graph")
def lineage() -> None:
    """If I change this, what breaks? Column-level lineage, kept in your warehouse.

    Exits 0 on success, and 2 on bad input or when no answer can be given.
    """


@lineage.command()
@click.option("--dir", "folder", type=_PATH, default="lineage_demo", show_default=True, help="Where to build it.")
def demo(folder: Path) -> None:
    """Build a sample retail project on DuckDB and print an impact report."""
    from lineage_graph.demo import run_demo

    click.echo(run_demo(folder))


@lineage.command()
@click.argument("folder", metavar="DIR", type=_PATH)
@_jobs
def parse(folder: Path, jobs: int | None) -> None:
    """Print the column lineage of the dbt artifacts in DIR, as JSON lines.

    There is one line per model, snapshot and test. No warehouse is needed.
    """
    import orjson

    from lineage_graph.analysis.listing import listing
    from lineage_graph.analysis.schedule import analyse_project
    from lineage_graph.analysis.workers import Workers
    from lineage_graph.feeds.dbt.project import read_project

    with Workers(jobs, with_definitions=False) as workers, _without_collector():
        project = read_project(folder)
        for warning in project.warnings():
            say(warning)
        results = analyse_project(project, workers)
        sys.stdout.buffer.writelines(orjson.dumps(line) + b"\n" for line in listing(project, results))


@lineage.command()
@click.argument("folder", metavar="DIR", type=_PATH)
@_jobs
@_take_over
@_with_destination
def load(destination: "Destination", folder: Path, jobs: int | None, take_over: bool) -> None:
    """Load the dbt artifacts in DIR into the raw tables.

    DIR is dbt's target folder after `dbt docs generate`. The next `dbt run` or `lineage refresh` builds the graph.
    """
    _load(folder, destination, jobs, take_over)


def _load(folder: Path, destination: "Destination", jobs: int | None, take_over: bool) -> None:
    from lineage_graph.analysis.workers import Workers

    with Workers(jobs) as workers, _without_collector():
        # Only once the workers have forked, since Arrow starts threads.
        from lineage_graph.feeds.dbt.load import load_artifacts

        load_artifacts(folder, destination, workers, take_over)


@lineage.command()
@click.argument("folder", metavar="[DIR]", type=_PATH, required=False)
@_jobs
@_take_over
@_with_destination
def refresh(destination: "Destination", folder: Path | None, jobs: int | None, take_over: bool) -> None:
    """Load the dbt artifacts in DIR, if given, then build the graph."""
    if folder:
        _load(folder, destination, jobs, take_over)
    from lineage_graph.warehouse.bundled import build_graph

    build_graph(destination)


@lineage.command()
@click.argument("name")
@click.option("--change", type=click.Choice(["drop", "rename", "logic", "rows"]), default="drop", show_default=True)
@click.option("--direction", type=click.Choice(["downstream", "upstream"]), default="downstream", show_default=True)
@click.option("--depth", type=click.IntRange(1), help="List only what is this many hops away or fewer; count the rest.")
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@_with_destination
def impact(destination: "Destination", name: str, change: str, direction: str, depth: int | None, output: str) -> None:
    """Report what a change to NAME affects, or where NAME comes from.

    NAME is a model, source.table or a relation, with or without .column.
    """
    from lineage_graph.warehouse.bundled import run_impact

    arguments = {"select": name, "change": change, "direction": direction, "depth": depth, "format": output}
    click.echo(run_impact(destination, arguments))


def main() -> None:
    os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    try:
        lineage()
    except LineageError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except Exception:  # Python's own exit code, 1, would read as a failed gate
        import traceback

        say(f"{traceback.format_exc()}Error: this is a bug in lineage_graph; please report it.")
        sys.exit(2)
