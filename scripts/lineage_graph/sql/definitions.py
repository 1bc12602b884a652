"""How an output column is defined: as text for people, and as a hash that ignores mere spelling."""

import hashlib

from sqlglot import exp

from lineage_graph.sql.parsing import written
from lineage_graph.sql.relation import Field
from lineage_graph.sql.scope import Context

MAX_EXPRESSION_LENGTH = 2000
_SPELLING = frozenset({"alias", "quoted"})


class Definitions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._hashes: dict[Field, str] = {}
        self._texts: dict[int, str] = {}

    def text(self, column: Field) -> str | None:
        """The last expression that computed it; None for a copy."""
        pending, seen = [column], {column}
        while pending:
            each = pending.pop()
            if each.definition is not None:
                return self._render(each.definition)
            fresh = [branch for branch in reversed(each.branches) if branch not in seen]
            seen.update(fresh)
            pending += fresh
        return None

    def logic_hash(self, column: Field) -> str:
        """Covers every step from the input columns, but not the names of CTEs and aliases."""
        known = self._hashes.get(column)
        if known is None:
            self._hashes[column] = ""  # a recursive CTE comes back here
            known = self._hashes[column] = self._hash(column)
        return known

    def _hash(self, column: Field) -> str:
        if len(column.branches) == 1 and column.sources == column.branches[0].sources:
            return self.logic_hash(column.branches[0])
        if column.branches:
            tokens = [self.logic_hash(branch) for branch in column.branches]
            tokens += [column.name] * (len(tokens) == 1)  # a field of a struct
        elif column.definition is not None:
            tokens = self._tokens(column.definition)
        else:
            tokens = sorted(source.name for source in column.sources)
        return hashlib.md5("\x1f".join(tokens).encode(errors="replace"), usedforsecurity=False).hexdigest()

    def _tokens(self, root: exp.Expr) -> list[str]:
        tokens = []
        pending: list[object] = [root]
        while pending:
            node = pending.pop()
            if not isinstance(node, exp.Expr):
                tokens.append(str(node))
            elif bound := self._context.bound.get(id(node)):
                tokens.append(self.logic_hash(bound))
            elif type(node) is exp.Paren:
                pending.append(node.this)
            elif type(node) in (exp.Identifier, exp.Var):
                tokens.append(node.name.lower())
            elif type(node) is not exp.Table:
                tokens.append(node.key)
                for name, value in sorted(node.args.items()):
                    if name not in _SPELLING and value is not None and value is not False and value != []:
                        is_keyword = isinstance(value, str) and not isinstance(node, exp.Literal | exp.JSONPathKey)
                        pending += value if type(value) is list else [value.lower() if is_keyword else value]
                        pending.append(name)
        return tokens

    def _render(self, node: exp.Expr) -> str:
        if id(node) not in self._texts:
            self._texts[id(node)] = written(node, self._context.dialect, normalize=True)[:MAX_EXPRESSION_LENGTH]
        return self._texts[id(node)]
