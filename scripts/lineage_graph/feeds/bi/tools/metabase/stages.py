"""What one stage of the query builder reads, and the columns that it gives."""

from typing import Any

from lineage_graph.feeds.bi.content import AllColumns, Formula, Read, Role, Unknown
from lineage_graph.feeds.bi.tools.metabase.clauses import Clauses
from lineage_graph.feeds.bi.tools.metabase.instance import Json
from lineage_graph.feeds.bi.tools.metabase.rows import Col, Rows, UniqueNames
from lineage_graph.feeds.bi.tools.metabase.scope import Scope, Value

_KNOWN_KEYS = {"source-table", "source-card", "joins", "expressions", "filters", "aggregation", "breakout", "fields"}
_KNOWN_KEYS |= {"order-by", "limit", "page", "source-metadata"}


class Stage:
    def __init__(self, scope: Scope, stage: Json, is_model: bool = False) -> None:
        """`is_model` is for the last stage of a model."""
        self.clauses, self._scope, self._stage, self._is_model = Clauses(scope, stage), scope, stage, is_model
        self.columns: list[Col] = []
        self.has_more = False
        self._reads: list[Read] = []
        self._values: dict[tuple[Formula, str], Value] = {}
        self._starred: set[str] = set()
        self._name, self._alias = UniqueNames(), UniqueNames()

    def reads(self, is_last: bool) -> list[Read]:
        if self._stage.get("aggregation") or self._stage.get("breakout"):
            self._summarize()
        else:
            self._select()
        if is_last:
            self._show_names_for_keys()
        self._reads += self.conditions()
        for each in self._stage.get("order-by") or ():
            self._reads.append(self._read("sort", each[2]))
        for name in self.clauses.unused_expressions():  # only some versions leave it out of their SQL
            self._reads.append(self._read("named", ["expression", {}, name])._replace(is_guess=True))
        return [*self._reads, *self._scope.implicit_joins.values()]

    def conditions(self) -> list[Read]:
        joins = self._stage.get("joins") or ()
        reads = [self._read("join", each) for join in joins for each in join["conditions"]]
        reads += [self._read("filter", each) for each in self._stage.get("filters") or ()]
        if not all(each.formula.parts for each in reads):  # such as a field's id with no clause around it
            reads.append(Read("filter", Formula((Unknown("one of its conditions names no column"),))))
        columns = [*(self._stage.get("breakout") or ()), *(self._stage.get("fields") or ())]
        columns += [each[2] for each in self._stage.get("order-by") or ()]
        if not all(isinstance(each, list) and each for each in columns):
            reads.append(Read("filter", Formula((Unknown("a field, a grouping or a sort names no column"),))))
        for key, value in self._stage.items():
            if key not in _KNOWN_KEYS and isinstance(value, list | dict) and value and not _is_bookkeeping(key):
                reads.append(
                    Read("filter", Formula((Unknown(f"its query has the key {key[:40]}, which is not known"),)))
                )
        return reads

    def _read(self, role: Role, clause: Any) -> Read:
        value = self.clauses.value(clause)
        return Read(role, value.formula, value.column.name)

    def _summarize(self) -> None:
        for each in self._stage.get("breakout") or ():
            self._give("group", self.clauses.value(each))
        for position, each in enumerate(self._stage.get("aggregation") or ()):
            self._give("shown", self.clauses.aggregation(each, each[1].get("lib/uuid", position)), may_repeat=True)

    def _select(self) -> None:
        if fields := self._stage.get("fields"):
            self._select_listed(fields)
        else:
            self._select_all(self._scope.source, None)
            self._select_listed([["expression", {}, name] for name in self.clauses.expressions])
        for join, (alias, rows) in zip(self._stage.get("joins") or (), self._scope.joins.items(), strict=True):
            if join.get("fields") == "all":
                self._select_all(rows, alias)
            elif join.get("fields") not in (None, "none"):
                self._select_listed([[each[0], {"join-alias": alias} | each[1], each[2]] for each in join["fields"]])

    def _select_listed(self, fields: list[Any]) -> None:
        for each in fields:
            if each[0] != "field" or not self._scope.catalog.is_gone(each[2]):  # Metabase leaves that one out
                self._give("shown", self.clauses.value(each))

    def _select_all(self, rows: Rows, alias: str | None) -> None:
        """Metabase writes no `*`. It names each column that it knows, so a drop fails the query until the next sync.

        For a model that is only a guess, or all that is built on it would break for columns that it never uses.
        """
        is_plain = not rows.hidden and not any(each.json_path for each in rows.columns)
        is_open = rows.has_more or not rows.columns
        self.has_more |= is_open
        is_star = is_open or (self._is_model and is_plain and rows.key not in self._starred)
        if is_star:
            self._starred.add(rows.key)
            self._reads.append(Read("shown", Formula((AllColumns(rows.key),))))
        for column in rows.columns:
            self._give("named" if is_star else "shown", self._scope.taken(rows, column, alias))

    def _show_names_for_keys(self) -> None:
        for key in list(self._values.values()):
            shown = self._scope.catalog.shown_for(key.column.field_id)
            if shown and not key.column.source_field and not self._scope.catalog.is_gone(shown):
                value = self._scope.by_key(key, shown, key.column.field_id)
                if (value.formula, value.column.alias) not in self._values:
                    self._reads.append(Read("shown", value.formula, value.column.alias))

    def _give(self, role: Role, value: Value, may_repeat: bool = False) -> None:
        column = value.column
        if may_repeat or (value.formula, column.alias) not in self._values:
            self._values[value.formula, column.alias] = value
            self.columns.append(column._replace(name=self._name(column.name), alias=self._alias(column.alias)))
            self._reads.append(Read(role, value.formula, self.columns[-1].name, is_guess=role == "named"))


def _is_bookkeeping(key: str) -> bool:
    return "/" in key or key.endswith("-idents")
