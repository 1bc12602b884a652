"""The command that loads a BI tool's datasets, fields, charts and dashboards."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from lineage_graph.cli.options import DIALECTS, encoding_option, jobs_option, with_destination
from lineage_graph.feeds.bi.readers import TOOLS, read_tool

if TYPE_CHECKING:
    from lineage_graph.store.destination import Destination

_CONNECTION = "LABEL=[NAMESPACE/]DATABASE[.SCHEMA]"


@click.command("load-bi")
@click.argument("tool", type=click.Choice(TOOLS, case_sensitive=False))
@click.argument("source")
@click.option("--name", help="Of this scope: a load replaces the last of its name. Default: the host's or the file's.")
@click.option("--connection", "connections", metavar=_CONNECTION, multiple=True, help="Where a connection leads.")
@click.option("--dialect", type=DIALECTS, help="Of the SQL, where the tool does not tell. Default: the warehouse's.")
@click.option("--import", "imports", metavar="PATH", multiple=True, help="Another project or file that it refers to.")
@encoding_option
@jobs_option
@click.option("--force", is_flag=True, help="Load although another target owns the graph, or the scope is all new.")
@with_destination
def load_bi(
    destination: "Destination",
    tool: str,
    source: str,
    name: str | None,
    connections: tuple[str, ...],
    dialect: str | None,
    imports: tuple[str, ...],
    encoding: str | None,
    jobs: int | None,
    force: bool,
) -> None:
    """Load the charts and dashboards of a BI tool, down to the columns that they read.

    SOURCE is a path or a server's address. Credentials come from the environment. Load dbt's artifacts first, so
    that tables can be matched. The next `dbt run` or `lineage refresh` builds the graph.
    """
    from lineage_graph.feeds.bi.connections import parse_connections
    from lineage_graph.feeds.bi.content import Source
    from lineage_graph.loading import bi
    from lineage_graph.sql.workers import Workers

    if name is not None and not name.strip():
        raise click.BadParameter("It is empty.", param_hint="--name")
    mapped = parse_connections(connections)
    content = read_tool(tool, Source(source, name, imports, encoding))
    with Workers(jobs) as workers:
        bi.load_bi(tool, replace(content, scope=name or content.scope), destination, workers, mapped, dialect, force)
