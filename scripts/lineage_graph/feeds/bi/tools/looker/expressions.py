"""What one piece of SQL in a field, a join or an explore reads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lineage_graph.feeds.bi.content import Column, FieldValue, OneOf, Part, Sql, Unknown
from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.keys import Keys
from lineage_graph.feeds.bi.tools.looker.liquid import UNKNOWN
from lineage_graph.feeds.bi.tools.looker.model import Explore, Model, View
from lineage_graph.feeds.bi.tools.looker.templates import REFERENCE, STRING, sql_texts

NO_ROWS = "(SELECT 1) AS looker_start"  # what a join's own SQL is joined to

_OWN = "looker_table"  # ${TABLE}. A view's name may be a reserved word
_READ_ELSEWHERE = "(NULL)"  # stands for a value that is a part of its own
_NAME = r"(?:[^\W\d]\w*|\"[^\"]+\"|`[^`.]+`)"
_PLAIN_COLUMN = re.compile(rf"{_OWN}\.\s*({_NAME})")
_QUALIFIED = re.compile(rf"{STRING}|(?<![\w.])[\"`]?(\w+)[\"`]?\.({_NAME})(?:\.{_NAME})*")
_WORD = re.compile(rf"{STRING}|([^\W\d]\w*|[\"`\[])")
_NAMELESS = frozenset(  # SQL with no other word reads nothing by itself, in any dialect
    "and or not is null in between like true false case when then else end distinct coalesce nullif ifnull".split()  # noqa: SIM905
)
_UNNESTS = re.compile(r"\b(unnest|flatten|explode\w*|jsonb?_\w+|openjson|split_to_table)\s*\(|\barray\s+join\b", re.I)
_PLAIN_UNNEST = re.compile(r"[\w\s,]*\(\s*(input\s*=>\s*)?\(NULL\)[^()]*\)[\w\s]*", re.IGNORECASE)
_READS_A_TABLE = re.compile(r"\bselect\b.*\b(from|join)\s+(?!unnest|lateral|table\b|\()\S", re.IGNORECASE | re.DOTALL)


class Reference(NamedTuple):
    alias: str  # empty for the view in which it is written
    name: str  # empty where SQL names the alias itself


class Value(NamedTuple):
    """Its parts, and the references by which an explore decides what to join."""

    parts: tuple[Part, ...] = ()
    references: tuple[Reference, ...] = ()
    possible_references: tuple[Reference, ...] = ()  # in only some branches


def together(values: Iterable[Value]) -> Value:
    listed = list(values)
    return Value(
        tuple(dict.fromkeys(each for value in listed for each in value.parts)),
        tuple(dict.fromkeys(each for value in listed for each in value.references)),
        tuple(dict.fromkeys(each for value in listed for each in value.possible_references)),
    )


def one_of(values: Iterable[Value]) -> Value:
    branches = list(dict.fromkeys(values))
    if len(branches) < 2:
        return together(branches)
    every = together(branches)
    shared = tuple(each for each in every.references if all(each in branch.references for branch in branches))
    others = tuple(each for each in every.references if each not in shared)
    return Value((OneOf(tuple(each.parts for each in branches)),), shared, others + every.possible_references)


def is_unnested(view: View) -> bool:
    clauses = [explore.joins[alias].values["sql"] for explore, alias in view.own_joins]
    return bool(clauses) and all(_UNNESTS.search(each) for each in clauses)


def has_rows(view: View) -> bool:
    """Not if it is an unnested array, or only holds formulas and is joined with an empty `sql`."""
    is_bare = all(not explore.joins[alias].values["sql"].strip() for explore, alias in view.own_joins)
    return not view.own_joins or not (is_bare or is_unnested(view))


@dataclass(frozen=True)
class Place:
    """Where an expression is written: in a view, or in an explore, where `view` is the first or the joined one."""

    keys: Keys
    model: Model
    view: View
    explore: Explore | None = None

    def views(self, alias: str) -> list[View]:
        if not alias:
            return [self.view]
        if self.explore:
            return [self.explore.views[alias]] if alias in self.explore.views else []
        return self.model.views_called(alias, self.view)

    def find(self, name: str) -> Block | None:
        alias, _, field = name.rpartition(".")
        return next(filter(None, (view.find(field) for view in self.views(alias))), None)

    def field(self, name: str) -> Value:
        alias, _, field = name.strip().rpartition(".")
        views = self.views(alias)
        found = [self.keys.field(self.model, view, block) for view in views if (block := view.find(field))]
        if not found:
            if not views and alias in self.model.view_blocks:  # its join may be in a file that could not be read
                views = [self.model.view(alias)]
            reason = next((gap for view in views for gap in view.block.gaps), f"the field {name} is not defined")
            return Value((Unknown(reason, self.datasets(views)),), (Reference(alias, ""),))
        return one_of(Value((FieldValue(key),), (Reference(alias, field),)) for key in found)

    def datasets(self, views: Iterable[View]) -> tuple[str, ...]:
        return tuple(self.keys.view(self.model, each) for each in views if has_rows(each))

    def sql(self, template: str, is_join_clause: bool = False) -> Value:
        texts, gaps = sql_texts(template, self.find)
        doubts = Value(tuple(Unknown(gap, self.datasets([self.view])) for gap in gaps))
        return together([one_of(self._text(each, is_join_clause) for each in texts), doubts])

    def _text(self, text: str, is_join_clause: bool) -> Value:
        values: list[Value] = []

        def replaced(found: re.Match[str]) -> str:
            alias, name = found[1] or "", found[2]
            if name == "TABLE":
                return alias or _OWN
            if name == "SQL_TABLE_NAME":
                is_joined = is_join_clause and text[: found.start()].rstrip().lower().endswith("join")
                return self._table(self.model.view(alias) if alias else self.view, values, is_joined)
            values.append(self.field(f"{alias}.{name}" if alias else name))
            return _READ_ELSEWHERE

        sql = REFERENCE.sub(replaced, text)
        return together([*values, self._columns(sql, is_join_clause)])

    def _table(self, view: View, values: list[Value], is_joined: bool) -> str:
        """An expression cannot name a dataset in its FROM, but it can name a table."""
        name = view.block.values.get("sql_table_name", "{" if view.names_its_table or view.block.gaps else view.name)
        if "{" not in name and "--" not in name:
            return name
        if not (is_joined and view is self.view):
            values.append(Value((Unknown(f"a subquery reads the derived table {view.name}", self.datasets([view])),)))
        return "(SELECT 1)"

    def _columns(self, sql: str, is_join_clause: bool) -> Value:
        """What the text reads by name, and not through a field."""
        aliases: dict[str, View] = {}
        references: list[Reference] = []

        def noted(found: re.Match[str]) -> str:
            alias = "" if found[1] == _OWN else found[1]
            views = self._joined(alias) if found[1] else []
            if not views:
                return found[0]
            references.extend([Reference(alias, "")] if self.explore or views[0] is not self.view else [])
            if not has_rows(views[0]):
                return _READ_ELSEWHERE
            aliases[found[1]] = views[0]
            return found[0]

        sql = _QUALIFIED.sub(noted, sql)
        if has_rows(self.view) and re.search(rf"\b{_OWN}\b", sql):  # also as a whole row, or before `.*` or `.[a]`
            aliases[_OWN] = self.view
        return Value(self._parts(sql, aliases, is_join_clause), tuple(references))

    def _joined(self, alias: str) -> list[View]:
        """Only an alias that is in the query: any other name before a dot is the SQL's own."""
        if self.explore or not alias or any(alias in explore.views for explore, _ in self.view.places):
            return self.views(alias)
        return [self.view] if alias == self.view.name else []

    def _parts(self, sql: str, aliases: dict[str, View], is_join_clause: bool) -> tuple[Part, ...]:
        words = {word.lower() for word in _WORD.findall(sql) if word}
        if words <= _NAMELESS or (is_join_clause and _PLAIN_UNNEST.fullmatch(sql)):
            return ()
        if UNKNOWN in sql:  # which has its gap already
            return tuple(Unknown("Liquid fills in part of its SQL", self.datasets([each])) for each in aliases.values())
        if not is_join_clause and not self.explore and is_unnested(self.view):
            return self._beside_an_array(sql, aliases)
        if _OWN in aliases and (plain := _PLAIN_COLUMN.fullmatch(sql)):
            return (self._column(self.view, plain[1]),)
        if is_join_clause:
            sql = f"(SELECT 1 FROM {NO_ROWS} {sql})"
        in_reach = {alias: self.keys.view(self.model, view) for alias, view in aliases.items()}
        for number, key in enumerate(self.datasets(self._holders_of_bare_names())):
            if key not in in_reach.values():
                in_reach[f"{_OWN}_{number}"] = key
        return (Sql(sql, tuple(in_reach.items())),)

    def _beside_an_array(self, sql: str, aliases: dict[str, View]) -> tuple[Part, ...]:
        """In an unnested view, a bare name is a member of the array."""
        named = [self._column(aliases[alias], name) for alias, name in _QUALIFIED.findall(sql) if alias in aliases]
        return (*named, *([Unknown("an unnested field has a subquery")] if _READS_A_TABLE.search(sql) else []))

    def _holders_of_bare_names(self) -> list[View]:
        if self.explore:
            return [self.view, self.explore.views[self.explore.base]]
        return [self.view] if has_rows(self.view) else [each.views[each.base] for each, _ in self.view.own_joins]

    def _column(self, view: View, name: str) -> Column:
        return Column(self.keys.view(self.model, view), name.strip('"`'), is_exact=name[0] in '"`')
