"""Column-level lineage and impact analysis, kept inside your warehouse. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lineage_graph.errors import (
    AmbiguousNameError,
    BadRequestError,
    ConnectionFailedError,
    LineageError,
    NoGraphError,
    ProfileError,
    StatementError,
    UnknownNameError,
)

if TYPE_CHECKING:
    from lineage_graph.answers.answer import Answer
    from lineage_graph.branch import diff_branch
    from lineage_graph.graph import Graph
    from lineage_graph.report import Report

__all__ = [
    "AmbiguousNameError",
    "Answer",
    "BadRequestError",
    "ConnectionFailedError",
    "Graph",
    "LineageError",
    "NoGraphError",
    "ProfileError",
    "Report",
    "StatementError",
    "UnknownNameError",
    "diff_branch",
]
_MODULES = {"Answer": "answers.answer", "Graph": "graph", "Report": "report", "diff_branch": "branch"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Every command and every parsing process imports this module, and most need none of these."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
