"""The `{{tags}}` and `[[optional clauses]]` of a SQL question, found as Metabase finds them.

A tag counts in a text, and not in a comment. Within an optional clause, nothing begins a comment.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_TOKEN = re.compile(r"\{\{(?!\{)([^{}]*)\}\}|\[\[|\]\]|--|/\*|'")
_COMMENT_ENDS = {"--": "\n", "/*": "*/"}
_HIDES_A_DEFAULT = re.compile(r"(?:--|#|//|/\*)\s*$")  # as in `[[ {{day}} --]] current_date`


@dataclass
class _Clause:
    pieces: list[str] = field(default_factory=list)
    has_tag: bool = False


class Template:
    def __init__(self, value_of: Callable[[str, bool], str], keeps_optional: bool) -> None:
        """`value_of` gives the SQL for a tag's name, and is told whether the tag stands in a text."""
        self._value_of, self._keeps_optional = value_of, keeps_optional
        self.hides_sql = False  # an optional clause comments out what follows it

    def render(self, text: str) -> str:
        clauses, position, is_in_text = [_Clause()], 0, False
        while found := _TOKEN.search(text, position):
            clauses[-1].pieces.append(text[position : found.start()])
            token, position = found[0], found.end()
            if token in _COMMENT_ENDS and not is_in_text and len(clauses) == 1:
                end = text.find(_COMMENT_ENDS[token], position)
                position = len(text) if end < 0 else end + len(_COMMENT_ENDS[token])
                token = text[found.start() : position]
            elif token == "[[" and not (is_in_text and _is_only_text(text, position)):
                clauses.append(_Clause())
                continue
            elif token == "]]" and len(clauses) > 1:
                token = self._closed(clauses.pop(), clauses[-1])
            elif found[1] and found[1].strip():
                token, clauses[-1].has_tag = self._value_of(found[1].strip(), is_in_text), True
            is_in_text ^= found[0] == "'"
            clauses[-1].pieces.append(token)
        return "[[".join("".join(each.pieces) for each in clauses) + text[position:]

    def _closed(self, clause: _Clause, outer: _Clause) -> str:
        text = "".join(clause.pieces)
        if not clause.has_tag:  # an array, or a pattern
            return f"[[{text}]]"
        outer.has_tag = True
        self.hides_sql |= bool(_HIDES_A_DEFAULT.search(text[-200:]))
        return text if self._keeps_optional else ""


def _is_only_text(text: str, position: int) -> bool:
    """Whether brackets within a text are part of it, as in '[[:alpha:]_]'."""
    end = text.find("'", position)
    return text.find("{{", position, len(text) if end < 0 else end) < 0
