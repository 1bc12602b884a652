"""The tools that have a reader in tools/."""

from importlib import import_module

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Content, Source

TOOLS = ("superset", "metabase", "looker", "tableau")  # each is also an extra, and a feed in macros/registry.sql


def read_tool(tool: str, source: Source) -> Content:
    try:
        content: Content = import_module(f"lineage_graph.feeds.bi.tools.{tool}").read(source)
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package in ("", "lineage_graph"):
            raise
        raise LineageError(
            f"Reading {tool} needs the package {package}. In the clone of lineage_graph, run: pip install '.[{tool}]'"
        ) from None
    return content
