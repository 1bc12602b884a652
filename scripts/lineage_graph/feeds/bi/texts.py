"""Formulas as they may be stored: with no comment or login, and with no text at all if literals are masked."""

import re

from lineage_graph.redaction import bare_text, masked_expression
from lineage_graph.sql.query.definitions import MAX_EXPRESSION_LENGTH
from lineage_graph.sql.query.dialects import dialect_for
from lineage_graph.sql.steps.texts import bounded

_PIECE = (
    r"""(?P<name>\[(?:[^\]\n'"]|(?<=\w)['"]){0,200}\])"""  # as in [Buyer's name]
    r"""|(?P<text>'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?)|/\*.*?(?:\*/|$)|"""
)
_IN_SQL = re.compile(_PIECE + r"--[^\n]*", re.DOTALL)
_IN_FORMULA = re.compile(_PIECE + r"(?:--\s|//)[^\n]*", re.DOTALL)
_MAY_LOG_IN = re.compile(r"://|jdbc:|(?:password|pwd|secret|token|key)=", re.IGNORECASE)


def on_one_line(label: str) -> str:
    """Without control characters, or half an emoji that a tool cut short."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", label).split())


class Texts:
    def __init__(self, masks_literals: bool) -> None:
        self._masks = masks_literals

    def of_query(self, sql: str | None, engine: str) -> str | None:
        """A piece that the resolver wrote."""
        dialect = dialect_for(engine)
        return masked_expression(sql, dialect.name) if sql and dialect and self._masks else sql

    def of_formula(self, text: str, sql: tuple[str, str] | None) -> str:
        """`sql` is the SQL in it, with its engine. In a tool's own language, double quotes may hold a text too."""
        is_sql, text = sql and sql[0].strip() == text.strip(), text[: 4 * MAX_EXPRESSION_LENGTH]
        if not (is_sql and self._masks):
            text = (_IN_SQL if sql else _IN_FORMULA).sub(self._piece, text)
        return bounded(" ".join((self.of_query(text, sql[1]) or "" if sql else text).split()))

    def _piece(self, found: re.Match[str]) -> str:
        if not found["text"]:
            return found["name"] or " "
        if self._masks:
            return "'…'"
        quote, inner = found[0][0], found[0][1:].removesuffix(found[0][0])
        bare = bare_text(inner) if _MAY_LOG_IN.search(inner) else inner
        return found[0] if bare == inner else f"{quote}{bare}…{quote}"
