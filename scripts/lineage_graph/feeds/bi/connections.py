"""Where a tool's connection leads, by what the tool tells and what the user adds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lineage_graph.errors import BadRequestError
from lineage_graph.feeds.bi.content import Connection
from lineage_graph.feeds.bi.texts import on_one_line
from lineage_graph.feeds.bi.warehouse import Warehouse
from lineage_graph.names import checked_namespace, split_name, unquote
from lineage_graph.redaction import bare_text
from lineage_graph.sql.query.dialects import dialect_for

NamePart = tuple[str, bool]  # with whether its letter case is exact
NO_CONNECTION = Connection("default")
_OPTION = re.compile(r"(.+)=(?:([^\"=]+)/)?([^=]+)", re.DOTALL)
# For an engine whose SQL the resolver lacks, the nearest in quoting and letter case. Any other is read as Postgres.
_NEAREST_DIALECTS = {
    **dict.fromkeys(("mysql", "mariadb", "singlestore", "starrocks", "doris", "hive", "impala"), "spark"),
    **dict.fromkeys(("oracle", "h2", "db2", "exasol"), "snowflake"),
    **dict.fromkeys(("sqlite", "file"), "duckdb"),
    "presto": "trino",
    "synapse": "sqlserver",
}
_SIGNS = {"bigquery": r"`", "sqlserver": r"\]\.\[", "snowflake": r"\b(?:iff|flatten)\s*\(|[a-z]:[a-z]"}


class Mapped(NamedTuple):
    """What one `--connection` says."""

    namespace: str | None
    database: NamePart
    schema: NamePart | None


class Place(NamedTuple):
    label: str
    engine: str | None  # as the tool tells it
    dialect: str  # in which its SQL is read
    database: NamePart | None
    schema: NamePart | None
    mapped: Mapped | None


def parse_connections(options: Sequence[str]) -> dict[str, Mapped]:
    """By label."""
    mapped: dict[str, Mapped] = {}
    for option in options:
        found = _OPTION.fullmatch(option)
        name = split_name(found[3].strip()) if found else None
        if not found or not name or len(name) > 2:
            raise BadRequestError(
                f"--connection takes LABEL=[NAMESPACE/]DATABASE[.SCHEMA], as in 'Sales DB=analytics.marts', "
                f"not {bare_text(option)!r}."
            )
        label, place = found[1].strip(), Mapped(checked_namespace(found[2]), name[0], name[1] if name[1:] else None)
        if mapped.setdefault(label, place) != place:
            raise BadRequestError(f"--connection maps {label!r} twice.")
    return mapped


class Connections:
    def __init__(
        self,
        warehouse: Warehouse,
        mapped: Mapping[str, Mapped],
        dialect: str | None = None,
        queries: Iterable[str] = (),
    ) -> None:
        """Where nothing else tells the dialect, `queries` hint at it."""
        self._warehouse, self._mapped, self._dialect = warehouse, mapped, dialect
        self._usual_engine = warehouse.engine or _likeliest_dialect(queries)
        self._places: dict[Connection, Place] = {}

    @property
    def labels(self) -> list[str]:
        """Of those that were asked for."""
        return sorted({each.label for each in self._places.values()})

    @property
    def assumed_dialects(self) -> list[str]:
        """Those that neither the tool nor the user told."""
        return sorted({each.dialect for each in self._places.values() if not each.engine and not self._dialect})

    def unused_options(self) -> list[str]:
        used = {label.lower() for label in self.labels}
        return [label for label in self._mapped if label.lower() not in used]

    def place_of(self, connection: Connection | None) -> Place:
        connection = connection or NO_CONNECTION
        if connection not in self._places:
            self._places[connection] = self._place(connection)
        return self._places[connection]

    def _place(self, connection: Connection) -> Place:
        label = on_one_line(bare_text(connection.name)) or NO_CONNECTION.name
        in_any_case = (each for name, each in self._mapped.items() if name.lower() == label.lower())
        mapped, engine = self._mapped.get(label) or next(in_any_case, None), connection.engine
        dialect = self._dialect_of(engine, mapped)
        database, schema = connection.database, connection.schema
        if database and engine == "duckdb":  # the tool knows a file, and DuckDB names the database after it
            database = re.split(r"[/\\]", database.removeprefix("md:").partition("?")[0])[-1].partition(".")[0]
            database = None if database == ":memory:" else database
        return Place(label, engine, dialect, as_stored(database, dialect), as_stored(schema, dialect), mapped)

    def _dialect_of(self, engine: str | None, mapped: Mapped | None) -> str:
        if engine and dialect_for(engine):
            return engine
        engine = self._dialect or engine or self._engine_at(mapped)
        return engine if dialect_for(engine) else _NEAREST_DIALECTS.get(engine, "postgres")

    def _engine_at(self, mapped: Mapped | None) -> str:
        for table in self._warehouse.tables if mapped else ():
            namespace, database = table.namespace, unquote(table.parts[0]).lower()
            if mapped and (namespace, database) == (mapped.namespace, mapped.database[0].lower()):
                return table.engine
        return self._usual_engine


def _likeliest_dialect(queries: Iterable[str]) -> str:
    """Redshift's is the most forgiving: it has Postgres's syntax, and ignores letter case."""
    code = re.sub(r"'[^']*'|--.*", "", "\n".join(queries))
    return next((dialect for dialect, sign in _SIGNS.items() if re.search(sign, code, re.IGNORECASE)), "redshift")


def as_stored(name: str | None, engine: str) -> NamePart | None:
    """A name that comes with no word on its letter case. Tools often show Snowflake's in lower case."""
    return (name, engine != "snowflake" or not re.fullmatch(r"[a-z_][a-z0-9_$]*", name)) if name else None
