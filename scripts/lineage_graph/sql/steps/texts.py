"""A step's SQL as text. A column's expression keeps its literals, but no step may add a secret to the graph."""

import re

from sqlglot import exp

from lineage_graph.redaction import bare_text, masked_address
from lineage_graph.sql.masking import mask
from lineage_graph.sql.query.definitions import MAX_EXPRESSION_LENGTH, Definitions
from lineage_graph.sql.query.parsing import written
from lineage_graph.sql.query.scope import Context
from lineage_graph.sql.steps.secret_texts import HIDDEN, LOGIN, SECRET_COLUMN, without_login
from lineage_graph.sql.units import EPHEMERAL_PREFIX

_PLAIN_TABLE = {"this", "db", "catalog", "alias"}
_TEXTS = (exp.Literal, exp.RawString, exp.ByteString, exp.Heredoc, exp.National, exp.UnicodeString, exp.HexString)
_NEEDS_CARE = re.compile(rf"SELECT |(?i:{LOGIN}|{SECRET_COLUMN.pattern})")


class Texts:
    def __init__(self, context: Context, definitions: Definitions, own_code: str | None) -> None:
        self._context, self._definitions, self._own_code = context, definitions, own_code
        self._cte_names: dict[int, str | None] = {}

    def of(self, node: exp.Expr) -> str:
        text = self._definitions.text_of(node)
        if self._own_code is not None or _NEEDS_CARE.search(text):
            text = written(self._cleaned(node.copy()), self._context.dialect, normalize=True)
        return bounded(text.strip())

    def with_windows(self, text: str, windows: list[exp.Expr]) -> str:
        """With the definitions of the windows that it names."""
        defined = ", ".join(self.of(each).replace(" OVER ", " AS ", 1) for each in windows)
        return bounded(f"{text} WINDOW {defined}" if windows else text)

    def of_source(self, item: exp.Expr, with_alias: bool = True) -> str:
        """An item of FROM, without what is joined to it."""
        given = {name for name, value in item.args.items() if value}
        if type(item) is exp.Table and type(item.this) is exp.Identifier and not (with_alias and given - _PLAIN_TABLE):
            name, alias = masked_address(item.name.removeprefix(EPHEMERAL_PREFIX)), item.alias
            return f"{name} AS {alias}" if with_alias and alias and alias != name else name
        copy = item.copy()
        for name in given & {"joins", "pivots"}:
            copy.set(name, None)
        return bounded(written(self._cleaned(copy), self._context.dialect, normalize=True).strip())

    def cte_name(self, node: exp.Expr) -> str | None:
        """Of the nearest CTE or named subquery around it. None in the outermost query."""
        passed, place, name = [], node.parent, None
        while place is not None:
            if id(place) in self._cte_names:
                name = self._cte_names[id(place)]
                break
            passed.append(id(place))
            alias = place.args.get("alias") if type(place) in (exp.CTE, exp.Subquery, exp.Lateral) else None
            if alias and alias.this:
                name = self._context.part(alias.this)
                break
            place = place.parent
        self._cte_names.update(dict.fromkeys(passed, name))
        return name

    def _cleaned(self, copy: exp.Expr) -> exp.Expr:
        for node in list(copy.walk()):
            if type(node) is exp.Table:
                _shorten(node)
            elif type(node) is exp.Identifier:
                node.set("this", masked_address(node.name))
            elif _is_text(node):
                node.set("this", HIDDEN if _is_compared_with_secret(node) else self._shown(node.name))
            elif type(node) is exp.JSONPathKey and isinstance(node.this, str):
                node.set("this", self._shown(node.this))
        return copy

    def _shown(self, text: str) -> str:
        if self._own_code is not None and text not in self._own_code and not _is_harmless(text):
            return HIDDEN
        return without_login(text)


def bounded(text: str) -> str:
    return text if len(text) < MAX_EXPRESSION_LENGTH else text[: MAX_EXPRESSION_LENGTH - 1] + HIDDEN


def _is_text(node: exp.Expr) -> bool:
    return isinstance(node, _TEXTS) and (type(node) is not exp.Literal or node.is_string)


def _is_compared_with_secret(text: exp.Expr) -> bool:
    comparison = text.find_ancestor(exp.Predicate, exp.Select)
    columns = comparison.find_all(exp.Column) if isinstance(comparison, exp.Predicate) and text.name else ()
    return any(SECRET_COLUMN.search(each.name) for each in columns)


def _is_harmless(text: str) -> bool:
    return mask(text) == text


def _shorten(table: exp.Expr) -> None:
    """The step's inputs have a table's whole id. A function that reads a file or a server may be given a login."""
    if type(table.this) is exp.Identifier:
        table.this.set("this", table.name.removeprefix(EPHEMERAL_PREFIX))
        if re.fullmatch(r"\w+", table.name):
            table.this.set("quoted", False)
        table.set("db", None)
        table.set("catalog", None)
    elif table.this is not None and not any(column.table for column in table.this.find_all(exp.Column)):
        place, *others = [each for each in table.this.dfs() if _is_text(each)] or [None]
        for each in others:
            each.set("this", each.name if _is_harmless(each.name) else HIDDEN)
        if place and (bare := bare_text(place.name)) != place.name:
            place.set("this", bare + HIDDEN)
