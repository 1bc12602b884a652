"""The source columns of a scalar expression."""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from lineage_graph.names import split_name
from lineage_graph.sql import stars
from lineage_graph.sql.dialects import DATE_PARTS
from lineage_graph.sql.references import bind, is_listed
from lineage_graph.sql.relation import AGGREGATED, EXPAND, TRANSFORMED, Field, Relation, Sources, merge
from lineage_graph.sql.scope import Scope, Source

_SET_RETURNING = frozenset(
    f"{kind}_{name}"
    for kind in ("json", "jsonb")
    for name in ("array_elements", "array_elements_text", "each", "each_text", "object_keys", "path_query")
) | {"regexp_split_to_table", "regexp_matches", "string_to_table", "generate_subscripts", "unlist", "stack"}


def field_of(node: exp.Expr, scope: Scope, name: str = "", prefer_aliases: bool = False) -> Field:
    """The field that an expression computes. A bare column is a copy, and keeps its type and definition."""
    while type(node) is exp.Paren:
        node = node.this
    walk = _Walk(scope, prefer_aliases)
    copied = walk.copied_field(node)
    if copied:
        is_aggregate = copied.is_aggregate and copied in scope.aliases.values()
        return Field(name or copied.name, copied.sources, frozenset(), copied.data_type, False, is_aggregate, True,
                     copied.definition, (copied,))  # fmt: skip
    walk.run(node)
    return Field(name, walk.sources, is_aggregate=walk.is_aggregate, definition=node)


def sources_of(node: exp.Expr, scope: Scope, prefer_aliases: bool = False) -> Sources:
    walk = _Walk(scope, prefer_aliases)
    walk.run(node)
    return walk.sources


class _Walk:
    """A loop over a stack, since `a + b + ...` and `x or y or ...` nest thousands deep."""

    __slots__ = ("is_aggregate", "pending", "prefer_aliases", "scope", "sources")

    def __init__(self, scope: Scope, prefer_aliases: bool) -> None:
        self.scope = scope
        self.prefer_aliases = prefer_aliases
        self.sources: Sources = {}
        self.is_aggregate = False
        self.pending: list[tuple[exp.Expr, int]] = []

    def run(self, node: exp.Expr, how: int = TRANSFORMED) -> None:
        pending = self.pending
        pending.append((node, how))
        while pending:
            node, how = pending.pop()
            kind = type(node)
            visit = _VISITORS.get(kind) or _visitor_for(kind)
            visit(self, node, how)

    def copied_field(self, node: exp.Expr, how: int = 0) -> Field | None:
        """The field that `node` merely refers to, if it is a reference."""
        scope, kind = self.scope, type(node)
        if kind is exp.Column:
            found = self._named(node, how)
        elif kind is exp.Columns and not node.args.get("unpack"):
            found = scope.each_column
        elif kind in (exp.Parameter, exp.PositionalColumn) and node.name.isdigit():
            found = self._at_position(int(node.name), scope.as_relation())
        elif kind is exp.DynamicIdentifier and (parts := split_name(node.name)) and node.this.is_string:
            found = bind([scope.context.naming.part(*part) for part in parts], scope)
        else:
            return None
        if found:
            scope.context.bound[id(node)] = found
        return found

    def _named(self, node: exp.Expr, how: int) -> Field | None:
        scope, args = self.scope, node.args
        context, this = scope.context, args["this"]
        qualifiers = [context.part(args[k]) for k in ("catalog", "db", "table") if args.get(k)]
        if type(this) is exp.Parameter and this.name.isdigit():
            source = scope.find_source(tuple(map(context.naming.key, qualifiers)))
            return self._at_position(int(this.name), source.relation if source else scope.as_relation())
        if type(this) is not exp.Identifier:
            return None
        name, in_aggregate = context.part(this), bool(how & AGGREGATED)
        if self.prefer_aliases and not qualifiers and not in_aggregate:
            alias = scope.aliases.get(context.naming.key(name))
            if alias:
                return alias
        return bind([*qualifiers, name], scope, in_aggregate)

    def _at_position(self, position: int, relation: Relation) -> Field:
        if relation.is_open or position > len(relation.fields):
            return Field(f'"${position}"', merge({}, relation.all_sources(), TRANSFORMED))
        self.scope.context.needs.fix_positions(relation.fields[:position])
        return relation.fields[position - 1]

    def children(self, node: exp.Expr, how: int) -> None:
        pending = self.pending
        for value in node.args.values():
            if type(value) is list:
                pending += [(item, how) for item in value if isinstance(item, exp.Expr)]
            elif isinstance(value, exp.Expr):
                pending.append((value, how))

    def skip(self, node: exp.Expr, how: int) -> None:
        pass

    def reference(self, node: exp.Expr, how: int) -> None:
        found = self.copied_field(node, how)
        if found:
            merge(self.sources, found.sources, how)
            self.is_aggregate |= found.is_aggregate and found in self.scope.aliases.values()
        elif node.is_star or type(node) is exp.Columns:
            self.star(node, how)
        elif type(node) is exp.DynamicIdentifier:
            self.scope.context.doubt("names a column through identifier() and a variable")
            merge(self.sources, self.scope.as_relation().all_sources(), how)

    def star(self, node: exp.Expr, how: int) -> None:
        merge(self.sources, stars.expand(node, self.scope, field_of).all_sources(), how)

    def aggregate(self, node: exp.Expr, how: int) -> None:
        self.is_aggregate = True
        counts_rows = type(node) is exp.Count and (node.this is None or node.this.is_star)
        if not counts_rows:
            self.children(node, how | AGGREGATED)

    def aggregate_clause(self, node: exp.Expr, how: int) -> None:
        self.children(node, how | AGGREGATED)

    def window(self, node: exp.Expr, how: int) -> None:
        """A window function aggregates nothing away, though its arguments may."""
        function = node.this
        while isinstance(function, exp.Filter | exp.IgnoreNulls | exp.RespectNulls | exp.WithinGroup):
            if function.expression:
                self.pending.append((function.expression, how))
            function = function.this
        if not (type(function) is exp.Count and (function.this is None or function.this.is_star)):
            self.children(function, how)
        seen = set()
        spec: exp.Expr | None = node
        while spec is not None and id(spec) not in seen:
            seen.add(id(spec))
            keys = [*(spec.args.get("partition_by") or ()), spec.args.get("order"), spec.args.get("spec")]
            self.pending += [(key, how) for key in keys if key]
            base = spec.args.get("alias")
            spec = self.scope.windows.get(self.scope.context.key(base)) if base else None

    def subquery(self, node: exp.Expr, how: int) -> None:
        """Whatever picks the subquery's rows decides the value."""
        relation = self.scope.context.resolve_query(node, self.scope)
        merge(self.sources, relation.rows, how)
        if type(node.parent) is exp.Exists:
            return
        merge(self.sources, relation.all_sources(), how)
        if type(node.parent) is not exp.Array or node.args.get("kind") != "STRUCT":
            self.scope.context.needs.fix_positions(relation.fields)

    def comprehension(self, node: exp.Expr, how: int) -> None:
        """[x + 1 for x in xs if x > 0]"""
        context = self.scope.context
        items = sources_of(node.args["iterator"], self.scope)
        variables = [node.expression, node.args.get("position")]
        inner = self.scope.child()
        inner.add(Source((), Relation([Field(context.part(each), items) for each in variables if each])))
        merge(self.sources, items, how)
        for part in filter(None, (node.this, node.args.get("condition"))):
            merge(self.sources, sources_of(part, inner), how)

    def dot(self, node: exp.Expr, how: int) -> None:
        """In `name.upper()`, sqlglot leaves `name` a bare identifier, as it does a lambda's parameter."""
        path = _identifiers(node.this) if isinstance(node.expression, exp.Func) else None
        if path and not _is_lambda_parameter(path[0]):
            context = self.scope.context
            first = context.key(path[0])
            is_table = len(path) > 1 and self.scope.find_source((first,))
            if is_table or is_listed(first, self.scope) or first in self.scope.aliases:
                merge(self.sources, bind([context.part(each) for each in path], self.scope).sources, how)
        self.children(node, how)

    def function(self, node: exp.Expr, how: int) -> None:
        """One that sqlglot does not know."""
        name = node.name.lower()
        if name in _SET_RETURNING:
            self.expand(node, how)
            return
        is_temporal = self.scope.context.dialect.bare_date_parts and ("date" in name or "time" in name)
        for position, argument in enumerate(node.expressions):
            is_keyword = is_temporal and position == 0 and type(argument) is exp.Column and not argument.table
            if not (is_keyword and argument.name.lower() in DATE_PARTS and len(node.expressions) > 1):
                self.pending.append((argument, how))

    def keyword(self, node: exp.Expr, how: int) -> None:
        """sqlglot takes any date unit for a keyword, as in date_trunc(grain, ts) where grain is a column."""
        name = node.name.lower()
        if node.arg_key == "unit" and name not in DATE_PARTS and is_listed(name, self.scope):
            merge(self.sources, bind([name], self.scope).sources, how)

    def expand(self, node: exp.Expr, how: int) -> None:
        """A function in the select list that makes rows, such as unnest."""
        arguments = _Walk(self.scope, self.prefer_aliases)
        for argument in node.iter_expressions():
            arguments.run(argument, how)
        merge(self.sources, arguments.sources)
        merge(self.scope.rows, arguments.sources, EXPAND)


def _identifiers(node: exp.Expr) -> list[exp.Expr] | None:
    if type(node) is exp.Identifier:
        return [node]
    if type(node) is exp.Dot and type(node.expression) is exp.Identifier and (head := _identifiers(node.this)):
        return [*head, node.expression]
    return None


def _is_lambda_parameter(identifier: exp.Expr) -> bool:
    function = identifier.find_ancestor(exp.Lambda)
    while function:
        if any(parameter.name == identifier.name for parameter in function.expressions):
            return True
        function = function.find_ancestor(exp.Lambda)
    return False


_Visitor = Callable[[_Walk, exp.Expr, int], None]
_BY_BASE_CLASS: list[tuple[Any, _Visitor]] = [
    ((exp.Column, exp.Columns, exp.Parameter, exp.PositionalColumn, exp.DynamicIdentifier), _Walk.reference),
    ((exp.Literal, exp.Identifier, exp.DataType, exp.Null, exp.Boolean), _Walk.skip),
    (exp.Star, _Walk.star),
    ((exp.Select, exp.SetOperation, exp.Subquery), _Walk.subquery),
    (exp.Window, _Walk.window),
    (exp.AggFunc, _Walk.aggregate),
    ((exp.Filter, exp.WithinGroup), _Walk.aggregate_clause),
    (exp.Comprehension, _Walk.comprehension),
    (exp.Dot, _Walk.dot),
    (exp.Anonymous, _Walk.function),
    (exp.Var, _Walk.keyword),
    ((exp.Explode, exp.ExplodingGenerateSeries, exp.Inline), _Walk.expand),
]
_VISITORS: dict[type, _Visitor] = {}


def _visitor_for(kind: type) -> _Visitor:
    visit = next((visit for base, visit in _BY_BASE_CLASS if issubclass(kind, base)), _Walk.children)
    _VISITORS[kind] = visit
    return visit
