"""ACCOUNT_USAGE's views, in their documented shape, over tables that a test fills."""

import json
from datetime import UTC, datetime, timedelta
from zlib import crc32

from harness.servers import DATABASE

VIEWS = {
    "access_history": "query_id varchar, query_start_time timestamp_ltz, user_name varchar, "
    "direct_objects_accessed array, base_objects_accessed array, objects_modified array, object_modified_by_ddl object",
    "query_history": "query_id varchar, start_time timestamp_ltz, query_text varchar, query_tag varchar, "
    "user_type varchar",
    "object_dependencies": ", ".join(
        f"{side}_database varchar, {side}_schema varchar, {side}_object_name varchar, {side}_object_id number, "
        f"{side}_object_domain varchar"
        for side in ("referenced", "referencing")
    ),
    "users": "user_id number, name varchar, login_name varchar, display_name varchar, email varchar, "
    "deleted_on timestamp_ltz, disabled variant, type varchar",
}
TRUNCATED = {"objectDomain": "TRUNCATED", "objectId": -1, "objectName": "TRUNCATED"}
_MIDNIGHT = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def at(days_ago, hour=12):
    return _MIDNIGHT - timedelta(days=days_ago) + timedelta(hours=hour)


def dbt_comment(node_id, target="prod"):
    return f"select 1\n/* {json.dumps({'app': 'dbt', 'target_name': target, 'node_id': node_id})} */"


class Account:
    """Names without a dot are in the warehouse's own schema. Rows wait until `flush`."""

    def __init__(self, warehouse, schema="snowflake.account_usage", views=VIEWS):
        self.warehouse, self.schema, self.count = warehouse, schema, 0
        self.waiting = {view: [] for view in views}
        with warehouse.connect() as engine:
            engine.execute(f"create database if not exists {schema.split('.')[0]}")
            engine.execute(f"create schema {schema}")
            for view in views:
                engine.execute(f"create table {schema}.{view}_rows ({VIEWS[view]})")
                engine.execute(f"create view {schema}.{view} as select * from {schema}.{view}_rows")

    def name(self, short):
        return f"{DATABASE.upper()}.{short if '.' in short else f'{self.warehouse.schema.upper()}.{short}'}"

    def object(self, name, columns=None, domain="Table", edition=0):
        """`columns` is a list, or names with spaces between. Each edition of a name has its own object id."""
        found = {"objectDomain": domain, "objectId": crc32(name.encode()) + edition, "objectName": self.name(name)}
        if columns is not None:
            names = columns.split() if isinstance(columns, str) else columns
            found["columns"] = [{"columnId": -1 if each == "TRUNCATED" else 1, "columnName": each} for each in names]
        return found

    def written(self, name, edition=0, **columns):
        """Each column has a source, (object, column), or a direct and then a base one."""

        def listed(source):
            return [{key: value for key, value in source[0].items() if key != "columns"} | {"columnName": source[1]}]

        return self.object(name, edition=edition) | {
            "columns": [
                {"columnId": 1, "columnName": column, "directSources": listed(s[:2]), "baseSources": listed(s[-2:])}
                for column, s in columns.items()
            ]
        }

    def ddl(self, operation, name, domain="Table", edition=0, **properties):
        return self.object(name, None, domain, edition) | {"operationType": operation, "properties": properties}

    def query(self, user, when, *direct, base=None, writes=None, ddl=None, text="select 1", tag=""):
        """With no text, QUERY_HISTORY has no row yet."""
        self.count += 1
        lists = [list(direct), list(direct) if base is None else base, [writes] if writes else []]
        self.waiting["access_history"].append([f"q{self.count}", when, user, *lists, ddl])
        if text:
            self.explain(f"q{self.count}", when, text, tag)
        return f"q{self.count}"

    def explain(self, query_id, when, text, tag=""):
        self.waiting["query_history"].append([query_id, when, text, tag, None])

    def depends(self, view, on, edition=0):
        ends = [self.object(on), self.object(view, edition=edition)]
        referenced, referencing = ([*end["objectName"].split("."), end["objectId"]] for end in ends)
        self.waiting["object_dependencies"].append([*referenced, "TABLE", *referencing, "VIEW"])

    def user(self, name, display_name, email, deleted=None, disabled=False, kind="PERSON"):
        self.count += 1
        self.waiting["users"].append([self.count, name, name, display_name, email, deleted, disabled, kind])

    def delete(self, view, condition="true"):
        self.warehouse.execute(f"delete from {self.schema}.{view}_rows where {condition}")

    def flush(self):
        with self.warehouse.connect() as engine:
            for view, rows in self.waiting.items():
                if rows:
                    selects = " union all ".join(f"select {', '.join(map(_literal, row))}" for row in rows)
                    engine.execute(f"insert into {self.schema}.{view}_rows {selects}")
                    rows.clear()


def _literal(value):
    if isinstance(value, list | dict | bool):
        return f"parse_json({_literal(json.dumps(value))})"
    if isinstance(value, str | datetime):
        return "'" + str(value).replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n") + "'"
    return "null" if value is None else str(value)
