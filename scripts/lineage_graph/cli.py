"""The `lineage` command. Each command imports what it needs, since dbt alone takes seconds to import."""

import gc
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.errors import GateFailedError, LineageError
from lineage_graph.progress import say

if TYPE_CHECKING:
    from lineage_graph.warehouse.destination import Destination

_PATH = click.Path(path_type=Path)
_jobs = click.option("--jobs", type=click.IntRange(1), help="Processes that parse SQL. Default: one per core.")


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
        command(
            destination=Destination.find(**connection, near=next(iter(options.get("folders", ())), None)), **options
        )

    return wrapper


@contextmanager
def _without_collector() -> Iterator[None]:
    """A manifest and its lineage are millions of objects, none of them garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next collection would walk them all
        gc.enable()


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dbt-lineage-graph")
def lineage() -> None:
    """If I change this, what breaks? Column-level lineage, kept in your warehouse.

    Exits 0 on success, 1 when a gate fails, and 2 on bad input or when no answer can be given.
    """


@lineage.command()
@click.option("--dir", "folder", type=_PATH, default="lineage_demo", show_default=True, help="Where to build it.")
def demo(folder: Path) -> None:
    """Build a sample retail project on DuckDB and print an impact report."""
    from lineage_graph.demo import run_demo

    run_demo(folder, click.echo)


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


def _load_options(command: Callable[..., None]) -> Callable[..., None]:
    force = "Load although another target owns the graph, or the whole project would move to other schemas."
    namespace = "For a project in another warehouse: goes before its node ids, as in NAMESPACE/db.schema.table."
    command = click.option("--force", is_flag=True, help=force)(command)
    return _jobs(click.option("--namespace", callback=_checked_namespace, help=namespace)(command))


def _checked_namespace(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"\w[\w.:/@-]{0,199}", value):
        raise click.BadParameter("use letters, digits and . : / @ - _, as in postgres://shop-db:5432")
    return value and value.rstrip("/")


def _load(folders: Sequence[Path], destination: "Destination", jobs: int | None, **options: Any) -> None:
    from lineage_graph.analysis.workers import Workers

    with Workers(jobs) as workers, _without_collector():
        # Only once the workers have forked, since Arrow starts threads.
        from lineage_graph.feeds.dbt.load import load_artifacts

        load_artifacts(folders, destination, workers, **options)


@lineage.command()
@click.argument("folders", metavar="DIR...", type=_PATH, nargs=-1, required=True)
@_load_options
@_with_destination
def load(**options: Any) -> None:
    """Load dbt artifacts into the raw tables.

    Each DIR is dbt's target folder after `dbt docs generate`, and old builds may be loaded in any order. The next
    `dbt run` or `lineage refresh` builds the graph.
    """
    _load(**options)


@lineage.command()
@click.argument("folders", metavar="[DIR]...", type=_PATH, nargs=-1)
@_load_options
@_with_destination
def refresh(**options: Any) -> None:
    """Load the dbt artifacts in each DIR, then build the graph."""
    if options["folders"]:
        _load(**options)
    from lineage_graph.warehouse.bundled import build_graph

    build_graph(options["destination"], options["force"])


@lineage.command()
@click.argument("select", metavar="NAME")
@click.option("--change", type=click.Choice(["drop", "rename", "logic", "rows"]), default="drop", show_default=True)
@click.option("--direction", type=click.Choice(["downstream", "upstream"]), default="downstream", show_default=True)
@click.option("--depth", type=click.IntRange(1), help="List only what is this many hops away or fewer; count the rest.")
@click.option("--as-of", metavar="TIME", help="Answer from the graph as it was at this date or timestamp (UTC).")
@click.option("--fail-on", metavar="VERDICT", help="Exit 1 on this verdict or a stronger one, such as breaks.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@_with_destination
def impact(destination: "Destination", **arguments: Any) -> None:
    """Report what a change to NAME affects, or where NAME comes from.

    NAME is a model, source.table or a relation, with or without .column.
    """
    from lineage_graph.warehouse.bundled import run_macro

    run_macro(replace(destination, read_only=True), "impact", arguments, click.echo)


@lineage.command()
@click.argument("project")
@_with_destination
def retire(destination: "Destination", project: str) -> None:
    """Take a dbt project out of the graph. Its history stays."""
    from lineage_graph.warehouse.bundled import build_graph, run_macro

    run_macro(destination, "lineage_retire", {"project": project}, say)
    build_graph(destination)


def main() -> None:
    os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    try:
        lineage()
    except GateFailedError as error:
        say(str(error))
        sys.exit(1)
    except LineageError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except Exception:  # Python's own exit code, 1, would read as a failed gate
        import traceback

        say(f"{traceback.format_exc()}Error: this is a bug in lineage_graph; please report it.")
        sys.exit(2)
