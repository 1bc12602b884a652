"""What one expression reads and does, short of the queries inside it."""

from dataclasses import dataclass, field

from sqlglot import exp

from lineage_graph.sql.query.expressions import SET_RETURNING
from lineage_graph.sql.query.relation import Field
from lineage_graph.sql.query.scope import Context

_MAKES_ROWS = (exp.Explode, exp.ExplodingGenerateSeries, exp.Inline, exp.Stack)
_AROUND_A_CALL = (exp.Filter, exp.IgnoreNulls, exp.RespectNulls, exp.WithinGroup)
_LEAVES = (exp.Literal, exp.Identifier, exp.DataType, exp.Null, exp.Boolean)


@dataclass(slots=True)
class Reads:
    named: list[Field] = field(default_factory=list)
    unnamed: list[Field] = field(default_factory=list)  # through `*`, or as what a subquery gives
    queries: list[exp.Expr] = field(default_factory=list)
    windows: list[exp.Expr] = field(default_factory=list)  # the definitions of those that it names
    aggregates: bool = False
    has_window: bool = False
    counts: bool = False
    makes_rows: bool = False


def reads_of(root: exp.Expr, context: Context) -> Reads:
    reads, pending = Reads(), [root]
    while pending:
        node = pending.pop()
        if isinstance(node, _LEAVES):
            continue
        if listed := context.starred.get(id(node)):
            reads.unnamed += listed.fields
        elif bound := context.bound.get(id(node)):
            reads.named.append(bound)
        elif (output := context.outputs.get(id(node))) and not (node is root and type(node) is exp.Pivot):
            reads.queries.append(node)
            reads.unnamed += () if type(node.parent) is exp.Exists else output.fields
        else:
            if type(node) is exp.Window:
                reads.has_window = True
                pending += _named_window(node, reads)
            elif isinstance(node, exp.AggFunc):
                reads.aggregates |= not _is_windowed(node)
                reads.counts |= _counts_rows(node)
            elif isinstance(node, _MAKES_ROWS) or (type(node) is exp.Anonymous and node.name.lower() in SET_RETURNING):
                reads.makes_rows = True
            pending += node.iter_expressions(reverse=True)
    return reads


def _named_window(window: exp.Expr, reads: Reads) -> list[exp.Expr]:
    select = window.parent_select if window.alias else None
    defined = (select.args.get("windows") if select else None) or ()
    found = [each for each in defined if each.name.lower() == window.alias.lower()]
    found = [each for each in found if not any(each is known for known in reads.windows)]
    reads.windows += found
    return found


def _is_windowed(call: exp.Expr) -> bool:
    while isinstance(call.parent, _AROUND_A_CALL):
        call = call.parent
    return type(call.parent) is exp.Window and call.arg_key == "this"


def _counts_rows(call: exp.Expr) -> bool:
    """As count(*), count(t.*) and sum(1) do."""
    if isinstance(call, exp.Count | exp.Sum):
        return call.this is None or call.this.is_star or type(call.this) is exp.Literal
    return False
