"""One item of FROM: a table, a CTE, a subquery, VALUES or a table function."""

from dataclasses import replace

from sqlglot import exp

from lineage_graph.names import split_name
from lineage_graph.sql.query.dialects import Dialect
from lineage_graph.sql.query.duplicates import without_duplicates
from lineage_graph.sql.query.expressions import field_of, sources_of
from lineage_graph.sql.query.parsing import written
from lineage_graph.sql.query.references import bind
from lineage_graph.sql.query.relation import (
    FILTER,
    GROUP,
    UNKNOWN,
    Field,
    Namesakes,
    Relation,
    Sources,
    UnlistedColumns,
    as_guess,
    merge,
)
from lineage_graph.sql.query.scope import Context, Scope, Source, TableName
from lineage_graph.sql.query.table_functions import read_array, read_function, read_super


def read_source(item: exp.Expr, scope: Scope) -> Source:
    context = scope.context
    name = _table_name(item, context.dialect)
    if name:
        return _read_named(name, item, scope)
    if type(item.this) is exp.SemanticView:
        return aliased(_read_semantic_view(item.this, scope), item, scope)
    if type(item) is exp.Values:
        return aliased(read_values(item, scope), item, scope)
    if type(item) is exp.AtIndex or (type(item) is exp.Pivot and type(item.this) is exp.AtIndex):
        return _made_by(item, read_super(item if type(item) is exp.AtIndex else item.this, scope))
    query = item.this if type(item) is exp.Lateral else item
    if not isinstance(query, exp.Query | exp.Pivot):
        return _made_by(item, read_function(item, scope))
    relation = without_duplicates(context.resolve_query(query, _surroundings(item, scope)), context)
    return aliased(relation, item if item.args.get("alias") else query, scope)


def _made_by(item: exp.Expr, source: Source) -> Source:
    for each in source.relation.fields:
        each.maker = item
    return source


def _surroundings(item: exp.Expr, scope: Scope) -> Scope:
    """Only LATERAL sees the tables to its left. DuckDB needs no keyword, and Snowflake at times does without."""
    dialect = scope.context.dialect.name
    keeps_right = item.parent is not None and item.parent.args.get("side") in ("RIGHT", "FULL")
    if type(item) is exp.Lateral or (dialect == "duckdb" and not keeps_right):
        return replace(scope, sees_aliases=False)
    if dialect == "snowflake":
        return replace(scope, sees_aliases=False, correlates=False)
    return replace(scope, sources=[], star=[], join_keys={})


def _table_name(item: exp.Expr, dialect: Dialect) -> TableName | None:
    this = item.this
    function = this.name.lower() if type(this) is exp.Anonymous and len(this.expressions) == 1 else None
    if function == "stream" and type(streamed := this.expressions[0]) is exp.Column:  # Databricks's
        return [(part.name, bool(part.args.get("quoted"))) for part in streamed.parts]
    if type(item) is exp.Table and type(this) in (exp.Identifier, exp.Dot):
        parts = item.parts
        if all(type(part) is exp.Identifier for part in parts):
            name = [(part.name, bool(part.args.get("quoted"))) for part in parts]
            if item.args.get("catalog") and not item.args.get("db"):  # db..orders
                name.insert(1, ("dbo" if dialect.name == "tsql" else "public", False))
            return name
    # identifier('db.s.t'), Snowflake's table('db.s.t'), and DuckDB's query_table('t')
    if type(this) is exp.DynamicIdentifier:
        this = this.this
    elif function in ("query_table", "identifier"):
        this = this.expressions[0]
    return split_name(this.name) if type(this) is exp.Literal and this.is_string else None


def _read_named(name: TableName, item: exp.Expr, scope: Scope) -> Source:
    context = scope.context
    parts = [context.naming.part(*part) for part in name]
    path = tuple(map(context.naming.key, parts))
    cte = scope.ctes.get(path[-1]) if path[:-1] in ((), ("recurring",)) else None  # DuckDB's USING KEY
    if cte:
        context.needs.ctes.append(cte.needs)
        context.opened[id(item)] = cte.query
        return aliased(cte.relation, item, scope, path)
    if len(path) > 1 and context.dialect.name in ("bigquery", "redshift") and scope.find_source(path[:1]):
        return _made_by(item, read_array(bind(parts, scope), item, scope))  # from orders as o, o.items
    table, relation = context.open_table(name)
    context.opened[id(item)] = table
    context.needs.tables.add(table)
    context.mentioned_tables.add(table)
    whole = split_name(table) if len(path) < 3 else None  # a column may spell out more of the name than FROM does
    if (
        whole
        and (keys := tuple(context.naming.key(context.naming.part(*each)) for each in whole))[-len(path) :] == path
    ):
        path = keys
    for moment in filter(None, map(item.args.get, ("when", "version", "changes"))):
        for query in moment.find_all(exp.Select):
            merge(scope.rows, sources_of(query, scope), FILTER)
    return aliased(relation, item, scope, path)


def _read_semantic_view(call: exp.Expr, outer: Scope) -> Relation:
    """semantic_view(sales metrics t.total dimensions t.area). Any of its tables may qualify a name."""
    context, qualified = outer.context, outer.child()
    view = read_source(call.this, outer).relation
    qualified.sources = [Source((context.key(c.args["table"]),), view) for c in call.find_all(exp.Column) if c.table]
    scope, output = qualified.child(), Relation([])
    scope.add(Source((), view))
    for item in (each for kind in ("dimensions", "facts", "metrics") for each in call.args.get(kind) or ()):
        if item.is_star:
            context.doubt("takes every dimension or metric of a table in a semantic view")
            output.unlisted.append(UnlistedColumns(UNKNOWN, sources=as_guess(view.all_sources())))
            continue
        column = field_of(item.unalias(), scope, context.part(item.args["alias"]) if item.alias else "")
        if not column.name:
            column.name, column.is_named = context.naming.part(written(item, context.dialect).upper(), True), False
        output.fields.append(column)
        merge(output.rows, column.sources if item.arg_key == "dimensions" else {}, GROUP)
    if call.args.get("where"):
        merge(output.rows, sources_of(call.args["where"], scope), FILTER)
    return output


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
        # Where the list may be short, more columns can follow, under their own names.
        others = relation.unlisted if relation.is_open and context.dialect.partial_column_lists else []
        return Relation([Field(name, as_guess(everything)) for name in names], others, relation.rows, relation.order)
    listed, unnamed = relation.fields[: len(names)], relation.fields[len(names) :]
    renamed = [
        replace(each, name=name, through=frozenset(), namesakes=Namesakes(), is_named=True)
        for name, each in zip(names, listed, strict=True)
    ]
    takes_surplus = context.dialect.name == "duckdb" and type(alias.parent) is exp.CTE
    if not (takes_surplus or (unnamed and context.dialect.partial_column_lists)):
        context.needs.fix_positions(listed)
    elif carried := frozenset().union(*(each.through for each in listed)):
        # With a column or a name to spare, a drop only shifts the names along, and the last one goes.
        context.needs.shadowing |= carried
        if not unnamed:
            renamed[-1].namesakes = Namesakes(carried, carried)
    return without_duplicates(Relation(renamed + unnamed, [], relation.rows, relation.order), context)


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
        return Relation([], [UnlistedColumns(UNKNOWN)])
    numbered = enumerate(columns, first)
    return Relation([Field(f"{prefix}{i}", sources, definition=values, member=str(i)) for i, sources in numbered])
