"""Which node of the graph a tool means by a table's name."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from lineage_graph.errors import BadRequestError
from lineage_graph.feeds.bi.connections import NamePart, Place, as_stored, parse_connections
from lineage_graph.feeds.bi.relations import Relation
from lineage_graph.feeds.bi.warehouse import KnownTable, Warehouse
from lineage_graph.names import naming_for, unquote
from lineage_graph.redaction import without_secrets

_TRIED_NAMESAKES = 10
_SAME_ENGINE = {"spark": "databricks"}
_DEFAULT_SCHEMAS = {"duckdb": "main", "sqlserver": "dbo", "fabric": "dbo"} | dict.fromkeys(
    ("postgres", "redshift", "snowflake"), "public"
)


class Match(NamedTuple):
    place: Place
    written: tuple[NamePart, ...]
    how: str  # named: in full. by_name: only one table ends so. ambiguous: several do. unmatched: none does
    relations: tuple[Relation, ...]

    @property
    def name(self) -> str:
        return ".".join(text for text, _ in self.written)


class _Name(NamedTuple):
    database: NamePart | None
    schema: NamePart | None
    table: NamePart


class Tables:
    def __init__(self, tool: str, warehouse: Warehouse) -> None:
        self._tool, self.warehouse = tool, warehouse
        self._matches: dict[tuple[Place, tuple[NamePart, ...]], Match] = {}
        self._relations: dict[str, Relation] = {}  # by id, in the letter case that tells tables apart
        self._described: dict[str, set[Relation]] = defaultdict(set)  # by name: those whose columns the tool lists
        self.used: dict[Match, None] = {}

    def use(self, place: Place, name: Sequence[NamePart]) -> tuple[Relation, ...]:
        """Several, where the name may mean any of them."""
        match = self.match(place, name)
        self.used[match] = None
        return match.relations

    def match(self, place: Place, name: Sequence[NamePart]) -> Match:
        key = place, tuple(name)
        if key not in self._matches:
            self._matches[key] = self._match(
                place, [each for each in without_secrets(name) if each[0]][-3:] or [("?", True)]
            )
        return self._matches[key]

    def describe(self, place: Place, name: Sequence[NamePart], columns: Iterable[str]) -> None:
        """The tool's list of a table's columns counts where the warehouse has no whole one."""
        relation, *others = self.match(place, name).relations
        for column in () if others or relation.is_vouched_for else columns:
            spelled = as_stored(column, relation.naming.engine)
            if spelled and not relation.find(*spelled):
                relation.add(relation.naming.part(*spelled))
            relation.is_open = False
            self._described[name[-1][0].lower()].add(relation)

    def option_for(self, match: Match) -> str | None:
        """A `--connection` under which the name would mean one table of the graph, if there is such an option."""
        namesakes = self.warehouse.named(match.written[-1][0])
        found = {each.asset_id for each in match.relations}
        for length in 1, 2:
            for table in sorted(namesakes, key=lambda each: each.node_id not in found)[:_TRIED_NAMESAKES]:
                place = (f"{table.namespace}/" if table.namespace else "") + ".".join(table.parts[:-1][:length])
                option = f"{match.place.label}={place}"
                with suppress(BadRequestError):
                    (mapped,) = parse_connections([option]).values()
                    if self.match(match.place._replace(mapped=mapped), match.written).how == "named":
                        return f"--connection {shlex.quote(option)}"
        return None

    def has_name(self, name: str) -> bool:
        return bool(self.warehouse.named(name)) or name.lower() in self._described

    def _match(self, place: Place, written: list[NamePart]) -> Match:
        name = self._completed(place, written)
        candidates = [each for each in self.warehouse.named(name.table[0]) if _may_hold(place, each)]
        found = [each for each in candidates if _is_named(each, name, written)]
        if not found and len(written) == 2 and place.dialect == "duckdb":  # database.table
            found = [each for each in candidates if _is_named(each, _Name(written[0], ("main", False), name.table), [])]
        if len(found) > 1 and name.database and not name.schema:  # as the engine's own search path has it
            found = list(filter(_is_in_default_schema, found)) or found
        if found:
            is_whole = name.database and (name.schema or len(found[0].parts) == 2 or _is_in_default_schema(found[0]))
            how = "ambiguous" if found[1:] else "named" if is_whole else "by_name"
            return Match(place, tuple(written), how, tuple(map(self._relation, found)))
        node_id = self._own_id(place, name)
        how = "named" if node_id in self.warehouse.observed else "unmatched"
        return Match(place, tuple(written), how, (self._relation(KnownTable(node_id, place.dialect)),))

    def _completed(self, place: Place, written: list[NamePart]) -> _Name:
        """An option stands in for the connection's own database, and for what the name or the graph lacks."""
        database = written[-3] if len(written) > 2 else place.database
        schema = written[-2] if len(written) > 1 else place.schema
        if mapped := place.mapped:
            schemas = self.warehouse.schemas_in(mapped.namespace, mapped.database[0])
            is_other = len(written) > 2 and not _is_alike(database, place.database)
            if is_other and (schemas is None or self.warehouse.schemas_in(mapped.namespace, written[-3][0])):
                return _Name(database, schema, written[-1])
            database = mapped.database
            if mapped.schema and (not schema or (schemas and schema[0].lower() not in schemas)):
                schema = mapped.schema
        return _Name(database, schema, written[-1])

    def _relation(self, table: KnownTable) -> Relation:
        naming = naming_for(table.engine)
        key = naming.relation_key(table.node_id)
        if key not in self._relations:
            relation = Relation(table.node_id, naming, table.columns, not table.lists_all_columns)
            relation.is_table, relation.is_vouched_for = True, table.lists_all_columns
            self._relations[key] = relation
        return self._relations[key]

    def _own_id(self, place: Place, name: _Name) -> str:
        """A whole name in the warehouse's own engine has the id that dbt would give it. No other may meet one."""
        if name.database and not name.schema and place.engine in _DEFAULT_SCHEMAS:
            name = name._replace(schema=(_DEFAULT_SCHEMAS[place.dialect], False))
        written = naming_for(place.dialect).relation_id(filter(None, name))
        if place.mapped:
            return f"{place.mapped.namespace}/{written}" if place.mapped.namespace else written
        engines = self.warehouse.own_engines
        if not name.database or place.engine == "file":
            return f"{self._tool}:{_slug(place.label)}/{written}"
        if place.engine and engines and not any(_is_same_engine(place.engine, each) for each in engines):
            return f"{_slug(place.engine)}/{written}"
        return written


def _is_in_default_schema(table: KnownTable) -> bool:
    return table.parts[-2:-1] == [_DEFAULT_SCHEMAS.get(table.engine)]


def _may_hold(place: Place, table: KnownTable) -> bool:
    if place.mapped:
        return table.namespace == place.mapped.namespace
    return place.engine is None or _is_same_engine(place.engine, table.engine)


def _is_named(table: KnownTable, name: _Name, written: list[NamePart]) -> bool:
    """What the name spells out follows the engine's rules for letter case. A connection's settings are typed freely."""
    naming, parts = naming_for(table.engine), table.parts
    if len(parts) == 2:  # an engine with no level above its schemas, which tools then call databases
        name = _Name(None, name.schema or name.database, name.table)
    for position, (given, part) in enumerate(zip(reversed(name), reversed(parts), strict=False)):
        if given is None or naming.relation_key(naming.relation_id([given])) == naming.relation_key(part):
            continue
        if position < max(1, min(len(written), 2)) or given[0].lower() != unquote(part).lower():
            return False
    return True


def _is_same_engine(one: str, other: str) -> bool:
    return _SAME_ENGINE.get(one, one) == _SAME_ENGINE.get(other, other)


def _is_alike(one: NamePart | None, other: NamePart | None) -> bool:
    return one is not None and other is not None and one[0].lower() == other[0].lower()


def _slug(label: str) -> str:
    return re.sub(r"[^\w:@-]+", "_", label)
