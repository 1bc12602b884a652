"""Which texts in a step may be secrets. It needs no parser, since SQL in YAML is stored as it was written."""

import re

from lineage_graph.redaction import bare_text

HIDDEN = "…"
LOGIN = r"://|jdbc:|(?:password|pwd|secret|token|key)="
SECRET_COLUMN = re.compile(r"passw|pwd|secret|token|credential|(?:api|access|private|licen[cs]e)_?key", re.IGNORECASE)
_MAY_LOG_IN = re.compile(LOGIN, re.IGNORECASE)
_PIECE = re.compile(
    r"""(?P<name>\b(?:TimeDimension|Dimension|Entity|Metric)\((?:['"]\w+['"]|[\w\s,=\[\]])*\))"""
    r"""|'(?P<text>(?:''|\\.|[^'])*)(?:'|$)|(?P<tag>\$\w*\$)(?P<raw>.*?)(?P=tag)|(?P<comment>--[^\n]*|/\*.*?\*/)""",
    re.DOTALL,
)


def without_login(text: str) -> str:
    bare = bare_text(text) if _MAY_LOG_IN.search(text) else text
    return text if bare == text else bare + HIDDEN


def fit_to_store(sql: str) -> str:
    """Without comments and logins. If it names a column like a password, it loses all its texts."""
    names_secret = SECRET_COLUMN.search(_PIECE.sub(lambda found: found["name"] or " ", sql))

    def shown(found: re.Match[str]) -> str:
        if not (text := found["text"] or found["raw"]):
            return " " if found["comment"] else found[0]
        kept = HIDDEN if names_secret else without_login(text)
        return found[0] if kept == text else f"'{kept}'"

    return _PIECE.sub(shown, sql).strip()
