"""One SELECT: its columns, and the clauses that decide its rows."""

from collections.abc import Iterator

from sqlglot import exp

from lineage_graph.sql.expressions import sources_of
from lineage_graph.sql.joins import read_from
from lineage_graph.sql.match_recognize import match_recognize
from lineage_graph.sql.projections import project
from lineage_graph.sql.relation import DISTINCT, FILTER, GROUP, JOIN, LIMIT, Relation, Sources, merge
from lineage_graph.sql.scope import Scope, Source


def resolve_select(select: exp.Expr, outer: Scope) -> Relation:
    args, scope = select.args, outer.child()
    context, rows = scope.context, scope.rows
    scope.sees_aliases = context.dialect.lateral_aliases
    conditions = read_from(args["from_"].this, select, scope) if args.get("from_") else []
    if args.get("match"):
        match_recognize(args["match"], scope)
    scope.windows = {context.key(window.this): window for window in args.get("windows") or ()}
    output = project(select.expressions, scope)

    # After the select list, because some engines let these use its aliases.
    for condition, visible in conditions:
        merge(rows, sources_of(condition, visible), JOIN)
    for clause in ("where", "connect"):
        if args.get(clause):
            merge(rows, sources_of(args[clause], scope), FILTER)
    scope.sees_aliases = True
    if args.get("group"):
        merge(rows, _group_keys(args["group"], output, scope), GROUP)
    if args.get("having"):
        merge(rows, sources_of(args["having"], scope, prefer_aliases=True), FILTER)
    if args.get("qualify"):
        merge(rows, sources_of(args["qualify"], scope), FILTER)
    if distinct := args.get("distinct"):
        on = distinct.args.get("on")
        keys = _sort_keys(on.expressions or [on], output, scope) if on else output.all_sources()
        merge(rows, keys, DISTINCT)
    _order(select, output, scope)
    output.rows = rows
    return output


def order_and_limit(query: exp.Expr, relation: Relation, outer: Scope) -> Relation:
    """For the ORDER BY and LIMIT of a union or of a query in parentheses, which see only its output."""
    if not query.args.get("order"):
        return relation
    scope = outer.child()
    scope.add(Source((), relation))
    _order(query, relation, scope)
    return Relation(relation.fields, relation.rests, merge(scope.rows, relation.rows))


def _order(query: exp.Expr, output: Relation, scope: Scope) -> None:
    """Sorting decides rows only where some are then cut off."""
    args = query.args
    cuts = args.get("limit") or args.get("offset") or (args.get("distinct") and args["distinct"].args.get("on"))
    for clause in ("order", "sort", "cluster", "distribute"):
        if args.get(clause):
            keys = _sort_keys(args[clause].expressions, output, scope)
            if cuts:
                merge(scope.rows, keys, LIMIT)
    for clause in ("limit", "offset"):
        if args.get(clause):
            merge(scope.rows, sources_of(args[clause], scope), LIMIT)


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
            merge(sources, _key_sources(key, output, scope))
    return sources


def _group_keys(group: exp.Expr, output: Relation, scope: Scope) -> Sources:
    keys = list(_flattened(group))
    if group.args.get("all") and not keys:
        return Relation([each for each in output.fields if not each.is_aggregate], output.rests).all_sources()
    sources: Sources = {}
    for key in keys:
        merge(sources, _key_sources(key, output, scope))
    return sources


def _flattened(group: exp.Expr) -> Iterator[exp.Expr]:
    for key in group.iter_expressions():
        if isinstance(key, exp.Cube | exp.Rollup | exp.GroupingSets | exp.Tuple | exp.Paren):
            yield from _flattened(key)
        else:
            yield key


def _key_sources(key: exp.Expr, output: Relation, scope: Scope) -> Sources:
    if not (type(key) is exp.Literal and key.is_int):
        return sources_of(key, scope)
    position, needs = int(key.name), scope.context.needs
    if output.is_open or not 0 < position <= len(output.fields):
        return output.all_sources()
    # Dropping a column that `*` lists at or before this position moves the key to another column.
    earlier = output.fields[:position]
    if position == len(output.fields):
        needs.fix_positions(earlier)
    for each in earlier:
        needs.shadowing |= each.through
    scope.context.bound[id(key)] = earlier[-1]
    return earlier[-1].sources
