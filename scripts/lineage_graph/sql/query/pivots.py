"""PIVOT and UNPIVOT, both after a table and as DuckDB's statements."""

from dataclasses import replace
from itertools import product

from sqlglot import exp

from lineage_graph.sql.query import stars
from lineage_graph.sql.query.expressions import field_of, sources_of
from lineage_graph.sql.query.parsing import written
from lineage_graph.sql.query.relation import (
    AGGREGATED,
    FILTER,
    GROUP,
    TRANSFORMED,
    UNKNOWN,
    Field,
    Relation,
    Sources,
    UnlistedColumns,
    merge,
    merged_field,
)
from lineage_graph.sql.query.scope import Context, Scope, Source
from lineage_graph.sql.query.tables import aliased


def apply_pivots(pivots: list[exp.Expr], source: Source, outer: Scope) -> Source:
    for pivot in pivots:
        scope = outer.child()
        scope.add(source)
        relation = _unpivot(pivot, scope) if pivot.args.get("unpivot") else _pivot(pivot, scope)
        merge(relation.rows, source.relation.rows)
        source = aliased(outer.context.traced(pivot, relation), pivot, outer, source.path)
    return source


def _pivot(pivot: exp.Expr, scope: Scope) -> Relation:
    context, args = scope.context, pivot.args
    is_statement = pivot.this is not None
    aggregates = (args.get("using") if is_statement else pivot.expressions) or []
    spreads = (pivot.expressions if is_statement else args.get("fields")) or []
    spread: Sources = {}
    for item in spreads:
        merge(spread, sources_of(item.this if type(item) is exp.In else item, scope), AGGREGATED)
        if type(item) is exp.In:
            for query in item.find_all(exp.Select):
                merge(spread, sources_of(query, scope), AGGREGATED)
    values = [merge(dict(spread), sources_of(item, scope)) for item in aggregates] or [spread]
    if args.get("group"):
        kept = Relation([field_of(key, scope) for key in args["group"].expressions])
    else:
        columns = (c for item in (*aggregates, *spreads) for c in item.find_all(exp.Column) if not c.is_star)
        kept = _without(scope, {context.key(column) for column in columns})
    result = Relation(list(kept.fields), list(kept.unlisted), merge({}, kept.all_sources(), GROUP))
    names = _pivoted_names(pivot, spreads, aggregates, context)
    if names is None:
        result.unlisted.append(
            UnlistedColumns(UNKNOWN, sources=merged_field("", [Field("", each) for each in values]).sources)
        )
    for position, name in enumerate(names or ()):
        definition = aggregates[position % len(values)] if aggregates else None
        result.fields.append(Field(name, values[position % len(values)], definition=definition, maker=pivot))
    return result


def _pivoted_names(
    pivot: exp.Expr, spreads: list[exp.Expr], aggregates: list[exp.Expr], context: Context
) -> list[str] | None:
    """One per value and aggregate, or None where the data decides."""
    is_listed = (type(i) is exp.In and i.expressions and not i.find(exp.PivotAny, exp.Select) for i in spreads)
    if not all(is_listed):
        return None
    if pivot.args.get("columns"):
        return [context.part(name) for name in pivot.args["columns"]]
    labels = product(*([value.alias_or_name for value in item.expressions] for item in spreads))
    suffixes = [
        [item.alias] if item.alias else [written(item, context.dialect)] * (len(aggregates) > 1) for item in aggregates
    ] or [[]]
    return [context.naming.part("_".join([*label, *suffix]), True) for label in labels for suffix in suffixes]


def _unpivot(pivot: exp.Expr, scope: Scope) -> Relation:
    context = scope.context
    if pivot.this is not None:
        into = pivot.args.get("into")
        items, label = pivot.expressions, context.part(into.this) if into else "name"
        names = [context.part(name) for name in into.expressions] if into else ["value"]
    else:
        spread = pivot.args["fields"][0]
        items, label = spread.expressions, context.part(spread.this)
        names = [context.part(name) for item in pivot.expressions for name in item.expressions or [item]]
    groups = [group for item in items for group in _unpivoted(item, scope)]
    values = [merged_field(name, [group[i] for group in groups if i < len(group)] or [Field("", {})])
              for i, name in enumerate(names)]  # fmt: skip
    result = _without(scope, {context.naming.key(each.name) for group in groups for each in group})
    takes_unlisted = any(item.find(exp.Columns, exp.Star) for item in items) and result.is_open
    for value in values:
        value.maker = pivot
        value.sources = merge(result.all_sources() if takes_unlisted else {}, value.sources, TRANSFORMED)
        if not pivot.args.get("include_nulls"):
            merge(result.rows, value.sources, FILTER)
    added = [Field(label, {}, maker=pivot), *values]
    result.fields += added[1:] + added[:1] if pivot.args.get("value_columns_first") else added
    return result


def _unpivoted(item: exp.Expr, scope: Scope) -> list[list[Field]]:
    """For each row that one input row becomes, the columns that fill it."""
    item = item.this if isinstance(item, exp.Alias) else item
    if type(item) is exp.Columns or stars.is_star(item):
        return [[each] for each in stars.expand(item, scope, field_of).fields]
    group = []
    for value in item.expressions if type(item) is exp.Tuple else [item]:
        column = value.find(exp.Column)
        group.append(field_of(value, scope, scope.context.part(column) if column else ""))
    return [group]


def _without(scope: Scope, keys: set[str]) -> Relation:
    key_of = scope.context.naming.key
    fields = [each for _, each in scope.star if key_of(each.name) not in keys]
    return Relation(fields, [replace(extra, hidden=extra.hidden | keys) for extra in scope.unlisted()])
