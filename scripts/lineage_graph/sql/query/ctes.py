"""WITH, recursive or not."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from lineage_graph.sql.query.duplicates import without_duplicates
from lineage_graph.sql.query.needs import Needs
from lineage_graph.sql.query.references import bind_in
from lineage_graph.sql.query.relation import FILTER, TRANSFORMED, Field, Relation, Sources, merge
from lineage_graph.sql.query.scope import Context, Cte, Scope
from lineage_graph.sql.query.tables import with_column_list


def with_ctes(clause: exp.Expr, outer: Scope) -> Scope:
    context = outer.context
    scope = replace(outer, ctes=dict(outer.ctes))
    may_recurse = clause.args.get("recursive") or not context.dialect.needs_recursive_keyword
    enclosing = context.needs
    for cte in _in_dependency_order(clause, context):
        key = context.key(cte.args["alias"].this)
        if key in context.inlined:
            continue
        if cte.args.get("scalar"):
            _define(key, cte, scope)
            continue
        context.needs = Needs()
        is_recursive = may_recurse and _reads_itself(cte, key, context)
        relation = _recursive(cte, key, scope) if is_recursive else _resolve(cte.this, cte, scope)
        if is_recursive:
            relation = _with_search(relation, cte, clause.args.get("search"), context)
        scope.ctes[key] = Cte(relation, context.needs, cte.this)
        if context.dialect.binds_unused_ctes:
            enclosing.ctes.append(context.needs)
    context.needs = enclosing
    return scope


def _define(key: str, cte: exp.Expr, scope: Scope) -> None:
    """ClickHouse's `with fare * 2 as doubled`."""
    scope.defined = scope.defined | {key: cte}
    if cte.this.find(exp.JSONExtract):  # as sqlglot reads `x -> x + 1`
        scope.context.doubt("defines a function in WITH")


def _in_dependency_order(clause: exp.Expr, context: Context) -> list[exp.Expr]:
    """After RECURSIVE, Postgres and BigQuery let a CTE read a later one."""
    if not clause.args.get("recursive") or context.dialect.name not in ("postgres", "bigquery"):
        return clause.expressions
    by_key = {context.key(cte.args["alias"].this): cte for cte in clause.expressions}
    reads = {key: sorted(_names_read(cte, context) & by_key.keys() - {key}) for key, cte in by_key.items()}
    try:
        return [by_key[key] for key in TopologicalSorter(reads).static_order()]
    except CycleError:
        context.doubt("has CTEs that read each other")
        return clause.expressions


def _resolve(query: exp.Expr, cte: exp.Expr, scope: Scope) -> Relation:
    context = scope.context
    relation = with_column_list(context.resolve_query(query, scope), cte.args["alias"], context)
    return without_duplicates(relation, context)


def _reads_itself(cte: exp.Expr, key: str, context: Context) -> bool:
    query = cte.this.unnest()
    while isinstance(query, exp.SetOperation):
        if key in _names_read(query.expression, context):
            return True
        query = query.this.unnest()
    return False


def _names_read(query: exp.Expr, context: Context) -> set[str]:
    tables = (
        table
        for table in query.find_all(exp.Table)
        if type(table.this) is exp.Identifier and table.db in ("", "recurring")
    )
    return {context.key(table.this) for table in tables}


def _recursive(cte: exp.Expr, key: str, scope: Scope) -> Relation:
    """Start from the anchor, then go round until no column gains a source."""
    context = scope.context
    context.recurses, anchor = True, cte.this.unnest()
    inner = with_ctes(anchor.args["with_"], scope) if anchor.args.get("with_") else scope
    while isinstance(anchor, exp.SetOperation):
        anchor = anchor.this.unnest()
    relation = _resolve(anchor, cte, inner)
    while True:
        if context.has_structs:  # their fields could nest without end
            relation = replace(relation, fields=[replace(each, nested=None) for each in relation.fields])
        scope.ctes[key] = Cte(relation, context.needs)
        grown = _resolve(cte.this, cte, scope)
        if _sources(grown) == _sources(relation):
            return grown
        relation = grown


def _with_search(relation: Relation, cte: exp.Expr, search: exp.Expr | None, context: Context) -> Relation:
    """Postgres's SEARCH and CYCLE add columns. CYCLE and DuckDB's USING KEY also cut rows off."""
    keys = [*(cte.args.get("key_expressions") or ()), *([search.this] if search else ())]
    sources: Sources = {}
    for key in keys:
        found = bind_in(relation, context.part(key), context)
        merge(sources, found.sources if found else {}, TRANSFORMED)
    names = filter(None, (search.expression, search.args.get("using"))) if search else ()
    added = [Field(context.part(name), sources) for name in names]
    cuts = not search or search.args.get("kind") == "CYCLE"
    return Relation(
        relation.fields + added, relation.unlisted, merge(dict(relation.rows), sources if cuts else {}, FILTER)
    )


def _sources(relation: Relation) -> object:
    return [each.sources for each in relation.fields], relation.rows
