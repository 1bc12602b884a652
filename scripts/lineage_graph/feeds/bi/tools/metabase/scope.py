"""What the references in one stage of a query mean: its source, its joins, and the tables that its keys lead to."""

from typing import NamedTuple

from lineage_graph.feeds.bi.content import Formula, Read, Unknown
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.instance import Json
from lineage_graph.feeds.bi.tools.metabase.rows import Col, Rows


class Value(NamedTuple):
    formula: Formula
    column: Col  # what it would be among the stage's results, before a name that is taken gets a number


class Scope:
    def __init__(self, catalog: Catalog, source: Rows, joins: dict[str, Rows] | None = None) -> None:
        self.catalog, self.source, self.joins = catalog, source, joins or {}
        self.implicit_joins: dict[Formula, Read] = {}  # those that the references so far have made

    def has(self, name_or_id: int | str) -> bool:
        return any(self._find(rows, name_or_id, {}) for rows in (self.source, *self.joins.values()))

    def field(self, name_or_id: int | str, options: Json) -> Value:
        alias = options.get("join-alias")
        if alias in self.joins:
            inner = {key: each for key, each in options.items() if key != "join-alias"}
            if found := self._find(self.joins[alias], name_or_id, inner):
                return self.taken(self.joins[alias], found, alias)
            if "source-field" not in options:
                return self._unlisted(self.joins[alias], name_or_id, alias)
        if (key := options.get("source-field")) and isinstance(name_or_id, int):
            found = self.source.by_id(name_or_id, options)
            if found and found.source_field == key and "source-field-join-alias" not in options:
                return self.taken(self.source, found)  # an earlier stage has joined it
            of_key = {"join-alias": options.get("source-field-join-alias") or alias}
            return self.by_key(self.field(options.get("source-field-name") or key, of_key), name_or_id, key)
        if found := self._find(self.source, name_or_id, options):
            return self.taken(self.source, found)
        for alias, rows in self.joins.items():  # Metabase mends a reference that lacks its alias
            bare = name_or_id.removeprefix(f"{alias}__") if isinstance(name_or_id, str) else name_or_id
            if self.source.columns and (found := self._find(rows, bare, {})):
                return self.taken(rows, found, alias)
        return self._unlisted(self.source, name_or_id, None)

    def taken(self, rows: Rows, column: Col, alias: str | None = None) -> Value:
        formula, column = rows.formula(column), column._replace(json_path=())
        return Value(formula, column._replace(alias=f"{alias}__{column.alias}", join_alias=alias) if alias else column)

    def by_key(self, key: Value, number: int, key_id: int | None) -> Value:
        """A field of the table that a foreign key leads to. The join reads the keys on both sides."""
        found = self.catalog.field(number)
        rows, column = found or (None, None)
        own = self.catalog.field(key_id)
        target = self.catalog.field(key.column.target_id or (own and own[1].target_id))
        if target and (not rows or target[0].key == rows.key):
            other, text = target[0].formula(target[1]).parts, f"[{key.column.name}] = [{target[1].name}]"
        else:
            reason = f"it joins by {key.column.name}, and the column that this key leads to is not known"
            other, text = (Unknown(reason, (rows.key,) if rows else ()),), f"[{key.column.name}] = ?"
        condition = Formula((*key.formula.parts, *other), text)
        self.implicit_joins[condition] = Read("join", condition)
        if not rows or not column:
            return _unknown(number, target[0].key if target else None)
        table = (self.catalog.instance.find("table", rows.table_id) or {}).get("name")
        via = f"{key.column.name}__via__{key.column.join_alias}" if key.column.join_alias else key.column.name
        alias = f"{table}__via__{via}__{column.name}"
        return Value(rows.formula(column), column._replace(alias=alias, source_field=key_id, json_path=()))

    def _find(self, rows: Rows, name_or_id: int | str, options: Json) -> Col | None:
        if isinstance(name_or_id, str):
            return rows.by_name(name_or_id, options.get("join-alias"))
        if found := rows.by_id(name_or_id, options):
            return found
        field = self.catalog.field(name_or_id)
        if field and rows.table_id is not None:
            return field[1] if field[0].key == rows.key else None
        named = field and rows.by_name(field[1].name, options.get("join-alias"))
        return named if named and (named.field_id is None or rows.is_native) else None

    def _unlisted(self, rows: Rows, name_or_id: int | str, alias: str | None) -> Value:
        """Whether a dataset has a name that Metabase does not list is found out later."""
        if isinstance(name_or_id, str):
            return self.taken(rows, Col(name_or_id, name_or_id), alias)
        field = self.catalog.field(name_or_id)
        if not field:
            return _unknown(name_or_id, rows.key)
        if rows.table_id is None:
            return self.taken(rows, field[1], alias)
        reason = f"it uses {field[1].name}, of a table that it does not join"
        return Value(Formula((Unknown(reason, (rows.key, field[0].key)),)), field[1])


def _unknown(number: int, dataset: str | None) -> Value:
    reason, name = f"it uses field {number}, which is deleted or hidden from this account", f"field {number}"
    return Value(Formula((Unknown(reason, (dataset,) if dataset else ()),)), Col(name, name, number))
