"""Superset's own objects, in the shape that an export gives them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

Json = dict[str, Any]

# What code raises when it meets a list where it expects a mapping, and the like. It makes a gap of one asset.
ODD_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


@dataclass(slots=True)
class Asset:
    key: str
    name: str
    body: Json
    id: int | None = None  # the server's own number, by which one asset may refer to another
    facts: Json = field(default_factory=dict)  # more of an Item: its link, owners and views, or its file
    gaps: list[str] = field(default_factory=list)
    chart_keys: list[str] = field(default_factory=list)  # of a dashboard, as a server lists them

    def item(self, *gaps: str) -> Json:
        named = {"key": self.key, "name": self.name, "description": text_of(self.body.get("description"))}
        return named | self.facts | {"gaps": list(dict.fromkeys([*self.gaps, *gaps]))}


class RowRule(NamedTuple):
    """A clause of row-level security."""

    dataset_id: int
    clause: str
    is_for_some_roles: bool


@dataclass
class Assets:
    scope: str
    databases: list[Asset] = field(default_factory=list)
    datasets: list[Asset] = field(default_factory=list)
    charts: list[Asset] = field(default_factory=list)
    dashboards: list[Asset] = field(default_factory=list)
    row_rules: list[RowRule] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)


def mapping_of(value: Any) -> Json:
    """Superset keeps many a mapping as JSON in a string."""
    if isinstance(value, str) and value.strip():
        value = orjson.loads(value)
    if value and not isinstance(value, dict):
        raise TypeError("not a mapping")
    return value or {}


def list_of(value: Any) -> list[Any]:
    """Most settings may hold nothing, one value or a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if each not in (None, "", {})]


def text_of(value: Any) -> str | None:
    """YAML reads a name such as 2024 as a number."""
    return None if value is None or isinstance(value, dict | list) or not str(value).strip() else str(value)


def name_of(value: Any) -> str:
    """Raises for a list or a mapping, where text_of() would take it for nothing."""
    if isinstance(value, dict | list):
        raise TypeError("not a name")
    return str(value)


def number_of(value: Any) -> int | None:
    return int(value) if isinstance(value, int | str) and str(value).isdecimal() and len(str(value)) < 19 else None
