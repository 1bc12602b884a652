"""The clauses that decide a query's rows. Only what the output reads is reached, so an unused CTE has no steps."""

from sqlglot import exp

from lineage_graph.sql.query.joins import is_from_item
from lineage_graph.sql.query.scope import Context
from lineage_graph.sql.steps.drafts import Draft
from lineage_graph.sql.steps.texts import Texts, bounded
from lineage_graph.sql.steps.values import Values, add_inputs, operator_of

_BEFORE_GROUPING = {"match": "group", "prewhere": "filter", "where": "filter", "connect": "expand", "sample": "limit"}
_KEEPS_EVERY_ROW = frozenset({"expressions", "from_", "with_", "order", "alias", "windows", "hint", "kind"})
_NAMED_BRANCHES = 4


class Clauses:
    def __init__(self, context: Context, texts: Texts) -> None:
        self._context, self._texts = context, texts
        self.values = Values(context, texts, self.link_rows)
        self._selects: dict[int, Draft] = {}
        self._beneath: dict[int, exp.Expr | str] = {}
        self._unfilled: list[tuple[Draft, exp.Expr]] = []

    def outermost(self, query: exp.Expr) -> Draft:
        """`select * from final` has the steps of `final`."""
        found = self._rows_of(query)
        return self._select(query if isinstance(found, str) else found)

    def link_rows(self, draft: Draft, query: exp.Expr) -> None:
        found = self._rows_of(query)
        if isinstance(found, str):
            draft.nodes += [found] * (found not in draft.nodes)
        else:
            draft.rows.append(self._select(found))

    def fill_all(self) -> None:
        while self._unfilled or self.values.unfilled:
            if self._unfilled:
                self._fill(*self._unfilled.pop())
            else:
                self.values.fill(*self.values.unfilled.pop())
        self.values.merge_twins()

    def _select(self, query: exp.Expr) -> Draft:
        if id(query) not in self._selects:
            self._selects[id(query)] = Draft("from", self._texts.cte_name(query))
            self._unfilled.append((self._selects[id(query)], query))
        return self._selects[id(query)]

    def _rows_of(self, query: exp.Expr) -> exp.Expr | str:
        """The nearest query that does something to the rows, or else the id of the table that has them."""
        passed, found = [], query
        while id(found) not in self._beneath and (inner := self._passed_on(found)) is not None:
            passed.append(id(found))
            if isinstance(inner, str):
                self._beneath[id(found)] = inner
                break
            found = inner
        result = self._beneath.get(id(found), found)
        self._beneath.update(dict.fromkeys(passed, result))
        return result

    def _passed_on(self, query: exp.Expr) -> exp.Expr | str | None:
        given = {name for name, value in query.args.items() if value}
        if type(query) in (exp.Subquery, exp.Paren) and given <= {"this", "alias", "with_", "order"}:
            inner: exp.Expr = query.this
            return inner
        if type(query) is exp.Table and given <= {"this", "db", "catalog", "alias"}:
            return self._context.opened.get(id(query))
        if type(query) is not exp.Select or "from_" not in given or not given <= _KEEPS_EVERY_ROW:
            return None
        if any(reads.aggregates or reads.makes_rows for reads in map(self.values.reads, _computed(query))):
            return None
        source: exp.Expr = query.args["from_"].this
        return source if self._passed_on(source) is not None else None

    def _fill(self, first: Draft, query: exp.Expr) -> None:
        if isinstance(query, exp.SetOperation):
            self._set_operation(first, query)
        elif type(query) is exp.Select:
            if source := query.args.get("from_"):
                self._source(first, first, "FROM", source.this)
            else:
                first.text = "one row, from no table"
            self._joins(first, query)
            self._reductions(first, query)
        elif type(query) is exp.Pivot:
            self._source(first, first, "FROM", query.this)
            self._clause(first, "pivot", query)
        else:
            self._source(first, first, "FROM", query)
        self._limit(first, query)

    def _set_operation(self, first: Draft, query: exp.Expr) -> None:
        chain = [query]
        while isinstance(left := chain[-1].this, exp.SetOperation) and not left.args.get("limit"):
            chain.append(left)
        branches = [("", chain[-1].this), *((operator_of(each), each.expression) for each in reversed(chain))]
        first.step_type = "set operation"
        if len(branches) > _NAMED_BRANCHES and len({operator for operator, _ in branches[1:]}) == 1:
            first.text = f"{branches[1][0]} of {len(branches)} branches"
        else:
            first.text = bounded(" ".join(f"{operator} {self._branch_name(each)}" for operator, each in branches)[1:])
        for _, each in branches:
            if not self._is_one_row(each):
                self.link_rows(first, each)

    def _is_one_row(self, query: exp.Expr) -> bool:
        is_bare = type(query) is exp.Select and {name for name, value in query.args.items() if value} == {"expressions"}
        return is_bare and not any(self.values.reads(each).makes_rows for each in _computed(query))

    def _branch_name(self, query: exp.Expr) -> str:
        source = query.unnest().args.get("from_")
        if source and id(source.this) in self._context.opened:
            return self._texts.of_source(source.this, with_alias=False)
        return "(one row)" if self._is_one_row(query) else "(…)"

    def _source(self, first: Draft, draft: Draft, words: str, item: exp.Expr) -> None:
        """One item of FROM, which `words` go before."""
        inner = item.this if type(item) in (exp.Lateral, exp.Final, exp.Stream) and item.this else item
        if type(inner) is exp.Subquery and is_from_item(inner.this):
            self._source(first, draft, words, inner.this)
        elif type(inner) is exp.Subquery:
            alias = item.args.get("alias") or inner.args.get("alias")
            draft.text = f"{words} (…)" + (f" AS {self._context.part(alias.this)}" if alias and alias.this else "")
            self.link_rows(draft, inner.this)
        else:
            draft.text = f"{words} {self._texts.of_source(item)}".strip()
            meant = self._context.opened.get(id(inner.this.this if type(inner.this) is exp.SemanticView else inner))
            if isinstance(meant, str):
                draft.nodes.append(meant)
            elif meant:
                self.link_rows(draft, meant)
            elif id(inner) not in self._context.opened:
                for part in inner.iter_expressions():
                    self.values.link(draft, part)
        for pivot in item.args.get("pivots") or ():
            self._clause(first, "pivot", pivot)
        self._joins(first, item)

    def _joins(self, first: Draft, holder: exp.Expr) -> None:
        for join in holder.args.get("joins") or ():
            draft, args = self._add(first, "join"), join.args
            conditions = [args[name] for name in ("match_condition", "on") if args.get(name)]
            kind = " ".join(filter(None, (join.method, join.side, join.kind)))
            self._source(
                first, draft, f"{kind or ('INNER' if conditions or args.get('using') else 'CROSS')} JOIN", join.this
            )
            words = [f"{each.arg_key} ".upper() + self._texts.of(each) for each in conditions]
            if args.get("using"):
                words.append(f"USING ({', '.join(map(self._texts.of, args['using']))})")
            draft.text = bounded(" ".join([str(draft.text), *words]))
            for each in conditions:
                self.values.link(draft, each)
            for pivot in args.get("pivots") or ():
                self._clause(first, "pivot", pivot)
        for lateral in holder.args.get("laterals") or ():
            self._source(first, self._add(first, "expand"), "", lateral)

    def _reductions(self, first: Draft, select: exp.Expr) -> None:
        args = select.args
        for name, step_type in _BEFORE_GROUPING.items():
            if args.get(name):
                self._clause(first, step_type, args[name])
        computed = _computed(select)
        if args.get("group"):
            self._group(first, args["group"], select)
        elif args.get("having") or any(self.values.reads(each).aggregates for each in computed):
            self._add(first, "group").text = "all rows into one"
        for name in ("having", "qualify"):
            if args.get(name):
                self._clause(first, "filter", args[name])
        for each in computed:
            if self.values.reads(each).makes_rows:
                self._clause(first, "expand", each)
        if args.get("distinct"):
            self._clause(first, "distinct", args["distinct"])

    def _group(self, first: Draft, group: exp.Expr, select: exp.Expr) -> None:
        """With names in place of `1, 2` and of ALL."""
        context, keys = self._context, group.expressions
        if group.args.get("all") and not keys:
            fields = [each for each in context.outputs[id(select)].fields if not each.is_aggregate]
            names = [each.name if each.is_named else "(…)" for each in fields]
        elif any(key.is_int for key in keys) and len(keys) == len(list(group.iter_expressions())):
            meant = [context.bound.get(id(key)) if key.is_int else None for key in keys]
            fields = [each for each in meant if each]
            names = [f.name if f and f.is_named else self._texts.of(key) for f, key in zip(meant, keys, strict=True)]
        else:
            self._clause(first, "group", group)
            return
        draft = self._add(first, "group")
        draft.text = bounded(f"GROUP BY {', '.join(names)}") if names else "all rows into one"
        add_inputs(draft, map(self.values.named, [*fields, *self.values.reads(group).named]))

    def _limit(self, first: Draft, query: exp.Expr) -> None:
        """An order decides rows only where some are then cut off."""
        args = query.args
        if args.get("limit") or args.get("offset") or (args.get("distinct") and _has_keys(args["distinct"])):
            parts = [args[name] for name in ("order", "limit", "offset") if args.get(name)]
            if parts:
                self._clause(first, "limit", *parts)

    def _clause(self, first: Draft, step_type: str, *parts: exp.Expr) -> None:
        draft = self._add(first, step_type)
        windows = [window for each in parts for window in self.values.reads(each).windows]
        draft.text = self._texts.with_windows(" ".join(map(self._texts.of, parts)), windows)
        for each in parts:
            self.values.link(draft, each)

    def _add(self, first: Draft, step_type: str) -> Draft:
        first.clauses.append(Draft(step_type, first.cte_name))
        return first.clauses[-1]


def _has_keys(distinct: object) -> bool:
    return isinstance(distinct, exp.Expr) and bool(distinct.args.get("on"))


def _computed(select: exp.Expr) -> list[exp.Expr]:
    items = (each.unalias() for each in select.expressions)
    return [each for each in items if type(each) not in (exp.Column, exp.Star)]
