"""Commands that only read the graph."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.cli.options import with_destination

if TYPE_CHECKING:
    from lineage_graph.warehouse.destination import Destination


@click.command()
@click.argument("select", metavar="NAME")
@click.option("--change", type=click.Choice(["drop", "rename", "logic", "rows"]), default="drop", show_default=True)
@click.option("--direction", type=click.Choice(["downstream", "upstream"]), default="downstream", show_default=True)
@click.option("--depth", type=click.IntRange(1), help="List only what is this many hops away or fewer; count the rest.")
@click.option("--as-of", metavar="TIME", help="Answer from the graph as it was at this date or timestamp (UTC).")
@click.option("--fail-on", metavar="VERDICT", help="Exit 1 on this verdict or a stronger one, such as breaks.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@with_destination
def impact(destination: "Destination", **arguments: Any) -> None:
    """Report what a change to NAME affects, or where NAME comes from.

    NAME is a model, source.table or a relation, with or without .column.
    """
    from lineage_graph.warehouse.bundled import run_macro

    run_macro(replace(destination, read_only=True), "impact", arguments, click.echo)
