"""Parse a LookML dashboard file, which is YAML, and apply `extends` between dashboards."""

from collections.abc import Callable
from typing import Any

import yaml

from lineage_graph.errors import LineageError

Settings = dict[str, Any]

MAX_DEPTH = 100
MAX_GROWTH = 20  # values for each character of the file, once aliases are filled in

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def dashboards_in(text: str, path: str, filled: Callable[[str], str]) -> list[Settings]:
    try:
        documents = _values(text, filled)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise LineageError(f"{path} is not valid YAML{f' on line {mark.line + 1}' if mark else ''}") from None
    except (KeyError, OverflowError):
        raise LineageError(f"{path} is nested too deeply, or has aliases that are unknown or too large") from None
    entries = [entry for each in documents for entry in (each if isinstance(each, list) else [each]) if entry]
    if not all(isinstance(each, dict) and text_of(each, "dashboard") for each in entries):
        raise LineageError(f"{path} holds something other than dashboards, such as LookML in the old YAML form")
    return entries


def _values(text: str, filled: Callable[[str], str]) -> list[Any]:
    """Built from events, to bound depth and aliases. Every scalar stays text, as filters such as `=` must."""
    stack: list[tuple[list[Any], str | None, int]] = [([], None, 0)]
    anchors: dict[str | None, tuple[Any, int]] = {}
    size = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.ScalarEvent):
            value: Any = "" if not event.style and event.value in ("null", "~") else filled(event.value)
            anchors[event.anchor], size = (value, 1), size + 1
        elif isinstance(event, yaml.AliasEvent):
            value, size = anchors[event.anchor][0], size + anchors[event.anchor][1]
        elif isinstance(event, yaml.CollectionStartEvent) and len(stack) < MAX_DEPTH:
            stack.append(([], event.anchor, size))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            items, anchor, start = stack.pop()
            value, size = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items, size + 1
            anchors[anchor] = value, size - start
        elif isinstance(event, yaml.CollectionStartEvent):
            raise OverflowError
        else:
            continue
        if size > MAX_GROWTH * len(text):
            raise OverflowError
        stack[-1][0].append(value)
    return stack[0][0]


def _mapping(items: list[Any]) -> Settings:
    own = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
    merged = own.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        own = other | own if isinstance(other, dict) else own
    return own


def text_of(settings: Settings, key: str) -> str:
    value = settings.get(key)
    return value if isinstance(value, str) else ""


def list_of(settings: Settings, key: str) -> list[Any]:
    """One value may stand for a list of one."""
    value = settings.get(key)
    return value if isinstance(value, list) else [value] if value else []


def extended(under: Settings, over: Settings) -> Settings:
    """An element or a filter replaces the settings of the one that has its name."""
    result = {key: value for key, value in under.items() if key != "extension"} | over
    for key in ("elements", "filters"):
        earlier, later = list_of(under, key), list_of(over, key)
        by_name = {_name(each): each for each in earlier if _name(each)}
        names = set(map(_name, later)) - {""}
        kept = {id(each): each for each in earlier if _name(each) not in names}
        result[key] = [
            *kept.values(),
            *(by_name[_name(each)] | each if _name(each) in by_name else each for each in later),
        ]
    return result


def _name(element: Any) -> str:
    return text_of(element, "name") if isinstance(element, dict) else ""
