"""The steps behind a field. Copies are passed over, so each step does something."""

from collections.abc import Callable, Iterable

from sqlglot import exp

from lineage_graph.sql.query.relation import AGGREGATED, ANY_COLUMN, TRANSFORMED, Column, Field
from lineage_graph.sql.query.scope import Context
from lineage_graph.sql.steps.drafts import Draft
from lineage_graph.sql.steps.reads import Reads, reads_of
from lineage_graph.sql.steps.texts import Texts

Meaning = Draft | Column | None  # None for what no table holds, such as a lambda's variable


class Values:
    """Steps are made empty and filled from a list, since CTEs may chain thousands deep, or read themselves."""

    def __init__(self, context: Context, texts: Texts, link_rows: Callable[[Draft, exp.Expr], None]) -> None:
        """`link_rows` makes a step read the rows of a query."""
        self._context, self._texts, self._link_rows = context, texts, link_rows
        self._origins: dict[Field, Field] = {}
        self._drafts: dict[object, Draft] = {}
        self._reads: dict[int, Reads] = {}
        self._unions: list[Draft] = []
        self.unfilled: list[tuple[Draft, Field]] = []

    def meaning(self, column: Field) -> Meaning:
        origin = self._origin(column)
        if not (origin.branches or origin.definition or _maker(origin) or origin.nested):
            if not origin.sources:
                return None
            (source, bits), *others = origin.sources.items()
            if not others and not bits & (TRANSFORMED | AGGREGATED):
                return source
        # Each round of a recursive CTE makes its fields anew.
        place = _maker(origin) or (None if origin.branches else origin.definition)
        is_recursive = place is not None and origin.name and self._context.recurses
        key = (id(place), origin.name, origin.member) if is_recursive else origin
        if key not in self._drafts:
            self._drafts[key] = Draft("unknown", name=(origin.is_named and origin.name) or None)
            self.unfilled.append((self._drafts[key], origin))
        return self._drafts[key]

    def reads(self, node: exp.Expr) -> Reads:
        if id(node) not in self._reads:
            self._reads[id(node)] = reads_of(node, self._context)
        return self._reads[id(node)]

    def link(self, draft: Draft, node: exp.Expr, column: Field | None = None) -> None:
        """Give a step the inputs of an expression. Of what `*` lists, a column may take only some."""
        reads = self.reads(node)
        unnamed = (each for each in reads.unnamed if not column or each.sources.keys() <= column.sources.keys())
        add_inputs(draft, [*map(self.named, reads.named), *map(self.meaning, unnamed)])
        for query in reads.queries:
            self._link_rows(draft, query)

    def named(self, column: Field) -> Meaning:
        """Where SQL uses a name that a CTE gave to a copy, a step says what it stands for."""
        meaning, key_of = self.meaning(column), self._context.naming.key
        if not (meaning and meaning.name and column.name) or key_of(meaning.name) == key_of(column.name):
            return meaning
        if (key := (meaning, column.name)) not in self._drafts:
            while column.maker is None and len(column.branches) == 1:
                column = column.branches[0]
            cte_name = self._texts.cte_name(column.maker) if column.maker else None
            self._drafts[key] = Draft("rename", cte_name, key[1], meaning.name)
            add_inputs(self._drafts[key], [meaning])
        return self._drafts[key]

    def fill(self, draft: Draft, column: Field) -> None:
        maker = _maker(column)
        if isinstance(maker, exp.SetOperation) or (maker is None and len(column.branches) > 1):
            self._union(draft, column, maker)
        elif maker:
            self._made(draft, column, maker)
        elif column.branches:
            draft.step_type, draft.text = "expression", f"{column.branches[0].name or '(…)'}.{column.member}"
            add_inputs(draft, [self.named(column.branches[0])])
        elif column.definition:
            self._computed(draft, column, column.definition)
        elif column.nested and not column.nested.choosers:
            draft.step_type, draft.text = "expression", f"{column.name}.*"
            add_inputs(draft, map(self.meaning, column.nested.relation.fields))
        else:
            draft.text = "the SQL does not show which of its inputs it takes, or how"
            add_inputs(draft, sorted(column.sources))

    def merge_twins(self) -> None:
        """Once all are filled. A macro often writes the same cast in every branch of a union."""
        for union in self._unions:
            alike: dict[object, list[Draft]] = {}
            for each in union.steps:
                is_plain = each.step_type in ("expression", "constant") and not each.rows
                alike.setdefault((each.cte_name, each.name, each.text) if is_plain else each, []).append(each)
            union.steps = [_as_one(twins) if twins[1:] else twins[0] for twins in alike.values()]

    def _origin(self, column: Field) -> Field:
        passed = []
        while column not in self._origins and len(column.branches) == 1 and not (column.member or _maker(column)):
            passed.append(column)
            column = column.branches[0]
        origin = self._origins.get(column, column)
        self._origins.update(dict.fromkeys(passed, origin))
        return origin

    def _computed(self, draft: Draft, column: Field, node: exp.Expr) -> None:
        reads, texts = self.reads(node), self._texts
        draft.cte_name, draft.counts = texts.cte_name(node), reads.counts
        draft.text = texts.with_windows(texts.of(node), reads.windows)
        self.link(draft, node, column)
        if not (draft.steps or draft.nodes or draft.rows):  # sqlglot takes a few names for keywords
            add_inputs(draft, sorted(column.sources))
        if reads.aggregates or reads.has_window:
            draft.step_type = "window" if reads.has_window else "aggregate"
            if select := node.parent_select:
                self._link_rows(draft, select)
        else:
            draft.step_type = "expression" if draft.steps or draft.nodes or draft.rows else "constant"

    def _made(self, draft: Draft, column: Field, maker: exp.Expr) -> None:
        draft.step_type = "pivot" if type(maker) is exp.Pivot else "expand"
        draft.cte_name, draft.text = self._texts.cte_name(maker), self._texts.of_source(maker)
        reads = self.reads(maker)
        read = (*reads.named, *reads.unnamed, *column.branches)
        add_inputs(draft, (self.named(each) for each in read if each.sources.keys() <= column.sources.keys()))
        draft.counts = reads.counts
        if type(maker) is exp.Pivot and (reads.counts or reads.aggregates):
            self._link_rows(draft, maker if maker.this or not maker.parent_select else maker.parent_select)
        if not (draft.steps or draft.nodes):
            add_inputs(draft, sorted(column.sources))

    def _union(self, draft: Draft, column: Field, operation: exp.Expr | None) -> None:
        branches, pending = [], list(reversed(column.branches))
        while pending:
            each = pending.pop()
            if operation and type(each.maker) is type(operation) and self._is_beside(each.maker, operation):
                pending += reversed(each.branches)
            else:
                branches.append(each)
        draft.step_type, draft.text = "union", "whichever column of this name has a value"
        if operation:
            draft.cte_name = self._texts.cte_name(operation)
            draft.text = f"{operator_of(operation)} of {len(branches)} branches"
            if len(branches) == 1:
                draft.text = f"{operator_of(operation)}: null in the branches that lack it"
        add_inputs(draft, map(self.meaning, branches))
        self._unions.append(draft)

    def _is_beside(self, one: exp.Expr | None, other: exp.Expr) -> bool:
        return one is not None and self._texts.cte_name(one) == self._texts.cte_name(other)


def operator_of(operation: exp.Expr) -> str:
    args = operation.args
    return operation.key.upper() + " ALL" * (not args.get("distinct")) + " BY NAME" * bool(args.get("by_name"))


def add_inputs(draft: Draft, meanings: Iterable[Meaning]) -> None:
    for each in dict.fromkeys(meanings):
        if isinstance(each, Draft):
            draft.steps.append(each)
        elif each:
            draft.nodes.append(each.table if each.name == ANY_COLUMN else f"{each.table}.{each.name}")


def _maker(column: Field) -> exp.Expr | None:
    """What did more than name it."""
    return None if type(column.maker) is exp.Alias else column.maker


def _as_one(twins: list[Draft]) -> Draft:
    first = twins[0]
    steps = list(dict.fromkeys(step for each in twins for step in each.steps))
    nodes = list(dict.fromkeys(node for each in twins for node in each.nodes))
    return Draft(first.step_type, first.cte_name, first.name, first.text, steps, nodes)
