"""What several commands share."""

import codecs
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from lineage_graph.errors import BadRequestError
from lineage_graph.progress import say

PATH = click.Path(path_type=Path)
DIALECTS = click.Choice(
    ["duckdb", "postgres", "snowflake", "redshift", "bigquery", "databricks", "spark", "sqlserver", "fabric"], False
)
jobs_option = click.option("--jobs", type=click.IntRange(1), help="Processes that parse SQL. Default: one per core.")


def _checked_namespace(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    from lineage_graph.names import checked_namespace

    try:
        return checked_namespace(value)
    except BadRequestError as error:
        raise click.BadParameter(str(error)) from None


namespace_option = click.option(
    "--namespace",
    callback=_checked_namespace,
    help="For a project in another warehouse: goes before its node ids, as in NAMESPACE/db.schema.table.",
)


def _checked_encoding(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    try:
        "a".encode(value)  # refuses codecs that are not for text, such as base64
        return codecs.lookup(value).name
    except (LookupError, ValueError):
        raise click.BadParameter(f"{value!r} is no known encoding. Try cp1250, mac-roman or shift-jis.") from None


encoding_option = click.option(
    "--encoding", callback=_checked_encoding, metavar="NAME", help="Of files that are not Unicode, such as cp1250."
)


def connection_options(command: Callable[..., None]) -> Callable[..., None]:
    schema = "Where the graph is. Default: <target schema>_lineage."
    project = "The dbt project. Default: the current folder, or the one above DIR."
    for option in (
        click.option("--schema", metavar="[DATABASE.]SCHEMA", help=schema),
        click.option("--target", "-t", help="Default: the profile's own."),
        click.option("--profile", help="Default: the one that dbt_project.yml names."),
        click.option("--profiles-dir", type=PATH, help="The folder of dbt's profiles.yml."),
        click.option("--project-dir", type=PATH, help=project),
        click.option("--duckdb", type=PATH, metavar="FILE", help="The graph is in this DuckDB file; needs no profile."),
    ):
        command = option(command)
    return command


def with_destination(command: Callable[..., None]) -> Callable[..., None]:
    """Turns the connection options into one `destination` argument."""

    @connection_options
    @wraps(command)
    def wrapper(**options: Any) -> None:
        from lineage_graph.store.destination import CONNECTION_OPTIONS, Destination

        connection = {name: options.pop(name) for name in CONNECTION_OPTIONS}
        destination = Destination.find(**connection, near=options.get("folders") or ())
        for notice in destination.notices:
            say(notice)
        command(destination=destination, **options)

    return wrapper


@contextmanager
def without_collector() -> Iterator[None]:
    """A manifest and its lineage are millions of objects, none of them garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next collection would walk them all
        gc.enable()
