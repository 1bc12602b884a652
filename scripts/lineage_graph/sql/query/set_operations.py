"""UNION, INTERSECT and EXCEPT, by position and by name."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from sqlglot import exp

from lineage_graph.sql.query.references import bind_in
from lineage_graph.sql.query.relation import (
    ANY_COLUMN,
    SET_OPERATION,
    UNKNOWN,
    Field,
    Relation,
    UnlistedColumns,
    as_guess,
    merge,
    merged_field,
)
from lineage_graph.sql.query.scope import Context, Scope
from lineage_graph.sql.query.select import order_and_limit


def resolve_set_operation(query: exp.Expr, scope: Scope) -> Relation:
    context = scope.context
    chain = [query]  # a loop, since generated unions have hundreds of branches
    while isinstance(chain[-1].this, exp.SetOperation) and not chain[-1].this.args.get("with_"):
        chain.append(chain[-1].this)
    result = _branch(chain[-1].this, scope)
    for _, group in groupby(reversed(chain), _run_of):
        run = list(group)
        branches = [result, *(_branch(operation.expression, scope) for operation in run)]
        result = _combine_all(run[-1], branches, context)
        # DuckDB's ORDER BY may use the names of the last branch.
        pairs = zip(result.fields, branches[-1].fields, strict=False) if run[-1].args.get("order") else ()
        synonyms = [replace(ours, name=theirs.name) for ours, theirs in pairs if not context.find(result, theirs.name)]
        result = order_and_limit(run[-1], result, scope, synonyms)
    return result


def _branch(query: exp.Expr, scope: Scope) -> Relation:
    return scope.context.traced(query, scope.context.resolve_query(query, scope))


def _run_of(operation: exp.Expr) -> object:
    """Equal for neighbouring unions that can be regrouped freely."""
    args = operation.args
    if type(operation) is not exp.Union or any(map(args.get, ("order", "limit", "offset", "side", "kind", "on"))):
        return id(operation)
    return args.get("distinct"), args.get("by_name")


def _combine_all(operation: exp.Expr, branches: list[Relation], context: Context) -> Relation:
    """By halves, since adding one branch at a time would copy the sources so far each time."""
    if len(branches) == 1:
        return branches[0]
    middle = (len(branches) + 1) // 2
    left, right = (_combine_all(operation, half, context) for half in (branches[:middle], branches[middle:]))
    return _combine(operation, left, right, context)


def _combine(operation: exp.Expr, left: Relation, right: Relation, context: Context) -> Relation:
    result = (_by_name if operation.args.get("by_name") else _by_position)(operation, left, right, context)
    result.fields = _chosen(operation, result.fields, left, right, context)
    merge(merge(result.rows, left.rows), right.rows)
    if operation.args.get("distinct") or type(operation) is not exp.Union:
        merge(merge(result.rows, left.all_sources(), SET_OPERATION), right.all_sources(), SET_OPERATION)
    if type(operation) is exp.Except:  # the right side only removes rows
        kept = zip(left.fields, result.fields, strict=False)
        result.fields = [replace(ours, through=both.through) for ours, both in kept]
    return result


def _chosen(operation: exp.Expr, fields: list[Field], left: Relation, right: Relation, context: Context) -> list[Field]:
    """BigQuery's INNER and LEFT ... BY NAME, and ON (a, b), keep only some of the columns."""
    args, key_of = operation.args, context.naming.key
    mode = (args.get("side") or args.get("kind") or "").upper()
    if args.get("on"):
        return [found for name in args["on"] if (found := bind_in(Relation(fields), context.part(name), context))]
    sides = {"INNER": (left, right), "LEFT": (left,)}.get(mode, ())
    for side in sides:
        fields = [each for each in fields if side.is_open or context.find(side, key_of(each.name))]
    if args.get("by_name") and context.dialect.name == "bigquery" and not mode:  # both sides need the same names
        context.needs.aligned.update(each.through for each in fields if len(each.through) > 1)
        named = [each for each in fields if not each.through]
        context.needs.fix_positions(branch for each in named for branch in each.branches)
    return fields


def _by_name(operation: exp.Expr, left: Relation, right: Relation, context: Context) -> Relation:
    key_of = context.naming.key
    fields = []
    for key, first in {key_of(each.name): each for each in (*left.fields, *right.fields)}.items():
        branches = [found for side in (left, right) if (found := _named(side, key, first.name, context))]
        through = frozenset().union(*(each.through for each in branches))
        fields.append(
            merged_field(branches[0].name, branches, through if all(b.through for b in branches) else frozenset())
        )
        fields[-1].maker = operation
    return Relation(fields, left.unlisted + right.unlisted)


def _named(side: Relation, key: str, name: str, context: Context) -> Field | None:
    found = context.find(side, key)
    if found or not side.is_open:
        return found
    possible = merged_field(name, [extra.field(name) for extra in side.unlisted if extra.likelihood == UNKNOWN])
    return Field(name, as_guess(possible.sources), frozenset(possible.sources))


def _by_position(operation: exp.Expr, left: Relation, right: Relation, context: Context) -> Relation:
    if left.is_open or right.is_open or len(left.fields) != len(right.fields):
        return _unaligned(left, right, context)
    # A column that both sides carry equally often leaves their widths equal when it goes.
    ours, theirs = (Counter(each.through for each in side.fields if each.through) for side in (left, right))
    fields = []
    for first, second in zip(left.fields, right.fields, strict=True):
        through = first.through | second.through
        uneven = [each for each in (first, second) if ours[each.through] != theirs[each.through]]
        if first.through and second.through and len(uneven) == 2:
            context.needs.aligned.add(through)
        elif first.through != second.through:
            context.needs.fix_positions(uneven)
            # Kept on both sides, but at other positions: a drop shifts values between columns.
            context.needs.shadowing |= through
            through = first.through
        fields.append(merged_field(first.name, (first, second), through))
        fields[-1].maker = operation
    return Relation(fields, _catalogued_unlisted(left, right))


def _catalogued_unlisted(left: Relation, right: Relation) -> list[UnlistedColumns]:
    """A column that a stale catalog lacks must be new on both sides."""
    if len(left.unlisted) != 1 or len(right.unlisted) != 1:
        return left.unlisted
    return [replace(left.unlisted[0], tables=tuple(dict.fromkeys(left.unlisted[0].tables + right.unlisted[0].tables)))]


def _unaligned(left: Relation, right: Relation, context: Context) -> Relation:
    """Without both lists of columns, any column on the right may fill any on the left."""
    if not (left.is_open or right.is_open):
        context.fault(f"unites {len(left.fields)} columns with {len(right.fields)}")
    context.needs.fix_positions((*left.fields, *right.fields))
    for extra in (*left.unlisted, *right.unlisted):
        if extra.likelihood == UNKNOWN:
            context.needs.guessed |= extra.field(ANY_COLUMN).through
    anything = as_guess(right.all_sources())
    fields = [
        replace(each, sources=merge(dict(anything), each.sources), through=frozenset(), nested=None)
        for each in left.fields
    ]
    return Relation(fields, [replace(extra, sources=merge(dict(anything), extra.sources)) for extra in left.unlisted])
