"""Expand `*`, `t.*`, `struct.*` and COLUMNS(...), with EXCLUDE, REPLACE, RENAME and ILIKE."""

import re
from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from lineage_graph.names import unquote
from lineage_graph.sql.query import structs
from lineage_graph.sql.query.references import bind, bind_in
from lineage_graph.sql.query.relation import Field, Relation, as_guess
from lineage_graph.sql.query.scope import Context, Scope, Source

Compute = Callable[[exp.Expr, Scope, str], Field]
Expansion = list[tuple[Source | None, Field]]
_PATTERNS = (exp.Like, exp.ILike, exp.Glob, exp.SimilarTo, exp.RegexpFullMatch, exp.RegexpLike)


def is_star(node: exp.Expr) -> bool:
    """Whether a select item lists columns, as DuckDB's `* like 'a%'` also does."""
    kind = type(node)
    if kind is exp.Column:
        return type(node.this) is exp.Star
    if kind is exp.Dot:
        return type(node.expression) is exp.Star
    if kind is exp.Not or kind in _PATTERNS:
        return is_star(node.this)
    return kind is exp.Star


def expand(node: exp.Expr, scope: Scope, compute: Compute) -> Relation:
    listed = scope.context.starred[id(node)] = _expanded(node, scope, compute)
    return listed


def _expanded(node: exp.Expr, scope: Scope, compute: Compute) -> Relation:
    if type(node) is exp.Columns:
        return _columns_function(node.this, scope, compute)
    if type(node) is exp.Not or type(node) in _PATTERNS:
        star = next(each for each in node.walk() if type(each) in (exp.Star, exp.Column))
        return _matching(expand(star, scope, compute), node, scope.context)
    star = node if type(node) is exp.Star else node.expression if type(node) is exp.Dot else node.this
    expansion, whole = _listed(node, scope, compute)
    if not any(star.args.values()):
        return whole
    return _modified(star, expansion, whole, scope, compute)


def _listed(node: exp.Expr, scope: Scope, compute: Compute) -> tuple[Expansion, Relation]:
    context = scope.context
    if type(node) is exp.Star:
        return scope.star, scope.as_relation()
    source = None
    if isinstance(node, exp.Column):
        parts = [context.part(part) for part in node.parts[:-1]]
        source = scope.find_source(tuple(map(context.naming.key, parts)))
        relation = source.relation if source else structs.unpack(bind(parts, scope), context)
    else:
        inner = node.this.unnest()
        source = scope.find_source((context.key(inner),)) if type(inner) is exp.Column and not inner.table else None
        relation = source.relation if source else structs.unpack(compute(inner, scope, ""), context)
    return [(source, each) for each in relation.fields], relation


def _modified(star: exp.Expr, expansion: Expansion, whole: Relation, scope: Scope, compute: Compute) -> Relation:
    context = scope.context
    key_of = context.naming.key
    hidden = set()
    if pattern := star.args.get("ilike"):
        matches = _like(pattern.name, re.IGNORECASE)
        expansion = [item for item in expansion if matches.fullmatch(unquote(item[1].name))]
    for column in star.args.get("except_") or ():
        key = context.key(column)
        holder = _holder(column, scope)
        if column.args.get("table") and not holder:  # a field inside a struct
            bind_in(whole, context.part(column.parts[0]), context)
            continue
        if context.dialect.name != "clickhouse":  # which passes over a column that is not there
            _require(holder.relation if holder else whole, context.part(column), context)
        expansion = [(s, each) for s, each in expansion if key_of(each.name) != key or holder not in (None, s)]
        hidden.add(key)
    fields = [each for _, each in expansion]
    for item in star.args.get("replace") or ():
        name = context.part(item.args.get("alias"))
        _require(whole, name, context)
        fields = _substitute(fields, name, compute(item.this, scope, name), context)
    holders = [source for source, _ in expansion]
    renamed = list(fields)
    for item in star.args.get("rename") or ():
        old, new, holder = context.part(item.this), context.part(item.args.get("alias")), _holder(item.this, scope)
        places = [
            place
            for place, (each, source) in enumerate(zip(fields, holders, strict=False))
            if key_of(each.name) == key_of(old) and (holder is None or holder is source)
        ]
        # DuckDB ignores the renaming of a column that is not there.
        if context.dialect.name != "duckdb" or (not places and whole.unlisted):
            found = bind_in(holder.relation if holder else whole, old, context)
            renamed += [replace(found, name=new)] if found and not places else []
        for place in places:
            renamed[place] = scope.aliases[key_of(new)] = replace(fields[place], name=new)
        hidden.add(key_of(old))
    return Relation(renamed, [replace(extra, hidden=extra.hidden | hidden) for extra in whole.unlisted])


def without(columns: list[exp.Expr], output: Relation, context: Context) -> Relation:
    """Redshift's EXCLUDE, which follows the whole select list."""
    for column in columns:
        _require(output, context.part(column), context)
    keys = {context.key(column) for column in columns}
    fields = [each for each in output.fields if context.naming.key(each.name) not in keys]
    return Relation(fields, [replace(extra, hidden=extra.hidden | keys) for extra in output.unlisted])


def _holder(column: exp.Expr, scope: Scope) -> Source | None:
    table = column.args.get("table")
    return scope.find_source((scope.context.key(table),)) if table else None


def _require(relation: Relation, name: str, context: Context) -> None:
    """With two columns of that name in a join, either one will do."""
    key = context.naming.key(name)
    same = [each for each in relation.fields if context.naming.key(each.name) == key]
    if len(same) < 2:
        bind_in(relation, name, context)
    elif all(each.through for each in same):
        context.needs.name(Field(name, {}, frozenset().union(*(each.through for each in same))))


def _substitute(fields: list[Field], name: str, new: Field, context: Context) -> list[Field]:
    key_of = context.naming.key
    result = [new if key_of(each.name) == key_of(name) else each for each in fields]
    return result if new in result else [*result, new]


def _columns_function(argument: exp.Expr, scope: Scope, compute: Compute) -> Relation:
    context = scope.context
    if is_star(argument):
        relation = expand(argument, scope, compute)
    elif type(argument) is exp.Array and all(item.is_string for item in argument.expressions):
        return Relation([bind([context.naming.part(item.name, True)], scope) for item in argument.expressions])
    else:
        relation = _matching(scope.as_relation(), argument, context)
    if len(relation.fields) == 1:  # matching no column is an error
        context.needs.name(relation.fields[0])
    return relation


def _matching(relation: Relation, condition: exp.Expr, context: Context) -> Relation:
    try:
        fields = [each for each in relation.fields if _holds(condition, unquote(each.name))]
    except (ValueError, re.error):
        context.doubt("picks columns by a rule that only the engine can evaluate")
        fields = [replace(each, sources=as_guess(each.sources)) for each in relation.fields]
    return Relation(fields, relation.unlisted)


def _holds(condition: exp.Expr, name: str) -> bool:
    """Evaluate a regular expression, or a simple predicate, on a column's name."""
    if condition.is_string:
        return bool(re.search(condition.name, name))
    kind = type(condition)
    if kind in (exp.Lambda, exp.Paren):
        return _holds(condition.this, name)
    if kind is exp.Not:
        return not _holds(condition.this, name)
    if kind in (exp.And, exp.Or):
        return (all if kind is exp.And else any)(_holds(side, name) for side in (condition.this, condition.expression))
    operands = condition.expressions if kind is exp.In else [condition.expression]
    is_simple = type(condition.this) in (exp.Identifier, exp.Column, exp.Star)
    if not is_simple or not all(operand and operand.is_string for operand in operands):
        raise ValueError(condition)
    return _compares(kind, name, [operand.name for operand in operands]) != bool(condition.args.get("negate"))


def _compares(kind: type, name: str, texts: list[str]) -> bool:
    if kind in (exp.In, exp.EQ, exp.NEQ):
        return (name in texts) != (kind is exp.NEQ)
    if kind in (exp.Like, exp.ILike):
        return bool(_like(texts[0], re.IGNORECASE if kind is exp.ILike else 0).fullmatch(name))
    if kind in (exp.SimilarTo, exp.RegexpFullMatch):
        return bool(re.fullmatch(texts[0], name))
    if kind in (exp.StartsWith, exp.EndsWith):
        return name.startswith(texts[0]) if kind is exp.StartsWith else name.endswith(texts[0])
    raise ValueError(kind)


def _like(pattern: str, flags: int) -> re.Pattern[str]:
    return re.compile("".join({"%": ".*", "_": "."}.get(char) or re.escape(char) for char in pattern), flags)
