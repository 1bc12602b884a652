"""One SELECT: its columns, and the clauses that decide its rows."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from lineage_graph.sql.query import clickhouse, stars, structs
from lineage_graph.sql.query.expressions import sources_of
from lineage_graph.sql.query.joins import read_from
from lineage_graph.sql.query.match_recognize import match_recognize
from lineage_graph.sql.query.projections import project
from lineage_graph.sql.query.relation import DISTINCT, FILTER, GROUP, JOIN, LIMIT, Field, Relation, Sources, merge
from lineage_graph.sql.query.scope import Scope, Source

_CLAUSE_NAMES = """
    with_ expressions from_ joins laterals match windows where connect group having qualify distinct order sort
    cluster distribute limit offset exclude kind hint sample locks prewhere settings format options for_
"""
_CLAUSES = frozenset(_CLAUSE_NAMES.split())


def resolve_select(select: exp.Expr, outer: Scope) -> Relation:
    args, scope = select.args, outer.child()
    context, rows = scope.context, scope.rows
    for clause, value in args.items():
        if value and clause not in _CLAUSES:
            context.doubt(f"has a {clause.strip('_').upper()} clause, which is not understood")
    scope.sees_aliases, scope.correlates, scope.select = context.dialect.lateral_aliases, True, select
    if context.dialect.name == "clickhouse":
        clickhouse.define_aliases(select, scope)
    conditions = read_from(args["from_"].this, select, scope) if args.get("from_") else []
    if context.dialect.name == "clickhouse":
        clickhouse.spell_out_in(select, scope)
    if args.get("match"):
        match_recognize(args["match"], scope)
    scope.windows = {context.key(window.this): window for window in args.get("windows") or ()}
    if args.get("connect"):
        scope.sources.append(Source((), Relation([Field(name, {}) for name in ("level", "connect_by_isleaf")])))
    output = project(_select_list(select), scope)
    if args.get("kind") == "VALUE" and len(output.fields) == 1 and structs.is_struct(output.fields[0], context):
        output = structs.unpack(output.fields[0], context)
    if args.get("exclude"):
        output = stars.without(args["exclude"], output, context)
    if context.dialect.name != "duckdb":  # which binds a named window only where it is used
        for window in scope.windows.values():
            for key in filter(None, (*(window.args.get("partition_by") or ()), window.args.get("order"))):
                sources_of(key, scope)

    # After the select list, because some engines let these use its aliases.
    scope.sees_aliases &= context.dialect.aliases_in_where
    for condition, visible in conditions:
        visible.sees_aliases &= context.dialect.aliases_in_where
        merge(rows, sources_of(condition, visible), JOIN)
    for clause in ("prewhere", "where", "connect"):
        if args.get(clause):
            merge(rows, sources_of(args[clause], scope), FILTER)
    scope.sees_aliases = True
    if args.get("group"):
        merge(rows, _group_keys(args["group"], output, scope), GROUP)
    for clause in ("having", "qualify"):
        if args.get(clause):
            merge(rows, sources_of(args[clause], scope, clause in context.dialect.aliases_first), FILTER)
    if distinct := args.get("distinct"):
        on = distinct.args.get("on")
        keys = _sort_keys(on.expressions or [on], output, scope) if on else output.all_sources()
        merge(rows, keys, DISTINCT)
    order = _order(select, output, scope)
    output.rows, output.order = rows, order
    return output


def _select_list(select: exp.Expr) -> list[exp.Expr]:
    """BigQuery's `select as value struct(...)` has the struct's fields for columns."""
    first = select.expressions[0] if select.expressions else None
    if select.args.get("kind") != "VALUE" or type(first) is not exp.Struct:
        return select.expressions
    return [exp.Alias(this=i.expression, alias=i.this) if type(i) is exp.PropertyEQ else i for i in first.expressions]


def order_and_limit(query: exp.Expr, relation: Relation, outer: Scope, synonyms: Sequence[Field] = ()) -> Relation:
    """For the ORDER BY and LIMIT of a union or of a query in parentheses, which see only its output."""
    if not any(map(query.args.get, ("order", "limit", "offset"))):
        return relation
    scope = outer.child()
    scope.add(Source((), relation))
    scope.order, scope.sees_aliases = relation.order, True
    scope.aliases = {outer.context.naming.key(each.name): each for each in synonyms}
    order = _order(query, relation, scope)
    return Relation(relation.fields, relation.unlisted, merge(scope.rows, relation.rows), order)


def _order(query: exp.Expr, output: Relation, scope: Scope) -> Sources:
    """What sorts the output. That decides rows only where some are then cut off."""
    args = query.args
    order: Sources = {}
    for clause in ("order", "sort", "cluster", "distribute"):
        if args.get(clause):
            merge(order, _sort_keys(args[clause].expressions, output, scope))
    if not args.get("order") and not args.get("group"):
        merge(order, scope.order)
    distinct = args.get("distinct")  # of a union, only true or false
    if any(map(args.get, ("limit", "offset", "for_"))) or (isinstance(distinct, exp.Expr) and distinct.args.get("on")):
        merge(scope.rows, order, LIMIT)
    for clause in ("limit", "offset"):
        if args.get(clause):
            merge(scope.rows, sources_of(args[clause], scope), LIMIT)
    return order


def _sort_keys(keys: list[exp.Expr], output: Relation, scope: Scope) -> Sources:
    """A bare name means the output column first."""
    context = scope.context
    sources: Sources = {}
    for item in keys:
        key = (item.this if type(item) is exp.Ordered else item).unnest()
        is_bare = type(key) is exp.Column and not key.table and type(key.this) is exp.Identifier
        named = context.find(output, context.key(key)) if is_bare else None
        if named and not named.is_guess:
            context.needs.name(named)
            context.bound[id(key)] = named
            merge(sources, named.sources)
        elif (type(key) is exp.Var or (is_bare and not key.this.quoted)) and key.name.upper() == "ALL":
            merge(sources, output.all_sources())
        else:
            merge(sources, _key_sources(key, "order", output, scope))
    return sources


def _group_keys(group: exp.Expr, output: Relation, scope: Scope) -> Sources:
    keys = list(_flattened(group))
    if group.args.get("all") and not keys:
        return Relation([each for each in output.fields if not each.is_aggregate], output.unlisted).all_sources()
    sources: Sources = {}
    for key in keys:
        merge(sources, _key_sources(key, "group", output, scope))
    return sources


def _flattened(group: exp.Expr) -> Iterator[exp.Expr]:
    for key in group.iter_expressions():
        if isinstance(key, exp.Cube | exp.Rollup | exp.GroupingSets | exp.Tuple | exp.Paren):
            yield from _flattened(key)
        else:
            yield key


def _key_sources(key: exp.Expr, clause: str, output: Relation, scope: Scope) -> Sources:
    if not (type(key) is exp.Literal and key.is_int):
        return sources_of(key, scope, clause in scope.context.dialect.aliases_first)
    position, needs = int(key.name), scope.context.needs
    if output.is_open or not 0 < position <= len(output.fields):
        return output.all_sources()
    # Dropping a column that `*` lists at or before this position moves the key to another column.
    earlier = output.fields[:position]
    # DuckDB counts the other sort keys as hidden columns, which a position too large then means.
    order = key.find_ancestor(exp.Order) if clause == "order" and scope.context.dialect.name == "duckdb" else None
    if position == len(output.fields) and not (order and order.find(exp.Column)):
        needs.fix_positions(earlier)
    for each in earlier:
        needs.shadowing |= each.through
    scope.context.bound[id(key)] = earlier[-1]
    return earlier[-1].sources
