"""Serve fakesnow on loopback, patched so that dbt-snowflake can run on it. Runs in .venv-emulator.

The patches reach into fakesnow's internals, so its version is pinned.
"""

import contextlib
import re
import sys
import uuid

import duckdb
import uvicorn
from fakesnow import transforms
from fakesnow.cursor import FakeSnowflakeCursor
from fakesnow.server import app, shared_fs
from snowflake.connector.errors import ProgrammingError
from sqlglot import exp

TEMPORARY = re.compile(r"^(\s*create\s+(?:or\s+replace\s+)?)temporary\s+(?=table|view)", re.IGNORECASE)
COLUMN_COMMENTS = re.compile(r"""^\s*alter\s+table\s+\S+\s+alter\s+"?\w+"? comment ['$].*""", re.IGNORECASE | re.DOTALL)
OVERWRITE = re.compile(r"^\s*insert\s+overwrite\s+into\s+(\S+)", re.IGNORECASE)
LISTING = re.compile(r"(?<=else 'table' end)\s+from (\w+\.information_schema)\.tables")
WITH_VIEWS = r""" from (
    select table_catalog, table_schema, table_name, table_type from \1.tables
    union all select table_catalog, table_schema, table_name, 'VIEW' from \1.views
)"""
VIEW_TEXT = re.compile(r"(?<=table_name, )view_definition\b")
AS_WRITTEN = "replace(view_definition, 'count_star()', 'count(*)') as view_definition"
HASH_AGG = re.compile(r"hash_agg\(([^()]*)\)")
RESULT_SCAN = re.compile(r"table\(result_scan\('(\w+)'\)\)")
LAST_QUERY_ID = re.compile(r"select last_query_id\(\)")
TEST_SCHEMA = re.compile(r"lgt_[0-9a-f]{6}", re.IGNORECASE)
fakesnow_execute, stock_transform = FakeSnowflakeCursor.execute, FakeSnowflakeCursor._transform
translations = {}


def execute(self, sql, *args, **kwargs):
    """DuckDB cannot qualify a temporary name. Any other error would be an HTTP 500, which dbt retries for ever."""
    sql = COLUMN_COMMENTS.sub("select 1", sql)  # which fakesnow cannot parse
    sql = LISTING.sub(WITH_VIEWS, sql)  # Snowflake's TABLES has the views too, and fakesnow's has not
    sql = VIEW_TEXT.sub(AS_WRITTEN, sql)  # Snowflake keeps a view's text, and DuckDB spells it anew
    sql = HASH_AGG.sub(hash_agg, sql)
    sql = RESULT_SCAN.sub(r"\1", sql)
    try:
        if found := OVERWRITE.match(sql):
            return overwrite(self, found[1], sql[found.end() :])
        if LAST_QUERY_ID.search(sql):
            sql = f"select '{kept_result(self)}'"
        self._conn.last_statement = sql
        return stock_execute(self, TEMPORARY.sub(r"\1", sql), *args, **kwargs)
    except Exception as error:
        with contextlib.suppress(duckdb.Error):
            self._duck_conn.execute("rollback")
        if isinstance(error, ProgrammingError):
            raise
        raise ProgrammingError(msg=repr(error), errno=9999, sqlstate="99999") from error


def stock_execute(cursor, sql, *args, **kwargs):
    cursor.sent = sql
    return fakesnow_execute(cursor, sql, *args, **kwargs)


def transform(self, statement, params):
    """Translating takes half of all the time, and every test sends the same long queries, each to its own schema."""
    text = self.sent if statement.key in ("create", "insert", "select") and not params else ""
    schemas = {name.upper() for name in TEST_SCHEMA.findall(text)}
    if (
        len(text) < 500
        or len(schemas) != 1
        or any(TEST_SCHEMA.search(each.name) for each in statement.find_all(exp.Literal))
    ):
        return stock_transform(self, statement, params)
    (schema,), shape = schemas, TEST_SCHEMA.sub("", text)
    if shape not in translations:
        translations[shape] = stock_transform(self, statement, params)
    translated = translations[shape].copy()
    for name in translated.find_all(exp.Identifier):
        name.set("this", TEST_SCHEMA.sub(schema, name.name))
    return translated


def overwrite(cursor, table, query):
    """The old rows go last, since the query may read them."""
    (last,) = cursor._duck_conn.execute(f"select coalesce(max(rowid), -1) from {table}").fetchone()
    result = stock_execute(cursor, f"insert into {table} {query}")
    cursor._duck_conn.execute(f"delete from {table} where rowid <= {last}")
    return result


def kept_result(cursor):
    """fakesnow scans a result only as a whole statement. Here it is a table of the session, named by its id."""
    name = f"result_{uuid.uuid4().hex}"
    stock_execute(cursor, f"create temporary table {name} as {cursor._conn.last_statement}")
    return name


def hash_agg(call):
    row = "checked" if call[1] == "*" else f"row({call[1]})"
    return f"sum(md5_number_lower(cast({row} as varchar)))"


def merge(statement):
    """DuckDB runs MERGE itself; the no-op supplies a result row."""
    return [statement, transforms.SUCCESS_NOP.copy()] if statement.key == "merge" else [statement]


FakeSnowflakeCursor.execute, FakeSnowflakeCursor._transform = execute, transform
FakeSnowflakeCursor._inline_variables = lambda _, sql: sql  # it takes a $ inside a literal for a variable
transforms.merge = merge
shared_fs.duck_conn.execute("set global autoinstall_known_extensions = false")
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
