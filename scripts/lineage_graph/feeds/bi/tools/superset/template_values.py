"""What an expression in a template stands for, as far as its text alone tells. Nothing is ever called.

A value that is not known is a string that holds a mark.
"""

import re
from collections.abc import Mapping
from typing import Any

from jinja2 import nodes

FROM_VIEWER = "\ue000"  # a filter's value, a URL parameter, the user's name
FROM_ANYWHERE = "\ue001"  # what an unknown macro gives, which may be any SQL
_A_NUMBER = "\ue002"
MAX_CHARACTERS = 1_000_000

_VIEWER_FUNCTIONS = re.compile(
    r"filter_values|get_filters|get_time_filter|url_param|current_user\w*|cache_key_wrapper|latest_\w*partitions?"
)
_PASSED_ON = {"safe", "string", "trim", "list"}
_TOKEN = re.compile(rf"""--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|"[^"]*"|[{FROM_VIEWER}-{_A_NUMBER}]""", re.DOTALL)
_BEFORE_A_VALUE = re.compile(
    r"(?:[=<>]|\bin\s*\(|\b(?:in|i?like|limit|offset|interval|between|between\s+\S+\s+and))\s*\Z", re.IGNORECASE
)
_MARKS = re.compile(f"[{FROM_VIEWER}-{_A_NUMBER}]")


class TooLargeError(ValueError):
    pass


def is_known(value: Any) -> bool:
    return not (isinstance(value, str) and _MARKS.search(value))


def value_of(node: nodes.Node, names: Mapping[str, Any]) -> Any:
    match node:
        case nodes.Const():
            return node.value
        case nodes.TemplateData():
            return node.data
        case nodes.Name():
            return names.get(node.name, FROM_VIEWER)
        case nodes.List() | nodes.Tuple():
            items = [value_of(item, names) for item in node.items]
            return items if all(is_known(item) and not isinstance(item, list) for item in items) else _unknown(items)
        case nodes.Concat():
            return _joined("", [value_of(part, names) for part in node.nodes])
        case nodes.Filter(node=nodes.Node() as inner):
            return _filtered(node.name, value_of(inner, names), [value_of(each, names) for each in node.args])
        case nodes.Call(node=nodes.Name(name="current_user_id")):
            return _A_NUMBER
        case nodes.Call(node=nodes.Name(name=name)) if not _VIEWER_FUNCTIONS.fullmatch(name):
            return FROM_ANYWHERE
    return _computed(node, [value_of(child, names) for child in node.iter_child_nodes()], names)


def _computed(node: nodes.Node, parts: list[Any], names: Mapping[str, Any]) -> Any:
    match node, parts:
        case nodes.Add(), [str(), str()]:
            return _joined("", parts)
        case nodes.Not(), [value] if is_known(value):
            return not value
        case (nodes.Getattr(attr=key), [dict() as owner]) | (nodes.Getitem(), [dict() as owner, str(key)]):
            return owner.get(key, FROM_ANYWHERE)
        case nodes.Call(node=nodes.Getattr(attr="join", node=glue)), [_, list() as items]:
            return _joined(str(value_of(glue, names)), items)
        case nodes.Call(node=nodes.Getattr(attr="join")), [_, str() as items]:
            return _unknown([items])
        case nodes.Keyword() | nodes.Operand() | nodes.Slice(), _ if all(map(is_known, parts)):
            return None
    return _unknown(parts)


def _filtered(name: str, value: Any, arguments: list[Any]) -> Any:
    if name == "where_in":
        return f"({FROM_VIEWER})"
    if name in ("int", "float", "length"):
        return _A_NUMBER
    if name in _PASSED_ON or (name == "default" and is_known(value)):
        return value
    if name == "join" and isinstance(value, list):
        return _joined(str(arguments[0]) if arguments else "", value)
    return _unknown([value])


def _unknown(parts: list[Any]) -> str:
    """What is computed from the template's own text in a way that we do not follow may be any SQL."""
    unknown = [part for part in parts if not is_known(part)]
    return FROM_VIEWER if unknown and not any(FROM_ANYWHERE in part for part in unknown) else FROM_ANYWHERE


def _joined(glue: str, parts: list[Any]) -> str:
    texts = [str(part) for part in parts]
    if sum(map(len, texts)) + len(glue) * len(texts) > MAX_CHARACTERS:
        raise TooLargeError
    return glue.join(texts)


def outside_strings(text: str) -> str:
    return _TOKEN.sub(" ", text)


def without_marks(text: str) -> tuple[str, bool]:
    """The SQL, and whether each unknown piece stands where only a value can."""
    are_values = True

    def replaced(token: re.Match[str]) -> str:
        nonlocal are_values
        if token[0] == FROM_VIEWER and _BEFORE_A_VALUE.search(text, max(0, token.start() - 200), token.start()):
            return "(0)" if re.search(r"\bin\s*\Z", text[max(0, token.start() - 200) : token.start()], re.I) else "0"
        if token[0][0] in f"-/'{_A_NUMBER}" or is_known(token[0]):
            return _MARKS.sub("0", token[0])
        are_values = False
        return _MARKS.sub("unknown", token[0])

    return _TOKEN.sub(replaced, text), are_values
