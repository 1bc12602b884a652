"""The macros that a piece of Jinja calls. Their bodies may hold secrets, so only hashes of them are ever stored."""

import re
from collections import defaultdict

from lineage_graph.feeds.dbt.artifacts import Json
from lineage_graph.hashing import content_hash
from lineage_graph.package import PACKAGE_NAME

_CALL = re.compile(r"\b(\w++)['\"]?\s*+[(,)]")  # f(...), or adapter.dispatch('f', ...)
_JINJA = re.compile(r"\{(?:%(?:[^%]++|%(?!\}))*+%|\{(?:[^}]++|\}(?!\}))*+\})\}")
_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_STRING = re.compile(r"'([^']*)'|\"([^\"]*)\"")


class Macros:
    def __init__(self, manifest: Json) -> None:
        built_in = ("dbt", f"dbt_{manifest['metadata']['adapter_type']}", PACKAGE_NAME)
        self._bodies: dict[str, str] = defaultdict(str)  # by name, with each adapter's variant
        for _, macro in sorted((manifest.get("macros") or {}).items()):
            if macro.get("package_name") not in built_in and macro.get("macro_sql"):
                name = re.sub(
                    r"^(default|duckdb|postgres|snowflake|bigquery|redshift|databricks|spark)__", "", macro["name"]
                )
                self._bodies[name] += macro["macro_sql"]
        self._calls: dict[str, set[str]] = {}
        self._hashes: dict[frozenset[str], str] = {}

    def code(self, jinja: str) -> str:
        """The bodies of the macros that it calls, and that those call."""
        return "\n".join(self._bodies[name] for name in sorted(self._reached(self._called(jinja))))

    def hash(self, jinja: str) -> str:
        called = frozenset(self._called(jinja))
        if called not in self._hashes:
            self._hashes[called] = content_hash(self._bodies[name] for name in sorted(self._reached(set(called))))
        return self._hashes[called]

    def _called(self, jinja: str) -> set[str]:
        return self._bodies.keys() & _CALL.findall(" ".join(_JINJA.findall(jinja))) if self._bodies else set()

    def _reached(self, names: set[str]) -> set[str]:
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in self._calls:
                self._calls[name] = self._called(self._bodies[name])
            pending += self._calls[name] - names
            names |= self._calls[name]
        return names


def possible_sql(jinja: str) -> str:
    """The text that it could render: what stands outside its tags, and the strings inside them."""
    return _JINJA.sub(lambda tag: " ".join(["", *map("".join, _STRING.findall(tag[0])), ""]), _COMMENT.sub(" ", jinja))
