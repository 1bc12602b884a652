"""Commands that report what a change affects. They only read."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lineage_graph.cli.options import (
    PATH,
    connection_options,
    jobs_option,
    namespace_option,
    with_destination,
    without_collector,
)
from lineage_graph.errors import GateFailedError, LineageError

if TYPE_CHECKING:
    from lineage_graph.report import Report
    from lineage_graph.store.destination import Destination

_CHANGES = ["drop", "rename", "retype", "logic", "add", "rows", "timing"]
_FAIL_ON = (
    "Exit 1 on this verdict or a stronger one, at this criticality or above, as in may_break or "
    "values_change:critical. For `diff`, tag:pii fails if that tag reaches somewhere new. Strongest first: breaks, "
    "misses_sla, may_break, loses_column, rows_change, values_change, may_change, type_changes, gains_column, late."
)
_FORMAT = "Text, Markdown for a pull request, JSON, or a picture in one HTML file."
_FORMATS = click.Choice(["text", "markdown", "json", "html"])
_DIRECTION = "Upstream lists where NAME comes from, and what went wrong there."


def _report_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--accept", metavar="NAME", multiple=True, help="Let the gate pass although this asset is hit."),
        click.option("--fail-on", metavar="VERDICT[:CRITICALITY]", multiple=True, help=_FAIL_ON),
        click.option("--format", type=_FORMATS, default="text", help=_FORMAT),
        click.option("--depth", type=click.IntRange(1), help="List only what is this many hops away; count the rest."),
    ):
        command = option(command)
    return command


def _show(report: "Report", format: str) -> None:
    """Prints it, and then ends as its gate did."""
    from lineage_graph.store.macros import package_macros

    layouts = {"text": report.to_text, "markdown": report.to_markdown, "json": report.to_json, "html": report.to_html}
    click.echo(layouts[format]())
    if report.gate and not report.gate.passed:
        reason = package_macros().plain(report.gate.reason)
        if report.gate.status == "failed":
            raise GateFailedError(f"Gate failed: {reason}.")
        raise LineageError(f"The gate cannot pass: {reason}.")


@click.command()
@click.argument("select", metavar="NAME...", nargs=-1, required=True)
@click.option("--change", type=click.Choice(_CHANGES), default="drop", show_default=True, help="What happens to it.")
@click.option("--delay", metavar="TIME", help="For a timing change: how much later, such as 90m or 2h.")
@click.option("--direction", type=click.Choice(["downstream", "upstream"]), default="downstream", help=_DIRECTION)
@click.option("--as-of", metavar="TIME", help="Answer from the graph as it was at this date or timestamp (UTC).")
@_report_options
@with_destination
def impact(destination: "Destination", format: str, **question: Any) -> None:
    """Report what a change to each NAME affects, or where NAME comes from.

    NAME is a model, source.table or a relation, with or without .column; or a job, a DAG or an asset of the seeds.
    """
    from lineage_graph.graph import Graph

    with Graph(destination) as graph:
        _show(graph.impact(**question), format)


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--base", type=PATH, metavar="DIR", help="The merge base, compiled alike. Default: the stored graph.")
@click.option("--no-graph", is_flag=True, help="Answer from the base alone, as happens where no graph can be reached.")
@click.option("--bind/--no-bind", default=True, help="Ask the engine for errors and types. It reads no data.")
@_report_options
@namespace_option
@jobs_option
@connection_options
def diff(format: str, no_graph: bool, **question: Any) -> None:
    """Report what a branch changes, column by column, and what that affects.

    DIR is dbt's target folder after `dbt compile`, from any target. Default: the project's own. Nothing is written to
    the warehouse.
    """
    from lineage_graph.branch import diff_branch

    with without_collector():
        _show(diff_branch(use_graph=not no_graph, quiet=False, **question), format)
