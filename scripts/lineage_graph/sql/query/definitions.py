"""How a query is defined: as text for people, and as hashes that ignore mere spelling."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sqlglot import exp

from lineage_graph.hashing import content_hash
from lineage_graph.sql.query.parsing import written
from lineage_graph.sql.query.relation import CERTAIN, Field
from lineage_graph.sql.query.scope import Context

MAX_EXPRESSION_LENGTH = 2000
_SPELLING = frozenset({"alias", "quoted", "with_", "nested"})
_DEFAULTS = {("kind", "inner"), ("kind", "outer")}  # `inner join` is `join`
_CASED = (exp.Literal, exp.JSONPathKey, exp.RawString, exp.ByteString, exp.Heredoc, exp.National, exp.UnicodeString)
_QUERIES = (exp.Select, exp.SetOperation)
_WHOLE_NUMBERS = (exp.Count, exp.Year, exp.Month, exp.Day, exp.Length, exp.DateDiff, exp.RowNumber)
_TEXTS = (exp.DPipe, exp.Concat, exp.ConcatWs, exp.Upper, exp.Lower, exp.ToChar, exp.TimeToStr, exp.MD5)


class Definitions:
    """No hash covers the names of CTEs and aliases, or comments."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._hashes: dict[Field, str] = {}
        self._shapes: dict[int, str] = {}
        self._texts: dict[int, str] = {}

    def text(self, column: Field) -> str | None:
        """The last expression that computed it; None for a copy."""
        node = _definition(column)
        return None if node is None else self.text_of(node)

    def text_of(self, node: exp.Expr) -> str:
        if id(node) not in self._texts:
            self._texts[id(node)] = written(node, self._context.dialect, normalize=True)[:MAX_EXPRESSION_LENGTH]
        return self._texts[id(node)]

    def evident_type(self, column: Field) -> str | None:
        """Its type, where the expression alone tells."""
        node = _definition(column)
        while isinstance(node, exp.Paren | exp.Case | exp.If | exp.Coalesce | exp.Max | exp.Min):
            node = node.args["ifs"][0] if type(node) is exp.Case else node.args.get("true") or node.this
        if isinstance(node, exp.Cast):
            return written(node.to, self._context.dialect).lower()
        if isinstance(node, _TEXTS) or (type(node) is exp.Literal and node.is_string):
            return "text"
        if isinstance(node, _WHOLE_NUMBERS):
            return "whole number"
        return "boolean" if isinstance(node, exp.Predicate | exp.Connector | exp.Not | exp.Boolean) else None

    def logic_hash(self, column: Field) -> str:
        """Covers every step from the input columns."""
        known = self._hashes.get(column)
        if known is None:
            self._hashes[column] = ""  # a recursive CTE comes back here
            known = self._hashes[column] = self._hash(column)
        return known

    def rows_hash(self) -> str:
        """Covers all that decides the rows: tables, joins, filters and grain, but no column that is only output."""
        return self._shape(self._context.tree, is_outermost=True) if self._context.tree else ""

    def grouping_faults(self) -> Iterator[str]:
        """A bare column beside an aggregate, which no key of the GROUP BY covers."""
        for select in self._context.tree.find_all(exp.Select) if self._context.tree else ():
            group, fields = select.args.get("group"), self._fields(select)
            is_plain = not group or (
                not group.args.get("all") and not group.find(exp.Rollup, exp.Cube, exp.GroupingSets)
            )
            if not is_plain or not (group or any(_aggregates(select, each) for each in fields)):
                continue
            keys = {token for key in (group.expressions if group else ()) for token in self._tokens([key])}
            for item in (each.unalias() for each in select.expressions):
                bound = self._context.bound.get(id(item))
                if bound and not bound.is_aggregate and bound.sources and not keys >= set(self._tokens([item])):
                    yield f"selects column {bound.name}, which is neither grouped nor aggregated"

    def _hash(self, column: Field) -> str:
        if len(column.branches) == 1 and column.sources == column.branches[0].sources and not column.member:
            copied = self.logic_hash(column.branches[0])
            return content_hash([copied, column.side]) if column.side else copied
        if column.branches:
            tokens = [self.logic_hash(branch) for branch in column.branches]
        elif column.definition is not None:
            tokens = self._tokens([column.definition])
        else:  # an input's column, or else what a whole row or a table function gives
            tokens = sorted(source.name for source in column.sources)
            tokens += self._all_columns if len(column.sources) > 1 else []
            tokens += [] if list(column.sources.values()) in ([0], [CERTAIN]) else [column.name]
        return content_hash(tokens + [column.member] * bool(column.member))

    def _shape(self, query: exp.Expr, is_outermost: bool = False) -> str:
        if id(query) not in self._shapes:
            self._shapes[id(query)] = ""
            parts = self._shape_parts(query, is_outermost)
            self._shapes[id(query)] = parts[0] if len(parts) == 1 else content_hash(parts)
        return self._shapes[id(query)]

    def _shape_parts(self, query: exp.Expr, is_outermost: bool) -> list[str]:
        """One part where the query only passes its input's rows on, as `select * from final` does."""
        args = {name: value for name, value in query.args.items() if value and name not in _SPELLING}
        if is_outermost and not args.keys() & {"limit", "offset", "distinct"}:
            args.pop("order", None)
        if isinstance(query, exp.SetOperation):
            parts = [query.key, self._shape(args.pop("this")), self._shape(args.pop("expression"))]
            if type(query) is exp.Except:  # its fields are only those on the left
                parts += map(self.logic_hash, [*self._fields(query), *self._fields(query.expression)])
        elif type(query) is exp.Select:
            items = args.pop("expressions", [])
            parts = [self._source(args.pop("from_").this) if "from_" in args else "nothing"]
            parts += self._tokens(item for item in items if _changes_rows(item, query))
            parts += ["aggregate"] * ("group" not in args and any(_aggregates(query, f) for f in self._fields(query)))
        elif type(query) is exp.Subquery:
            parts = [self._shape(args.pop("this"), is_outermost)]
        else:
            return [content_hash(self._tokens(query.iter_expressions()) + self._all_columns)]
        if args.get("distinct") or type(query) in (exp.Except, exp.Intersect):
            parts += sorted(map(self.logic_hash, self._fields(query)))
        elif "group" in args and args["group"].args.get("all"):
            parts += sorted(self.logic_hash(each) for each in self._fields(query) if not each.is_aggregate)
        if "order" in args and any(key.name.lower() == "all" or key.is_star for key in args["order"].expressions):
            parts += map(self.logic_hash, self._fields(query))
        if args.keys() & {"match", "pivots"} or any(join.method == "NATURAL" for join in args.get("joins", ())):
            parts += self._all_columns
        return parts + self._tokens(value for name, value in sorted(args.items()) for value in (name, value))

    def _source(self, item: exp.Expr) -> str:
        if type(item) in (exp.Final, exp.Stream):
            return content_hash([item.key, self._source(item.this)])
        if type(item) is not exp.Table:
            return self._shape(item) if type(item) is exp.Subquery else content_hash(self._tokens([item]))
        meant = self._context.opened.get(id(item), content_hash(self._tokens([item.this])))
        named = self._shape(meant) if isinstance(meant, exp.Expr) else meant or "itself"
        others = self._tokens(
            v for k, v in sorted(item.args.items()) if v and k not in ("this", "db", "catalog", "alias")
        )
        others += self._all_columns if meant is None or item.args.get("pivots") else []
        return content_hash([named, *others]) if others else named

    def _fields(self, query: exp.Expr) -> list[Field]:
        output = self._context.outputs.get(id(query))
        return output.fields if output else []

    @cached_property
    def _all_columns(self) -> list[str]:
        """Every computed column of the whole query, for what uses columns without naming them."""
        fields = (each for output in self._context.outputs.values() for each in output.fields)
        definitions = {id(each.definition): each.definition for each in fields if each.definition is not None}
        return sorted(
            {re.sub(r"\w+\.", "", written(node, self._context.dialect, True)) for node in definitions.values()}
        )

    def _tokens(self, roots: Iterable[object]) -> list[str]:
        context, tokens, pending = self._context, [], list(roots)
        while pending:
            node = pending.pop()
            kind = type(node)
            if isinstance(node, list):
                pending += node
            elif not isinstance(node, exp.Expr):
                tokens.append(str(node))
            elif bound := context.bound.get(id(node)) or self._output_named(node):
                side = context.sides and context.sides.get(id(node))
                tokens.append(content_hash([self.logic_hash(bound), side]) if side else self.logic_hash(bound))
            elif kind is exp.Paren:
                pending.append(node.this)
            elif kind in (exp.Identifier, exp.Var):
                tokens += [node.name.lower(), *(self._join_keys(node) if node.arg_key == "using" else ())]
            elif kind is exp.Table or (kind is exp.Subquery and isinstance(node.parent, exp.Join | exp.Lateral)):
                tokens.append(self._source(node))
            elif isinstance(node, _QUERIES):
                tokens += [self._shape(node), *map(self.logic_hash, self._fields(node))]
            elif kind in (exp.Star, exp.Columns) and type(node.parent) is not exp.Count:
                tokens += [written(node, context.dialect, True), *self._all_columns]
            else:
                tokens.append(node.key)
                pending += _named_window(node) if kind is exp.Window and node.alias else ()
                for name, value in sorted(node.args.items()):
                    if name not in _SPELLING and value is not None and value is not False and value != []:
                        is_keyword = isinstance(value, str) and not isinstance(node, _CASED)
                        pair = name, value.lower() if is_keyword else value
                        pending += () if is_keyword and pair in _DEFAULTS else pair
        return tokens

    def _output_named(self, node: exp.Expr) -> Field | None:
        """What `group by 1` or `order by total` means."""
        if type(node.parent) not in (exp.Group, exp.Ordered) or type(node) not in (exp.Literal, exp.Column):
            return None
        query = node.find_ancestor(*_QUERIES, exp.Window)
        fields = self._fields(query) if query else []
        if node.is_int:
            return fields[int(node.name) - 1] if 0 < int(node.name) <= len(fields) else None
        return next((each for each in fields if each.name.strip('"').lower() == node.name.lower()), None)

    def _join_keys(self, name: exp.Expr) -> list[str]:
        """USING binds no node, so take each computed column of that name."""
        fields = (each for output in self._context.outputs.values() for each in output.fields)
        namesakes = (each for each in fields if each.name.strip('"').lower() == name.name.lower())
        return sorted({self.logic_hash(each) for each in namesakes} - {content_hash([self._context.part(name)])})


def _definition(column: Field) -> exp.Expr | None:
    pending, seen = [column], {column}
    while pending:
        each = pending.pop()
        if each.definition is not None:
            return each.definition
        fresh = [branch for branch in reversed(each.branches) if branch not in seen]
        seen.update(fresh)
        pending += fresh
    return None


def _named_window(window: exp.Expr) -> list[object]:
    """The place of the one that it builds on. The rows' hash has each one's definition."""
    select = window.parent_select
    names = [each.name.lower() for each in (select and select.args.get("windows")) or ()]
    return [place for place, name in enumerate(names) if place and name == window.alias.lower()]


def _aggregates(select: exp.Expr, column: Field) -> bool:
    node = column.definition
    return column.is_aggregate and node is not None and node.parent_select is select and not node.find(exp.Window)


def _changes_rows(item: exp.Expr, select: exp.Expr) -> bool:
    """A function that gives rows, or `a.*` in a self-join, whose columns do not show which side it is."""
    if type(item) is exp.Column and item.is_star:
        names = [table.name for table in select.find_all(exp.Table) if table.parent_select is select]
        return len(names) != len(set(names))
    return type(item) is not exp.Column and bool(item.find(exp.Explode, exp.ExplodingGenerateSeries, exp.Inline))
