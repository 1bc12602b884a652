"""The command that serves coding agents."""

from typing import Any

import click

from lineage_graph.cli.options import connection_options
from lineage_graph.errors import LineageError


@click.command()
@connection_options
def mcp(**connection: Any) -> None:
    """Serve these answers to a coding agent, as read-only MCP tools over stdio.

    The agent's client starts it. It needs the `mcp` extra.
    """
    try:
        from mcp.server import MCPServer  # noqa: F401  (the SDK's first major version has none)
    except ImportError:
        raise LineageError(
            "lineage mcp needs version 2 of the MCP SDK. Install dbt-lineage-graph with the `mcp` extra."
        ) from None
    from lineage_graph.mcp.server import serve

    serve(connection)
