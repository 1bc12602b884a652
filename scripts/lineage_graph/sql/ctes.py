"""WITH, recursive or not."""

from dataclasses import replace

from sqlglot import exp

from lineage_graph.sql.needs import Needs
from lineage_graph.sql.relation import Relation
from lineage_graph.sql.scope import Context, Cte, Scope
from lineage_graph.sql.tables import with_column_list, without_duplicates


def with_ctes(clause: exp.Expr, outer: Scope) -> Scope:
    context = outer.context
    scope = replace(outer, ctes=dict(outer.ctes))
    may_recurse = clause.args.get("recursive") or not context.dialect.needs_recursive_keyword
    enclosing = context.needs
    for cte in clause.expressions:
        key = context.key(cte.args["alias"].this)
        if key in context.inlined:
            continue
        context.needs = Needs()
        is_recursive = may_recurse and _reads_itself(cte, key, context)
        relation = _recursive(cte, key, scope) if is_recursive else _resolve(cte.this, cte, scope)
        scope.ctes[key] = Cte(relation, context.needs)
        if context.dialect.binds_unused_ctes:
            enclosing.ctes.append(context.needs)
    context.needs = enclosing
    return scope


def _resolve(query: exp.Expr, cte: exp.Expr, scope: Scope) -> Relation:
    context = scope.context
    return with_column_list(
        without_duplicates(context.resolve_query(query, scope), context), cte.args["alias"], context
    )


def _reads_itself(cte: exp.Expr, key: str, context: Context) -> bool:
    return isinstance(cte.this.unnest(), exp.SetOperation) and _reads(cte.this.unnest().expression, key, context)


def _reads(query: exp.Expr, key: str, context: Context) -> bool:
    tables = (table for table in query.find_all(exp.Table) if type(table.this) is exp.Identifier and not table.db)
    return any(context.key(table.this) == key for table in tables)


def _recursive(cte: exp.Expr, key: str, scope: Scope) -> Relation:
    """Start from the anchor, then go round until no column gains a source."""
    context = scope.context
    anchor = cte.this.unnest()
    inner = with_ctes(anchor.args["with_"], scope) if anchor.args.get("with_") else scope
    while isinstance(anchor, exp.SetOperation) and _reads(anchor, key, context):
        anchor = anchor.this.unnest()
    relation = _resolve(anchor, cte, inner)
    while True:
        scope.ctes[key] = Cte(relation, context.needs)
        grown = _resolve(cte.this, cte, scope)
        if _sources(grown) == _sources(relation):
            return grown
        relation = grown


def _sources(relation: Relation) -> object:
    return [each.sources for each in relation.fields], relation.rows
