"""The SQL texts that a LookML value may give, with only its `${...}` references left."""

import re
from collections.abc import Callable

from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.liquid import ATTRIBUTE, UNKNOWN, Texts, texts_of

REFERENCE = re.compile(r"\$\{\s*(?:(\w+)\.)?(\w+)(?:::\w+)?\s*\}")
STRING = r"'(?:[^'\\\n]|\\.)*'"

_COMMENT = re.compile(rf"({STRING}|\"[^\"\n]*\"|`[^`\n]*`)|--.*|^[ \t]*(?:#(?!>)|//).*|(?s:/\*(?:(?!/\*).)*?\*/)", re.M)
_CONSTANT = re.compile(r"@\{[^{}]*\}")
_AS_VALUE = re.compile(
    rf"({STRING})|((?:[=<>]|\b(?:limit|interval|between|like|in\s*\())\s*){ATTRIBUTE}(?![\w.$])", re.IGNORECASE
)
_DOTTED_NAME = re.compile(r"[\w.`\"-]+")


def sql_texts(template: str, parameter: Callable[[str], Block | None]) -> Texts:
    """Empty texts are left out: a template that gives no SQL gives no query that works."""
    texts, gaps = texts_of(template, parameter)
    results: dict[str, None] = {}
    for each in texts:
        text = _COMMENT.sub(lambda found: found[1] or " ", each)
        unknown_constants = _CONSTANT.findall(text)
        text = _CONSTANT.sub(UNKNOWN, text)
        if UNKNOWN in text:
            text = _AS_VALUE.sub(lambda found: found[1].replace(UNKNOWN, "1") if found[1] else f"{found[2]}1", text)
        if UNKNOWN in text:
            gaps += [f"the constant {name} has no value" for name in unknown_constants] or [
                "Liquid fills in a name, or other SQL, that is known only when a query runs"
            ]
            text = _DOTTED_NAME.sub(lambda found: _known_end(found[0]), text)
        results[text.strip().rstrip(";").strip()] = None
    return Texts([each for each in results if each], list(dict.fromkeys(gaps)))


def _known_end(name: str) -> str:
    """`UNKNOWN.orders` gives `orders`, so that the doubt lands on tables of that name."""
    if UNKNOWN not in name:
        return name
    _, dot, end = name.rpartition(UNKNOWN)[2].partition(".")
    if not dot or not end:
        return name
    return next((quote + end for quote in '`"' if end.count(quote) % 2), end)
