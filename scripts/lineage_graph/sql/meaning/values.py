"""The term of each column and expression."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from sqlglot import exp

from lineage_graph.hashing import content_hash
from lineage_graph.names import unquote
from lineage_graph.sql.meaning.layout import conjuncts, items_of, selects_around, step_into_branch, steps_into
from lineage_graph.sql.meaning.reading import Reading
from lineage_graph.sql.meaning.terms import Step, Term, fixed, in_any_order, scalar
from lineage_graph.sql.query.dialects import DATE_PARTS
from lineage_graph.sql.query.relation import ANY_COLUMN, TRANSFORMED, Field, Origin

_SPELLING = frozenset({"quoted", "with_", "nested"})
_WITH_KEYWORDS = (exp.Var, exp.Anonymous, exp.AnonymousAggFunc, exp.Join, exp.Window, exp.WindowSpec, exp.Trim)
_SYMMETRIC = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ)
_MIRRORED: dict[type, str] = {exp.GT: "lt", exp.GTE: "lte"}
_COMPARISONS = (*_SYMMETRIC, *_MIRRORED, exp.LT, exp.LTE)
_QUERIES = (exp.Select, exp.SetOperation, exp.Subquery)
# A function that we do not know may be an aggregate.
_NOT_OF_ONE_ROW = (exp.Anonymous, exp.Rand, exp.Uuid, exp.Explode, exp.ExplodingGenerateSeries, exp.NextValueFor)
# These put a bare column's name into the value, as a field's.
_NAMING = frozenset(
    {"struct_insert", "struct_update", "union_value", "alias", "xmlforest", "xmlattributes", "formatrow"}
)
_AFTER_WINDOWS = ("qualify", "distinct", "limit", "offset")


class Names(NamedTuple):
    """What the other side calls an input."""

    table: Callable[[str], str] = lambda table: table
    column: Callable[[str, str], str] = lambda table, column: column


class Values(ABC):
    """Unless `is_exact`, a value leaves out which rows it is of. That is for where the rows are known to differ."""

    def __init__(self, reading: Reading, names: Names, is_exact: bool) -> None:
        self.reading, self.names, self.is_exact = reading, names, is_exact
        self._context = reading.context
        self._columns: dict[Field, Term] = {}
        self._steps: dict[int, dict[int, Step]] = {}

    @abstractmethod
    def rows(self, query: exp.Expr) -> Term: ...

    @abstractmethod
    def rows_seen_by(self, select: exp.Expr, is_window: bool) -> Term:
        """Those that its aggregates, or its window functions, work on."""

    def column(self, column: Field) -> Term:
        if column not in self._columns:
            self._columns[column] = self._column(column)
        return self._columns[column]

    def _column(self, column: Field) -> Term:
        if column.origin:
            return self._read(column, column.origin)
        if column.branches and not column.member:
            parts = [self.column(branch) for branch in column.branches]
            return parts[0] if len(parts) == 1 else fixed("merged", parts)
        if column.branches:
            return scalar(f"member {column.member}", [self.column(column.branches[0])])
        if column.definition is None:
            return self._input(column)
        term = self.expression(column.definition)
        if self._context.has_columns_function and column.definition.find(exp.Columns):  # one item, many columns
            return fixed(f"for {sorted(each.name for each in column.sources)}", [term])
        if type(column.definition.parent) is exp.Aliases:
            return fixed(f"part {column.name}", [term, self._whole_text])
        return fixed(f"member {column.member}", [term]) if column.member else term

    def _read(self, column: Field, origin: Origin) -> Term:
        item, inner = origin.item, column.branches[0]
        meant = self._context.opened.get(id(item), item.this if type(item) is exp.Lateral else item)
        if meant is None:  # a recursive CTE's own rows, whose term has all of its columns
            term = fixed(f"column {origin.position} of itself")
        elif isinstance(meant, (str, exp.Query, exp.Values)) or (inner.origin and type(item) is exp.Pivot):
            term = self.column(inner)
        else:  # a table function or a pivot: the rows' term has its arguments
            is_listed = origin.position is not None and item.alias_column_names
            term = fixed(f"result {origin.position if is_listed else column.name}")
        if not self.is_exact:
            return term
        if isinstance(item.parent, exp.SetOperation):
            return term.through(step_into_branch(item))
        if isinstance(item, exp.Pivot | exp.MatchRecognize):
            return term.through(Step(0, True))
        select = item.parent_select
        if select and id(select) not in self._steps:
            self._steps[id(select)] = steps_into(select)
        step = self._steps.get(id(select), {}).get(id(item))
        return term.through(step) if step else term

    def _input(self, column: Field) -> Term:
        """An input's column, or a name that is none, such as a lambda's variable."""
        sources = column.sources
        names = {self.names.column(*source) for source in sources}
        if len(names) > 1 or ANY_COLUMN in names or any(bits & TRANSFORMED for bits in sources.values()):
            return fixed(f"unknown {column.name} {sorted(names)}", [self._whole_text])
        tables = sorted(self.names.table(source.table) for source in sources) if self.is_exact else []
        name = min(names, default=column.name)
        return fixed(f"column {name} {tables}", node=exp.column(unquote(name)) if sources else None)

    def expression(self, node: exp.Expr) -> Term:
        while type(node) is exp.Paren:
            node = node.this
        kind = type(node)
        if (bound := self._context.bound.get(id(node))) and kind is not exp.Columns:
            return self._reference(node, bound)
        if kind in (exp.And, exp.Or):
            return scalar(node.key, in_any_order(map(self.expression, conjuncts(node, kind))), node)
        if kind in _COMPARISONS and _can_swap(node):
            sides = [self.expression(node.this), self.expression(node.expression)]
            sides = in_any_order(sides) if kind in _SYMMETRIC else sides[::-1] if kind in _MIRRORED else sides
            return scalar(_MIRRORED.get(kind, node.key), sides, node)
        if kind is exp.In and node.expressions:
            head, parts = self.arguments(node, without=("expressions",))
            return scalar(head, [*parts, scalar("list", in_any_order(map(self.expression, node.expressions)))], node)
        if isinstance(node, _QUERIES):
            fields = [] if type(node.parent) is exp.Exists else self.reading.fields(node)
            columns = self.named(fields) if _keeps_names(node) else map(self.column, fields)
            return fixed("query", [self.rows(node), *columns], node)
        if kind is exp.Window:
            return self._window(node)
        if type(node.parent) is exp.SemanticView and isinstance(table := self._context.opened.get(id(node)), str):
            return fixed(f"table {self.names.table(table)}")
        head, parts = self.arguments(node)
        parts += self._unbound(node)
        head += "".join(f" named {name}" for name in _names_taken(node))
        if isinstance(node, exp.AggFunc) and not _is_windowed(node):
            return self._over_rows(fixed(head, parts, node), node, is_window=False)
        return fixed(head, parts, node) if isinstance(node, _NOT_OF_ONE_ROW) else scalar(head, parts, node)

    def arguments(self, node: exp.Expr, without: Container[str] = ()) -> tuple[str, list[Term]]:
        """All that a node holds: its kind, flags and texts, and the terms of its children."""
        words, parts = [node.key], []
        is_caseless = isinstance(node, _WITH_KEYWORDS) or (type(node) is exp.Identifier and not node.quoted)
        for name, value in sorted(node.args.items()):
            if value is None or value is False or name in _SPELLING or name in without:
                continue
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, exp.Expr):
                    words.append(f"bare {name}" if _is_bare_predicate(each) else name)
                    parts.append(self.expression(each))
                else:
                    words.append(f"{name}={str(each).lower() if is_caseless else each!r}")
        return " ".join(words), parts

    def inputs(self, select: exp.Expr | None, alias: str | None = None) -> list[Term]:
        """Each column in sight, with its name and in order, for what uses columns without naming them."""
        items = (item for item in items_of(select) if alias in (None, item.alias_or_name.lower()))
        return self.named([each for item in items for each in self.reading.fields_from(item)])

    def named(self, fields: list[Field]) -> list[Term]:
        return [fixed(f"as {each.name}", [self.column(each)]) for each in fields]

    def _reference(self, node: exp.Expr, column: Field) -> Term:
        is_bare = not (column.origin or column.branches or column.definition)
        rows = (self.inputs(select, node.name.lower()) for select in selects_around(node)) if is_bare else ()
        if whole_row := next(filter(None, rows), None):
            term = fixed("row", whole_row, node)
            return fixed("of", [term, self._whole_text]) if len(list(selects_around(node))) > 1 else term
        term = self.column(column)
        if not term.parts and not isinstance(term.node, exp.Literal):
            term = term._replace(node=node if type(node) is exp.Column else term.node)
        holder, selects = _holder(column), list(selects_around(node))
        levels = next((level for level, select in enumerate(selects) if select is holder), 0)
        if levels and self.is_exact:
            term = fixed(f"outer {levels}", [term], node)
        return fixed("(+)", [term], node) if node.args.get("join_mark") else term

    def _unbound(self, node: exp.Expr) -> list[Term]:
        """What a node may stand for though the resolver bound no column to it, as `name` in `name.upper()`."""
        if isinstance(node, exp.Star | exp.Columns):
            return (
                []
                if type(node.parent) is exp.Count and not any(node.args.values())
                else self.inputs(node.parent_select)
            )
        name = node.name.lower() if isinstance(node, exp.Identifier | exp.Var) else None
        if name is None or (type(node) is exp.Var and name in DATE_PARTS) or not (select := node.parent_select):
            return []
        seen = (
            each
            for around in selects_around(node)
            for item in items_of(around)
            for each in self.reading.fields_from(item)
        )
        # A select alias too, unless the name is part of it.
        ancestors = {id(each) for each in _ancestors(node)}
        aliases = (
            each for each in self.reading.fields(select) if each.definition and id(each.definition) not in ancestors
        )
        own = [each for each in aliases if not each.branches and type(node.parent) is exp.Dot]
        return [self.column(each) for each in (*seen, *own) if unquote(each.name).lower() == name]

    def _window(self, node: exp.Expr) -> Term:
        """With what it takes from a named window."""
        select = node.parent_select
        named = {
            each.name.lower(): each for around in selects_around(node) for each in around.args.get("windows") or ()
        }
        named |= {each.name.lower(): each for each in (select and select.args.get("windows")) or ()}
        parts: dict[str, Any] = {}
        window: exp.Expr | None = node
        while window:
            parts = {name: value for name, value in window.args.items() if value} | parts
            window = named.pop(window.alias.lower(), None)
        keys = fixed("partition", in_any_order(map(self.expression, parts.get("partition_by", ()))))
        present = [name for name in ("this", "order", "spec") if name in parts]
        head = f"window {present} {parts.get('first')} {str(node.args.get('over')).lower()}"
        term = fixed(head, [keys, *(self.expression(parts[name]) for name in present)], node)
        return self._over_rows(term, node, is_window=True)

    def _over_rows(self, term: Term, node: exp.Expr, is_window: bool) -> Term:
        select = node.parent_select
        is_clause = isinstance(node.find_ancestor(exp.Select, exp.Pivot, exp.MatchRecognize), exp.Select)
        if not (self.is_exact and select and is_clause):
            return term
        return term._replace(digest=content_hash([term.digest, self.rows_seen_by(select, is_window).digest]))

    @cached_property
    def _whole_text(self) -> Term:
        """For what is not understood: any edit but of layout may change that."""
        return fixed(content_hash(word for tree in self.reading.trees for word in self._words(tree)))

    def _words(self, tree: exp.Expr) -> Iterator[object]:
        for node in tree.dfs():
            table = self._context.opened.get(id(node.parent))
            if type(node) is exp.Identifier and isinstance(table, str):
                yield self.names.table(table) if node.arg_key == "this" else ""
            elif type(node) is exp.Identifier:
                yield node.arg_key, self._context.part(node)
            else:
                own = {k: v for k, v in node.args.items() if v and not isinstance(v, exp.Expr | list)}
                yield node.key, node.arg_key, node.index, sorted(own.items())


def _names_taken(node: exp.Expr) -> list[str]:
    """As `struct_pack(a)` makes a field called a."""
    if isinstance(node, exp.Struct | exp.ArraysZip) or (type(node) is exp.Anonymous and node.name.lower() in _NAMING):
        arguments = (each.unnest() for each in node.expressions)
        return [each.name.lower() for each in arguments if isinstance(each, exp.Column | exp.Dot)]
    return []


def _keeps_names(query: exp.Expr) -> bool:
    """As `select as struct` and `for json` do."""
    return any(select.args.get("kind") or select.args.get("for_") for select in query.find_all(exp.Select))


def _holder(column: Field) -> exp.Expr | None:
    """The SELECT in whose FROM or select list a field stands."""
    while column.branches and not column.origin:
        column = column.branches[0]
    node = column.origin.item if column.origin else column.definition
    return node.parent_select if node else None


def _ancestors(node: exp.Expr | None) -> Iterator[exp.Expr]:
    while node:
        yield node
        node = node.parent


def _is_bare_predicate(node: exp.Expr) -> bool:
    """As in `a = b is null`, which sqlglot groups otherwise than some engines do."""
    kinds = exp.Predicate | exp.Not
    is_operand = isinstance(node.parent, exp.Predicate) and not isinstance(node, exp.SubqueryPredicate)
    return is_operand and isinstance(node, kinds)


def _can_swap(comparison: exp.Expr) -> bool:
    """Snowflake's MATCH_CONDITION takes its left table on the left."""
    nodes = (comparison, comparison.this, comparison.expression)
    return not any(map(_is_bare_predicate, nodes)) and comparison.arg_key != "match_condition"


def _is_windowed(function: exp.Expr) -> bool:
    while function.arg_key == "this" and isinstance(
        function.parent, exp.Filter | exp.IgnoreNulls | exp.RespectNulls | exp.WithinGroup
    ):
        function = function.parent
    return function.arg_key == "this" and type(function.parent) is exp.Window
