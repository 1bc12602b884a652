"""Commands for the other daily questions. They only read."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.cli.options import with_destination

if TYPE_CHECKING:
    from lineage_graph.store.destination import Destination

_SINCE = "A date, a timestamp (UTC), or an age such as 7d or 12h."
_format_option = click.option("--format", type=click.Choice(["text", "json"]), default="text", help="Text or JSON.")


def _limit_option(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--limit", type=click.IntRange(1), help=f"List this many, and count the rest. Default: {default}."
    )


def _ask(method: str, destination: "Destination", format: str, **question: Any) -> None:
    from lineage_graph.graph import Graph

    given = {name: value for name, value in question.items() if value is not None}
    with Graph(destination) as graph:
        answer = getattr(graph, method)(**given)
    click.echo(answer.to_json() if format == "json" else answer.to_text())


@click.command()
@click.argument("name")
@click.option("--depth", type=click.IntRange(1), help="Follow only this many assets back.")
@click.option("--since", metavar="TIME", help=f"List what changed on the trail since then. {_SINCE} Default: 30d.")
@click.option("--full", is_flag=True, help="Leave nothing out, however long.")
@_format_option
@with_destination
def explain(**options: Any) -> None:
    """Say how a column or a metric is computed, step by step, back to its sources.

    NAME is as for `impact`. For a table, it says what decides the rows.
    """
    _ask("explain", **options)


@click.command()
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option("--type", "node_type", metavar="TYPE", multiple=True, help="Only these, such as model or column.")
@_limit_option("20")
@_format_option
@with_destination
def search(words: tuple[str, ...], **options: Any) -> None:
    """Find assets and columns by name, description, tag or owner."""
    _ask("search", text=" ".join(words), **options)


@click.command()
@click.argument("name")
@_format_option
@with_destination
def show(**options: Any) -> None:
    """Describe one asset or column: what it is, who owns it, and its neighbours."""
    _ask("show", **options)


@click.command()
@click.argument("select", metavar="[NAME]...", nargs=-1)
@click.option("--since", metavar="TIME", default="7d", show_default=True, help=_SINCE)
@_limit_option("60 in text, all in JSON")
@_format_option
@with_destination
def changes(**options: Any) -> None:
    """List what changed in the graph, or in each NAME. A first load is no change."""
    _ask("changes", **options)


@click.command()
@click.argument("select", metavar="[TAG_OR_COLUMN]...", nargs=-1)
@_limit_option("30 of each kind in text, all in JSON")
@_format_option
@with_destination
def tags(**options: Any) -> None:
    """List where a tag such as pii ends up. Alone, it sums up every tag."""
    _ask("tags", **options)


@click.command()
@click.argument("select", metavar="[NAME]...", nargs=-1)
@_limit_option("in text with no NAME, 12 tables and the columns of 12 more in each section; else all")
@_format_option
@with_destination
def unused(**options: Any) -> None:
    """List the tables and columns that lead to nothing that people use."""
    _ask("unused", **options)
