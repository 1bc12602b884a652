"""Metabase's databases, tables and fields. Of a database's login, only the database's name is taken."""

import re
from collections.abc import Iterator
from functools import cached_property

from lineage_graph.feeds.bi.content import Connection, Dataset, TableName
from lineage_graph.feeds.bi.tools.metabase.instance import Instance, Json, objects_in, text_of
from lineage_graph.feeds.bi.tools.metabase.rows import Col, Rows

_ENGINES = {
    "bigquery-cloud-sdk": "bigquery",
    "motherduck": "duckdb",
    "presto-jdbc": "presto",
    "sparksql": "spark",
    "starburst": "trino",
}
_NAME_KEYS = {
    "bigquery": ("project-id", "project-id-from-credentials"),
    "duckdb": ("database_file",),
    **dict.fromkeys(("athena", "databricks", "presto", "trino"), ("catalog",)),
    # These hold a connection string, a path or a list of schemas under the usual keys.
    **dict.fromkeys(("clickhouse", "h2", "sqlite"), ()),
}
_PLAIN_NAME = re.compile(r"[\w$ .-]+")


class Catalog:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self._connections: dict[int, Connection] = {}
        self._rows: dict[int, Rows] = {}

    def datasets(self) -> Iterator[Dataset]:
        """Every table, since SQL may read any of them."""
        for number, table in list(self.instance.all("table").items()):
            if name := self.name_of(table):
                columns = [*(rows := self._listed_rows(number, table)).columns, *rows.hidden]
                yield Dataset(
                    key=rows.key,
                    name=name[-1][0],
                    connection=self.connection(table.get("db_id")),
                    tables=[name],
                    columns=list(dict.fromkeys((each.json_path or [each.name])[0] for each in columns)),
                )

    def connection(self, number: object) -> Connection:
        database = self.instance.find("database", number)
        if not database:
            return Connection(f"database {number}")
        if database["id"] not in self._connections:
            engine = text_of(database.get("engine"))
            engine = engine and _ENGINES.get(engine, engine)
            label = text_of(database.get("name")) or f"database {number}"
            schemas = {text_of(each.get("schema")) for each in objects_in(database.get("tables"))}
            schema = schemas.pop() if schemas in ({"public"}, {"PUBLIC"}, {"main"}, {"dbo"}) else None
            self._connections[database["id"]] = Connection(label, engine, _database_name(database, engine), schema)
        return self._connections[database["id"]]

    def name_of(self, table: Json) -> TableName:
        name, schema = text_of(table.get("name")), text_of(table.get("schema"))
        has_catalog = schema and self.connection(table.get("db_id")).engine == "databricks"
        above = schema.split(".", 1) if schema and has_catalog else [schema or ""]
        return tuple((each, True) for each in (*above, name) if each) if name else ()

    def rows(self, number: int) -> Rows:
        """Of a table that a query reads. If it is not known, nothing has its key, and that is the query's gap."""
        if number not in self._rows:
            table = self.instance.find("table", number) or {}
            fields = objects_in(table.get("fields"))
            if not fields or any(each.get("fk_target_field_id") and "dimensions" not in each for each in fields):
                self.instance.ask("table", number)  # only a table's own answer tells what its keys are shown as
            self._rows[number] = self._listed_rows(number, table)
        return self._rows[number]

    def field(self, number: object) -> tuple[Rows, Col] | None:
        found = self.instance.find("field", number)
        if not found or not isinstance(found.get("table_id"), int) or not text_of(found.get("name")):
            return None
        return self.rows(found["table_id"]), self._column(found)

    def is_gone(self, number: object) -> bool:
        """Whether a sync has found the column dropped."""
        return (self.instance.find("field", number) or {}).get("active") is False

    def shown_for(self, number: int | None) -> int | None:
        """The field of another table that Metabase fetches with this foreign key, to show in its place."""
        field = self.instance.all("field").get(number or 0) or {}
        if "dimensions" not in field:
            return self._last_shown.get(number)
        for each in objects_in(field["dimensions"]):
            if each.get("type") == "external" and isinstance(shown := each.get("human_readable_field_id"), int):
                return shown
        return None

    @cached_property
    def _last_shown(self) -> dict[int | None, int]:
        """Where a table's own answer is lacking, the results that cards last had tell the same."""
        return {
            each["fk_field_id"]: each["id"]
            for card in self.instance.all("card").values()
            for each in objects_in(card.get("result_metadata"))
            if each.get("remapped_from")
            and isinstance(each.get("fk_field_id"), int)
            and isinstance(each.get("id"), int)
        }

    def _listed_rows(self, number: int, table: Json) -> Rows:
        columns: dict[bool, list[Col]] = {True: [], False: []}
        for each in sorted(objects_in(table.get("fields")), key=_position):
            if text_of(each.get("name")) and isinstance(each.get("id"), int) and each.get("active") is not False:
                columns[each.get("visibility_type") not in ("sensitive", "retired")].append(self._column(each))
        return Rows(self.instance.key("table", number), columns[True], columns[False], number)

    def _column(self, field: Json) -> Col:
        name, path = field["name"], self._path(field)
        target = field.get("fk_target_field_id")
        return Col(name, name, field["id"], target if isinstance(target, int) else None, json_path=path)

    def _path(self, field: Json) -> tuple[str, ...]:
        """JSON's keys have a path, and the members of a struct have a parent."""
        if isinstance(path := field.get("nfc_path"), list) and path and (path[1:] or path[0] != field["name"]):
            return tuple(map(str, path if len(path) > 1 and not field.get("parent_id") else [*path, field["name"]]))
        names, seen = [field["name"]], {field["id"]}
        while (parent := self.instance.find("field", field.get("parent_id"))) and parent["id"] not in seen:
            field = parent
            seen.add(field["id"])
            names.insert(0, str(field.get("name")))
        return tuple(names) if names[1:] else ()


def _position(field: Json) -> int:
    return position if isinstance(position := field.get("position"), int) else 0


def _database_name(database: Json, engine: str | None) -> str | None:
    details = next(iter(objects_in(database.get("details"))), {})
    for key in _NAME_KEYS.get(engine or "", ("dbname", "db", "catalog")):
        name = re.split(r"[?;]", text_of(details.get(key)) or "")[0].strip()
        if engine == "duckdb":
            name = re.split(r"[/\\]", name.removeprefix("md:"))[-1]
        if _PLAIN_NAME.fullmatch(name):
            return name
    return None
