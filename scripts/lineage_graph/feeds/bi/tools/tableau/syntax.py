"""Tableau's bracketed names, and as much of its calculation language as tells what a formula refers to."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Reference = tuple[str, ...]  # [source].[field] is ("source", "field")

NAME = r"\[(?:[^\]]|\]\])*+\]"
_NAME = re.compile(NAME)
_REFERENCE = re.compile(rf"{NAME}(?:\.{NAME})*+|\[.*", re.DOTALL)
_STRINGS = (r"""'(?:[^']|'')*+'|"(?:[^"]|"")*+\"""", r"""'(?:[^'\\]|''|\\.)*+'|"(?:[^"\\]|""|\\.)*+\"""")
_TOKENS = [
    re.compile(
        rf"(?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z))|(?P<string>{string})|(?P<reference>{NAME}(?:\s*\.\s*{NAME})*+)"
        r"""|(?P<unclosed>['"\[].*)|(?P<date>\#[^#\[\]'"]*\#)|(?P<call>[^\W\d]\w*+(?=\s*\())|(?P<word>\w+)""",
        re.DOTALL,
    )
    for string in _STRINGS
]
_KEYWORDS = re.compile(
    r"\d.*|and|or|not|in|if|then|else|elseif|end|case|when|true|false|null|fixed|include|exclude|asc|desc", re.I
)
_AGGREGATE = re.compile(r"sum|avg|countd?|median|attr|stdevp?|varp?|percentile|corr|covarp?|collect|rawsqlagg_.*", re.I)


class Calculation(NamedTuple):
    references: list[Reference]
    words: list[str]  # a name needs no brackets if it is one word
    raw_sql: list[str]  # with NULL for each argument
    is_aggregate: bool
    problem: str | None


def references_in(text: str) -> list[Reference]:
    """In a shelf, an attribute or a tooltip, where a quote starts no string."""
    return [name for found in _REFERENCE.findall(text) if (name := split_name(found))] if "[" in text else []


def references_in_member(text: str) -> list[Reference]:
    """A member of Measure Names is a field's name within a string, where a backslash escapes."""
    return references_in(re.sub(r"\\(.)", r"\1", text))


def split_name(text: str) -> Reference:
    return tuple(each[1:-1].replace("]]", "]") for each in _NAME.findall(text[: text.rfind("]") + 1]))


def last_name(text: str | None) -> str:
    """Of an attribute that names one thing, with brackets or without."""
    text = (text or "").strip()
    return (split_name(text) or (text,))[-1] if text.startswith("[") else text


def calculation_of(formula: str) -> Calculation:
    """Files differ on whether a backslash escapes a quote, so each reading that closes its strings counts."""
    references: list[Reference] = []
    words, raw_sql, is_aggregate, problem = [], [], False, None
    for tokens in _readings(formula):
        tokens = [each for each in tokens if each.lastgroup != "comment"]
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            kind, text = token.lastgroup, token[0]
            if kind == "reference":
                references.append(split_name(text))
            elif kind == "word" and not _KEYWORDS.fullmatch(text):
                words.append(text)
            elif kind == "unclosed":
                problem = "a quote or a bracket is not closed"
            elif kind == "call":
                is_aggregate |= bool(_AGGREGATE.fullmatch(text)) or _is_extreme_of_rows(token)
                if not text.lower().startswith("rawsql"):
                    continue
                if following and following.lastgroup == "string" and _ends_argument(following):
                    raw_sql.append(re.sub(r"%\d+", "NULL", _unquoted(following[0])))
                else:
                    problem = "the SQL of RAWSQL is not written out"
    return Calculation(references, words, raw_sql, is_aggregate, problem)


def as_shown(formula: str, caption_of: Callable[[Reference], str]) -> str:
    """With captions for names. It has no comments and only single quotes, so that its texts can be masked as SQL's."""

    def pieces() -> Iterator[str]:
        end = 0
        for token in _readings(formula)[0]:
            yield formula[end : token.start()]
            end = token.end()
            if token.lastgroup == "reference":
                yield f"[{caption_of(split_name(token[0])).replace(']', ']]')}]"
            elif token.lastgroup == "string":
                yield "'" + _unquoted(token[0]).replace("'", "''") + "'"
            else:
                yield {"comment": " ", "unclosed": "…"}.get(token.lastgroup or "", token[0])
        yield formula[end:]

    return "".join(pieces()).replace("\r\n", "\n").strip()


def _readings(formula: str) -> list[list[re.Match[str]]]:
    readings = [list(each.finditer(formula)) for each in _TOKENS[: 2 if re.search(r"""\\['"]""", formula) else 1]]
    return [each for each in readings if not each or each[-1].lastgroup != "unclosed"] or readings[:1]


def _unquoted(string: str) -> str:
    return string[1:-1].replace(string[0] * 2, string[0])


def _ends_argument(token: re.Match[str]) -> bool:
    return bool(re.compile(r"\s*[,)]").match(token.string, token.end()))


def _is_extreme_of_rows(call: re.Match[str]) -> bool:
    """MIN and MAX aggregate one argument, and compare two."""
    has_two = re.compile(rf"\s*\((?:{NAME}|[^(),\[])*+,")
    return call[0].lower() in ("min", "max") and not has_two.match(call.string, call.end())
