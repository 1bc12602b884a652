"""Run those of the package's macros that need no warehouse, so that both routes read a seed by the same code."""

import datetime
import re
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any, NoReturn

from lineage_graph.errors import LineageError
from lineage_graph.hashing import content_hash
from lineage_graph.package import PACKAGE_DIR

_FILES = ("seeds/*.sql", "raw/content_hash.sql", "report/wording.sql")


class _Returned(Exception):
    """How dbt's return() leaves a macro."""


def _return(value: object) -> NoReturn:
    raise _Returned(value)


def _fail(message: str) -> NoReturn:
    raise LineageError(message)


def _returning(macro: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        try:
            return macro(*arguments)
        except _Returned as returned:
            return returned.args[0]

    return call


@cache
def package_macros() -> SimpleNamespace:
    import jinja2

    macros = SimpleNamespace(fail=_fail)
    context = {
        "lineage_graph": macros,
        "return": _return,
        "modules": {"re": re, "datetime": datetime},
        "local_md5": lambda text: content_hash([text]),
        "zip": zip,
    }
    files = (file for pattern in _FILES for file in (PACKAGE_DIR / "macros").glob(pattern))
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    module = jinja2.Environment(extensions=["jinja2.ext.do"]).from_string(source, globals=context).module
    vars(macros).update({name: _returning(each) for name, each in vars(module).items() if callable(each)})
    return macros
