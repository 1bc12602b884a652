"""One item of FROM: a table, a CTE, a subquery, VALUES or a table function."""

from dataclasses import replace

from sqlglot import exp

from lineage_graph.names import split_name, unquote
from lineage_graph.sql.expressions import sources_of
from lineage_graph.sql.references import bind
from lineage_graph.sql.relation import UNKNOWN, Field, Relation, Rest, Sources, as_guess, merge
from lineage_graph.sql.scope import Context, Scope, Source, TableName
from lineage_graph.sql.table_functions import read_array, read_function


def read_source(item: exp.Expr, scope: Scope) -> Source:
    context = scope.context
    name = _table_name(item)
    if name:
        return _read_named(name, item, scope)
    if type(item) is exp.Values:
        return aliased(read_values(item, scope), item, scope)
    query = item.this if type(item) is exp.Lateral else item
    if not isinstance(query, exp.Query | exp.Pivot):
        return read_function(item, scope)
    # Only LATERAL sees the tables to its left. DuckDB and Snowflake need no keyword.
    is_lateral = query is not item or context.dialect.name in ("duckdb", "snowflake")
    outer = replace(scope, sees_aliases=False) if is_lateral else replace(scope, sources=[], star=[], join_keys={})
    relation = without_duplicates(context.resolve_query(query, outer), context)
    return aliased(relation, item if item.args.get("alias") else query, scope)


def _table_name(item: exp.Expr) -> TableName | None:
    this = item.this
    if type(item) is exp.Table and type(this) in (exp.Identifier, exp.Dot):
        parts = item.parts
        if all(type(part) is exp.Identifier for part in parts):
            return [(part.name, bool(part.args.get("quoted"))) for part in parts]
    # Snowflake's identifier('db.s.t') and table('db.s.t'), and DuckDB's query_table('t')
    if type(this) is exp.DynamicIdentifier:
        this = this.this
    elif type(this) is exp.Anonymous and this.name.lower() == "query_table" and len(this.expressions) == 1:
        this = this.expressions[0]
    return split_name(this.name) if type(this) is exp.Literal and this.is_string else None


def _read_named(name: TableName, item: exp.Expr, scope: Scope) -> Source:
    context = scope.context
    parts = [context.naming.part(*part) for part in name]
    path = tuple(map(context.naming.key, parts))
    cte = scope.ctes.get(path[0]) if len(path) == 1 else None
    if cte:
        context.needs.ctes.append(cte.needs)
        return aliased(cte.relation, item, scope, path)
    if len(path) > 1 and context.dialect.name in ("bigquery", "redshift") and scope.find_source(path[:1]):
        return read_array(bind(parts, scope), item, scope)  # from orders as o, o.items
    table, relation = context.open_table(name)
    context.needs.tables.add(table)
    context.mentioned_tables.add(table)
    return aliased(relation, item, scope, path)


def aliased(relation: Relation, item: exp.Expr, scope: Scope, path: tuple[str, ...] = ()) -> Source:
    alias = item.args.get("alias")
    if not alias:
        return Source(path, relation)
    context = scope.context
    return Source((context.key(alias.this),) if alias.this else path, with_column_list(relation, alias, context))


def with_column_list(relation: Relation, alias: exp.Expr, context: Context) -> Relation:
    """`t (a, b)` renames by position."""
    names = [context.part(column) for column in alias.args.get("columns") or ()]
    if not names:
        return relation
    if relation.is_open or len(names) > len(relation.fields):
        everything = relation.all_sources()
        context.needs.guessed.update(everything)
        return Relation([Field(name, as_guess(everything)) for name in names], rows=relation.rows)
    listed, others = relation.fields[: len(names)], relation.fields[len(names) :]
    if others and context.dialect.partial_column_lists:
        # With a column to spare, a drop only shifts the names along: the last one goes, and the values move.
        for each in listed:
            context.needs.shadowing |= each.through
    else:
        context.needs.fix_positions(listed)
    renamed = [
        replace(each, name=name, through=frozenset(), is_named=True) for name, each in zip(names, listed, strict=True)
    ]
    return Relation(renamed + others, rows=relation.rows)


def without_duplicates(relation: Relation, context: Context) -> Relation:
    """DuckDB renames a second `id` to `id_1`."""
    key_of = context.naming.key
    if not context.dialect.renames_duplicates or len({key_of(f.name) for f in relation.fields}) == len(relation.fields):
        return relation
    taken: set[str] = set()
    fields = []
    for each in relation.fields:
        name, number = each.name, 0
        while key_of(name) in taken:
            number += 1
            name = context.naming.part(f"{unquote(each.name)}_{number}", True)
        taken.add(key_of(name))
        fields.append(replace(each, name=name) if number else each)
    return Relation(fields, relation.rests, relation.rows)


def read_values(values: exp.Expr, scope: Scope) -> Relation:
    prefix, first = scope.context.dialect.values_column
    columns: list[Sources] = []
    for row in values.expressions:
        for position, value in enumerate(row.expressions if type(row) is exp.Tuple else [row]):
            if position == len(columns):
                columns.append({})
            if type(value) is not exp.Literal:
                merge(columns[position], sources_of(value, scope))
    if not columns:
        return Relation([], [Rest(UNKNOWN)])
    return Relation([Field(f"{prefix}{first + i}", sources, definition=values) for i, sources in enumerate(columns)])
