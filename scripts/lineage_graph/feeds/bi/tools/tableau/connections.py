"""Where a data source's tables are. Of a connection, only its label, its kind, its database and its schema are read."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Connection, TableName
from lineage_graph.feeds.bi.tools.tableau.syntax import NAME, last_name, split_name
from lineage_graph.redaction import bare_address

_FILES = re.compile(
    r"excel.*|text(scan|clean)?|csv|hyper|dataengine|firebird|msaccess|ogr.*|pdf.*|stat.*direct|semistruct.*"
    r"|google-sheets|cloudfile.*"
)
_ENGINES = {
    "aurora": "mysql",
    "azure_sql_dw": "synapse",
    "azure_sqldb": "sqlserver",
    "greenplum": "postgres",
    "mariadb": "mysql",
    "motherduck": "duckdb",
    "presto": "trino",
    "genericjdbc": None,
    "genericodbc": None,
}
_CALLS_SCHEMAS_DATABASES = ("mysql", "clickhouse", "teradata")
_LITERALS = {"string": "''", "boolean": "TRUE", "date": "'2000-01-01'", "datetime": "'2000-01-01'"}
_IN_CUSTOM_SQL = re.compile(rf"<<|>>|<\[Parameters\]\.({NAME})>")
_IN_INITIAL_SQL = re.compile(r"'?\[(?:TableauServerUser(?:Full)?|TableauApp|TableauVersion|WorkbookName)\]'?")
_SETTING = re.compile(r"\s*((set|alter\s+session|use\s+(role|warehouse))\b(?!.*(search_path|schema|select)).*)?", re.I)


def connection_of(element: Element, label: str | None) -> Connection:
    kind = element.get("class", "").lower()
    if _FILES.fullmatch(kind):
        file = PureWindowsPath(bare_address(element.get("filename") or element.get("dbname") or kind)).name
        return Connection(bare_address(label or file), "file")
    driver = re.sub(r"[_-][jo]dbc$", "", kind)
    engine = _ENGINES.get(driver, driver) or None
    database, schema = element.get("CATALOG") or element.get("dbname") or None, element.get("schema") or None
    if engine in _CALLS_SCHEMAS_DATABASES:
        database, schema = None, schema or database
    elif engine == "duckdb" and (file := element.get("database") or database or ""):
        database = PureWindowsPath(bare_address(file)).stem
    name = label or element.get("server") or database or kind
    return Connection(bare_address(name), engine, database and bare_address(database), schema)


def table_name(text: str, connection: Connection) -> TableName:
    parts = split_name(text) if text.startswith("[") else tuple(text.split("."))
    if connection.engine == "bigquery" and len(parts) == 2:  # [project.dataset].[table]
        parts = (*parts[0].rsplit(".", 1), parts[1])
    return tuple((part, text.startswith("[")) for part in parts[-3:] if part)


def custom_sql(text: str, parameters: Mapping[str, str]) -> str:
    """A parameter can stand only for a literal, so any of its type will do."""
    return _IN_CUSTOM_SQL.sub(
        lambda found: _LITERALS.get(parameters.get(last_name(found[1]), ""), "1") if found[1] else found[0][0], text
    ).strip()


def initial_sql(element: Element, parameters: Mapping[str, str]) -> str | None:
    """What runs on connecting, unless it only changes settings that have no bearing on names."""
    text = element.get("one-time-sql", "")
    if all(_SETTING.fullmatch(" ".join(statement.split())) for statement in text.split(";")):
        return None
    return custom_sql(_IN_INITIAL_SQL.sub("''", text), parameters)
