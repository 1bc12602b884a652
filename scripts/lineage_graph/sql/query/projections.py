"""The select list: which columns come out, and what they are called."""

import re

from sqlglot import exp

from lineage_graph.names import unquote
from lineage_graph.sql.query import clickhouse, stars, structs
from lineage_graph.sql.query.expressions import defined_field, field_of
from lineage_graph.sql.query.parsing import written
from lineage_graph.sql.query.relation import TRANSFORMED, UNKNOWN, Field, Relation, UnlistedColumns, merge
from lineage_graph.sql.query.scope import Context, Scope


def project(items: list[exp.Expr], scope: Scope) -> Relation:
    context = scope.context
    output = Relation([])
    for item in items:
        is_single = type(item) is exp.Alias and not context.has_columns_function
        several = None if is_single else _several_columns(item, scope)
        if several:
            output.fields += several.fields
            output.unlisted += several.unlisted
        elif type(item) is exp.Alias:
            name = context.part(item.args["alias"])
            is_defined = scope.defined and scope.defined.get(context.naming.key(name)) is item
            output.fields.append((is_defined and defined_field(name, scope)) or field_of(item.this, scope, name))
            output.fields[-1].maker = item
            scope.aliases.setdefault(context.naming.key(name), output.fields[-1])
        else:
            output.fields.append(_unaliased(item, scope))
    return output


def _several_columns(item: exp.Expr, scope: Scope) -> Relation | None:
    context = scope.context
    if context.dialect.name == "clickhouse" and (listed := _clickhouse_columns(item, scope)):
        return listed
    if stars.is_star(item):
        return stars.expand(item, scope, field_of)
    if type(item) is exp.Aliases:
        sources = field_of(item.this, scope).sources
        return Relation([Field(context.part(name), sources, definition=item.this) for name in item.expressions])
    if context.has_columns_function:
        inside = item.walk(prune=lambda node: isinstance(node, exp.Query))
        columns = next((n for n in inside if type(n) is exp.Columns and not n.args.get("unpack")), None)
        if columns:
            return _once_per_column(item, columns, scope)
    if type(item) is exp.Explode and context.dialect.name == "duckdb":
        return _unnested_struct(item, scope)
    if isinstance(item, exp.Explode | exp.Inline | exp.Stack) and context.dialect.name in ("databricks", "spark"):
        # Their names follow from the argument's type: col, or key and value, or a struct's fields.
        return Relation([], [UnlistedColumns(UNKNOWN, sources=field_of(item, scope).sources)])
    return None


def _clickhouse_columns(item: exp.Expr, scope: Scope) -> Relation | None:
    if type(item) is exp.Apply:  # `* apply (max)`, whose columns the engine names
        return Relation([], [UnlistedColumns(UNKNOWN, sources=field_of(item, scope).sources)])
    if not (stars.is_star(item) or type(item) is exp.Columns):
        return None
    listed = stars.expand(item, scope, field_of)
    return Relation(clickhouse.qualified_fields(item, listed.fields, scope), listed.unlisted)


def _once_per_column(item: exp.Expr, columns: exp.Expr, scope: Scope) -> Relation:
    """max(columns(*)) is one max per column, and each vanishes with its column."""
    matched = stars.expand(columns, scope, field_of)
    fields = []
    for column in matched.fields:
        scope.each_column = column
        fields.append(field_of(item.unalias(), scope, _templated(item, columns, column, scope.context)))
        fields[-1].through = column.through
    scope.each_column = None
    return Relation(fields, matched.unlisted)


def _templated(item: exp.Expr, columns: exp.Expr, column: Field, context: Context) -> str:
    r"""columns('(.*)_id') as 'key_\1'"""
    if type(item) is not exp.Alias:
        return column.name
    name = unquote(column.name)
    match = re.search(columns.this.name, name) if columns.this.is_string else None
    groups = [name, *(match.groups("") if match else ())]
    text = re.sub(r"\\(\d)", lambda group: "".join(groups[int(group[1]) :][:1]), item.alias)
    return context.naming.part(text, True)


def _unnested_struct(item: exp.Expr, scope: Scope) -> Relation | None:
    """DuckDB's unnest turns a struct into columns, and with `recursive` a list of structs too."""
    context = scope.context
    value = field_of(item.this, scope)
    if item.expressions:
        sources = merge({}, field_of(item, scope).sources, TRANSFORMED)
        return Relation([], [UnlistedColumns(UNKNOWN, sources=sources)])
    return structs.unpack(value, context) if structs.is_struct(value, context) else None


def _unaliased(item: exp.Expr, scope: Scope) -> Field:
    context = scope.context
    if context.dialect.name == "tsql" and type(item) is exp.EQ and item.this.is_string:  # 'total' = fare + tip
        return field_of(item.expression, scope, context.naming.part(item.this.name, True))
    result = field_of(item, scope)
    if result.name:
        if context.dialect.name == "clickhouse" and type(item) is exp.Column and item.table:
            result.name = clickhouse.column_name(item, scope)
        return result
    if type(item) is exp.Dot and type(item.expression) is exp.Identifier:
        result.name = context.part(item.expression)
        return result
    result.name, result.is_named = _made_up_name(item, context), False
    return result


def _made_up_name(item: exp.Expr, context: Context) -> str:
    """Close to the engine's; the catalog, where there is one, has the last word."""
    dialect = context.dialect.name
    if dialect in ("postgres", "redshift", "databricks", "spark"):
        while isinstance(item, exp.Cast | exp.Paren | exp.Window | exp.Filter):
            item = item.this
        if type(item) is exp.Column:
            return context.part(item)
        if type(item) is exp.Subquery and dialect == "postgres" and item.selects:
            first = item.selects[0]
            return context.part(first.args["alias"]) if type(first) is exp.Alias else _made_up_name(first, context)
    text = written(item, context.dialect)
    if dialect in ("postgres", "redshift"):
        call = re.match(r"\w+(?=\()|CASE", text)
        return context.naming.part(call[0] if call else "?column?", False)
    if dialect == "snowflake":
        return context.naming.part(text.upper(), True)
    return context.naming.part(text.replace("count(*)", "count_star()") if dialect == "duckdb" else text, True)
