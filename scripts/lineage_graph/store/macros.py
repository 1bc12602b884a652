"""Run the package's macros under plain Jinja, so that the library and dbt answer by the same code.

`Macros` supplies the small part of dbt's context that they use. It needs no dbt, and keeps no state beyond itself.
"""

import datetime
import json
import os
import re
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import jinja2

from lineage_graph.errors import argument, error_of_kind
from lineage_graph.hashing import content_hash
from lineage_graph.package import PACKAGE_DIR, PACKAGE_NAME, package_yaml
from lineage_graph.store.adapter import Adapter

if TYPE_CHECKING:
    from lineage_graph.store.engines import Engine


class Macros:
    """Each macro is a method, as in `Macros(engine).graph_relation("lineage_nodes")`.

    Without an engine, only those work that need no warehouse. `say` gets what a macro prints or logs.
    """

    def __init__(
        self,
        engine: "Engine | None" = None,
        variables: Mapping[str, Any] | None = None,
        say: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._modules: dict[str, Any] = {}
        self.variables = variables
        self.context: dict[str, Any] = {
            PACKAGE_NAME: self,
            "project_name": PACKAGE_NAME,
            "invocation_id": str(uuid.uuid4()),
            "run_started_at": datetime.datetime.now(datetime.UTC),
            "dbt_version": None,
            "graph": _Graph(),
            "execute": True,
            "return": _return,
            "var": (variables or {}).get,
            "env_var": lambda name, default: default,  # `variables` already has what the environment says
            "print": say,
            "log": lambda message, info=False: info and say(message),
            "modules": _Modules(),
            "local_md5": lambda text: content_hash([text]),
            "tojson": json.dumps,
            "set": set,
            "zip": zip,
            "render": self.render,
            "config": lambda **settings: "",
        }
        if engine:
            self.context |= Adapter(engine, self).context()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        file = _macro_files().get(name)
        if file is None:
            raise AttributeError(f"The package has no macro {name}.")
        if file not in self._modules:
            self._modules[file] = _environment().get_template(file).make_module(self.context)
        macro = vars(self)[name] = _returning(getattr(self._modules[file], name))
        return macro

    def render(self, text: str, **names: object) -> str:
        return _template(text).render(self.context | names)

    def fail(self, message: str, kind: str | None = None) -> NoReturn:
        """In place of macros/fail.sql."""
        raise error_of_kind(kind)(message)

    def argument(self, name: str, value: str | None = None) -> str:
        """Likewise."""
        return argument("schema" if name == "lineage_schema" else name, value)


@cache
def package_macros() -> Macros:
    """Those that need no warehouse and no settings, such as the registry and the rules for seeds."""
    return Macros()


class _Graph:
    """The package's part of dbt's `graph`. Only a build needs `nodes`, and so fills it."""

    nodes: Mapping[str, Any]

    @cached_property
    def sources(self) -> dict[str, Any]:
        (source,) = package_yaml(PACKAGE_DIR / "models" / "raw" / "_raw.yml")["sources"]
        return {
            f"source.{PACKAGE_NAME}.{source['name']}.{table['name']}": table
            | {"package_name": PACKAGE_NAME, "columns": {column["name"]: column for column in table["columns"]}}
            for table in source["tables"]
        }


class _Modules:
    re = re
    datetime = datetime

    @property
    def pytz(self) -> Any:
        return import_module("pytz")  # only deadlines and loads need it


class _Returned(Exception):
    """How dbt's return() leaves a macro."""


def _return(value: object) -> NoReturn:
    raise _Returned(value)


def _returning(macro: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return macro(*arguments, **named)
        except _Returned as returned:
            return returned.args[0]

    return call


@cache
def _macro_files() -> dict[str, str]:
    """So that only the files in use are compiled."""
    return {
        name: file.relative_to(PACKAGE_DIR).as_posix()
        for file in (PACKAGE_DIR / "macros").rglob("*.sql")
        for name in re.findall(r"\{%-? macro (\w+)", file.read_text(encoding="utf-8"))
    }


class _CompiledCache(jinja2.FileSystemBytecodeCache):
    """Compiling the macros takes longer than most answers. A cache that cannot be used is no error."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


class _Environment(jinja2.Environment):
    _DICT_METHODS = frozenset(dir(dict))

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja finds `row.name` only after an AttributeError, and a report has thousands of rows."""
        if type(obj) is dict and attribute in obj and attribute not in self._DICT_METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


@cache
def _environment() -> jinja2.Environment:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / PACKAGE_NAME
    return _Environment(
        loader=jinja2.FileSystemLoader(PACKAGE_DIR),
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        bytecode_cache=_CompiledCache(str(folder / f"jinja-{jinja2.__version__}")),
        auto_reload=False,
    )


@cache
def _template(text: str) -> jinja2.Template:
    """Through a loader, since only those use the cache."""
    return jinja2.FunctionLoader(lambda _: text).load(_environment(), content_hash([text]), _environment().globals)
