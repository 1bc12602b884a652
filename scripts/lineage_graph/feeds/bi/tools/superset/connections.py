"""Take the engine, the database and the default schema from a SQLAlchemy URI, and nothing of its login."""

import re
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote

from lineage_graph.feeds.bi.content import Connection

_URI = re.compile(r"(\w+)(?:\+\w+)?://(?:[^:/?@]*(?::[^@]*)?@)?([^/?@]*)(?:/([^?@]*))?(?:\?(.*))?", re.DOTALL)
_ENGINES = {
    "postgresql": "postgres",
    "awsathena": "athena",
    "mssql": "sqlserver",
    "clickhousedb": "clickhouse",
    "mariadb": "mysql",
    "gsheets": "file",
    "shillelagh": "file",
}
_PATH_IS_A_SCHEMA = {"mysql", "clickhouse", "athena", "hive", "doris"}
_DEFAULT_SCHEMAS = {"postgres": "public", "redshift": "public", "duckdb": "main", "sqlserver": "dbo"}


def connection_of(name: str, uri: str | None, backend: str | None = None) -> Connection:
    match = _URI.fullmatch(uri or "")
    scheme, host, path, query = match.groups("") if match else (backend or "", "", "", "")
    if not scheme and (start := re.match(r"(\w+)(?:\+\w+)?://", uri or "")):
        scheme = start[1]
    engine = _ENGINES.get(scheme.lower(), scheme.lower())
    options = {key: values[0] for key, values in parse_qs(query).items()}
    database, _, schema = unquote(path).partition("/")
    if engine == "duckdb":
        database, schema = path.removeprefix("md:") if path.startswith("md:") else PurePosixPath(path).stem, ""
    elif engine == "bigquery" and host:
        database, schema = host, database
    elif engine in _PATH_IS_A_SCHEMA:
        database, schema = options.get("catalog_name", ""), database
    elif engine in ("sqlite", "file"):
        database = schema = ""
    database = options.get("catalog") or database or options.get("database", "")
    search_path = re.search(r"search_path=(\w+)", options.get("options", ""))
    schema = options.get("schema") or schema or (search_path[1] if search_path else _DEFAULT_SCHEMAS.get(engine, ""))
    return Connection(name, engine or None, _plain(database), _plain(schema))


def _plain(name: str) -> str | None:
    """Some drivers take settings, a password among them, after a semicolon."""
    return name if re.fullmatch(r"[\w$ .-]+", name) else None
