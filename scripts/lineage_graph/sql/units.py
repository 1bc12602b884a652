"""The input and output of one resource's analysis. Both are plain data, to cross processes and to be hashed."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import orjson

from lineage_graph.records import Column, Edge, Step


class CatalogColumn(NamedTuple):
    name: str  # a part of a node id
    data_type: str | None


class SchemaColumn(NamedTuple):
    name: str
    struct_type: str | None = None  # other types do not change lineage
    is_guess: bool = False


@dataclass(frozen=True)
class Schema:
    """A table's columns, as its readers see them. Each reader's unit holds it, so it is serialised only once."""

    columns: tuple[SchemaColumn, ...]
    unlisted: int | None  # how likely further columns are (see query/relation.py), or None if there are none
    passes: tuple[str, ...] = ()  # the inputs that a further column would come from, through `*`
    hidden: tuple[str, ...] = ()

    @cached_property
    def json(self) -> str:
        return orjson.dumps([self.columns, self.unlisted, self.passes, self.hidden], default=tuple).decode()

    def __hash__(self) -> int:
        return hash(self.json)

    def __reduce__(self) -> tuple[Any, ...]:
        return _schema, (self.json,)


@lru_cache(512)
def _schema(text: str) -> Schema:
    columns, unlisted, passes, hidden = orjson.loads(text)
    schema = Schema(named_tuples(SchemaColumn, columns), unlisted, tuple(passes), tuple(hidden))
    vars(schema)["json"] = text
    return schema


def named_tuples(kind: type[Any], rows: Any) -> tuple[Any, ...]:
    """Named tuples from plain ones, several times faster than their constructor or pickle makes them."""
    return tuple(map(partial(tuple.__new__, kind), rows))


class Input(NamedTuple):
    node_id: str
    schema: Schema


ANY_TABLE = "*"
EPHEMERAL_PREFIX = "__dbt__cte__"


class Use(NamedTuple):
    """Columns that are named outside the SQL."""

    table: str  # a node id, which may be the resource's own, or ANY_TABLE
    text: str  # a name, or code to look for names in
    detail: str
    evidence: str = "parsed"
    decides_rows: bool = False


class Rules(NamedTuple):
    """What is asked of columns outside the SQL. Stored fingerprints cover the field names here and in Use."""

    uses: tuple[Use, ...] = ()
    contract: tuple[str, ...] = ()
    contract_types: tuple[tuple[str, str], ...] = ()
    strategy: str = ""  # how each run's rows join those that it has
    keeps_columns: bool = False  # an incremental run fails when a column is gone
    refuses_changes: bool = False  # and also when one is added or retyped
    is_first_build: bool = False  # an incremental model, compiled as for a table that does not exist yet
    hooked: tuple[str, ...] = ()  # the tables that its hooks seem to name
    snapshot_columns: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each with what it is computed from


class Forms(NamedTuple):
    """An incremental model compiles two ways."""

    branch_code: str = ""  # all its branches on is_incremental(), with the macros that they call
    branch_sql: str | None = None  # what they added to this compile, if it is the incremental one
    first_sql: str | None = None  # the compile without that, as for a first build


class ParseUnit(NamedTuple):
    node_id: str
    engine: str
    sql: str | None
    code_hash: str
    macro_hash: str
    has_columns: bool  # tests and metrics have only a result
    parents: tuple[str, ...]  # declared
    inputs: tuple[tuple[str, Input], ...]  # by the key of the name that the SQL uses
    default_schema: tuple[str, ...] = ()
    catalogued: tuple[SchemaColumn, ...] = ()
    expected: tuple[SchemaColumn, ...] = ()  # what YAML documents and readers name
    rules: Rules = Rules()
    indirect: tuple[str, ...] = ()  # tables that it reads by way of a parent, as a metric does
    unread: tuple[str, str] | None = None  # the status and reason, where the SQL is not all there is
    spellings: tuple[tuple[str, str], ...] = ()  # how the SQL may write each relation, with its unique_id
    forms: Forms = Forms()
    stated_steps: tuple[Step, ...] = ()  # what its YAML or config says. Without columns, it has no others.
    own_code: str | None = None  # where that may read a secret: a step shows no text that is not written there

    def to_json(self) -> bytes:
        return orjson.dumps(self, default=_plain, option=orjson.OPT_PASSTHROUGH_DATACLASS)


def _plain(value: Any) -> Any:
    return value.json if type(value) is Schema else tuple(value)


class Query(NamedTuple):
    """A model's SQL as for a first build, with what its names mean. The graph keeps it masked."""

    sql: str
    tables: dict[str, str]  # node ids, by the key of the name that the SQL uses
    default_schema: tuple[str, ...]
    is_masked: bool = False
    incremental_sql: str | None = None  # with its is_incremental() branches, where those were compiled

    @staticmethod
    def of(unit: ParseUnit) -> "Query | None":
        tables = {name: table.node_id for name, table in unit.inputs}
        if unit.forms.first_sql:
            return Query(unit.forms.first_sql, tables, unit.default_schema, incremental_sql=unit.sql)
        return Query(unit.sql, tables, unit.default_schema) if unit.sql else None

    def to_json(self) -> str:
        return orjson.dumps(tuple(self)).decode()

    @staticmethod
    def from_json(text: str) -> "Query":
        sql, tables, default_schema, *others = orjson.loads(text)
        return Query(sql, tables, tuple(default_schema), *others)


class OutputColumn(NamedTuple):
    name: str
    expression: str | None
    logic_hash: str | None
    evidence: str

    def of(self, asset_id: str) -> Column:
        return Column(asset_id, f"{asset_id}.{self.name}", self.evidence, None, self.expression, self.logic_hash)


class Summary(NamedTuple):
    """All that later analyses need of this one. Raw keeps it, so that an unchanged model is not parsed again."""

    status: str  # parsed, partial, python, not_compiled or failed
    reason: str | None
    schema: Schema
    discovered: tuple[tuple[str, str], ...] = ()  # columns that it names, but that their table did not list
    unresolved_tables: tuple[str, ...] = ()  # short names of tables that it reads, but was not given

    def to_json(self) -> str:
        return orjson.dumps(
            [self.status, self.reason, self.schema.json, self.discovered, self.unresolved_tables]
        ).decode()

    @staticmethod
    def from_json(text: str) -> "Summary":
        status, reason, schema, discovered, unresolved_tables = orjson.loads(text)
        return Summary(status, reason, _schema(schema), tuple(map(tuple, discovered)), tuple(unresolved_tables))


@dataclass(slots=True)
class Analysis:
    summary: Summary
    columns: list[OutputColumn] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    sql_hash: str | None = None
    macro_hash: str | None = None
    shortfall: str | None = None  # what a fuller compile would add: "inputs" or "incremental"
    was_interrupted: bool = False  # by a crash or the time limit, which may not happen again
    fingerprint: str | None = None
    masked_query: str | None = None
    steps: list[Step] = field(default_factory=list)

    def __reduce__(self) -> tuple[Any, ...]:
        others = (
            self.sql_hash,
            self.macro_hash,
            self.shortfall,
            self.was_interrupted,
            self.fingerprint,
            self.masked_query,
        )
        listed = (list(map(tuple, each)) for each in (self.columns, self.edges, self.steps))
        return _analysis, (self.summary, *listed, *others)


def _analysis(summary: Summary, columns: Any, edges: Any, steps: Any, *others: Any) -> Analysis:
    found = Analysis(summary, list(named_tuples(OutputColumn, columns)), list(named_tuples(Edge, edges)), *others)
    found.steps = list(named_tuples(Step, steps))
    return found


@lru_cache(1024)
def struct_type(data_type: str | None) -> str | None:
    return data_type if data_type and "struct" in data_type.lower() else None
