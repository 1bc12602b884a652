"""A small shop as Metabase's API would describe it, and a stand-in server for it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.metabase import read
from support.bi import resolved

SECRET, API_KEY = "hunter2", "mb_made_up"
ORDERS, PEOPLE, REGIONS = 1, 2, 3
COLUMNS = {"orders": "id person_id total status at extra", "people": "id name region_id", "regions": "id name"}
WAREHOUSE = {f"shop.public.{table}": columns for table, columns in COLUMNS.items()}
IDS = {
    f"{table}.{column}": 10 * number + position
    for number, (table, columns) in enumerate(COLUMNS.items(), 1)
    for position, column in enumerate(columns.split())
}
_KEYS = {"orders.person_id": "people.id", "people.region_id": "regions.id"}


def database(changes=None, more_fields=(), **own):
    """`changes` are by `table.column`. `more_fields` are of orders."""

    def field(name):
        found = {"id": IDS[name], "name": name.partition(".")[2], "fk_target_field_id": IDS.get(_KEYS.get(name))}
        return found | (changes or {}).get(name, {})

    tables = [
        {
            "id": number,
            "schema": "public",
            "name": table,
            "fields": [field(f"{table}.{each}") for each in names.split()],
        }
        for number, (table, names) in enumerate(COLUMNS.items(), 1)
    ]
    tables[0]["fields"] += more_fields
    details = {"dbname": "shop", "host": "db.example.com", "user": "reader", "password": SECRET}
    return {"id": 1, "name": "Shop", "engine": "postgres", "details": details, "tables": tables} | own


def field(name, **options):
    """A reference in the old format: by id for `table.column`, else by name."""
    options = {key.replace("_", "-"): IDS.get(value, value) for key, value in options.items()}
    return ["field", IDS.get(name, name), options or None]


def card(number, query, **own):
    return {"id": number, "name": f"card {number}", "database_id": 1, "dataset_query": {"database": 1} | query} | own


def question(number, source=ORDERS, own=None, **clauses):
    query = {key.replace("_", "-"): value for key, value in clauses.items()}
    query |= {} if "source-query" in query else {"source-table": source}
    return card(number, {"type": "query", "query": query}, **own or {})


def native(number, sql, *tags, **own):
    return card(number, {"stages": [{"native": sql, "template-tags": list(tags)}]}, **own)


def join(source, left, right, fields="none", alias="P"):
    condition = ["=", field(left), field(right, join_alias=alias)]
    return {"source-table": source, "alias": alias, "fields": fields, "condition": condition}


def content_of(folder, *things, db=None):
    (folder / "all.json").write_text(json.dumps([db or database(), *things]))
    return read(Source(str(folder), scope="mb"))


def found_in(folder, *things, db=None):
    return resolved(content_of(folder, *things, db=db), WAREHOUSE, "postgres")


def columns(text):
    """`total people.name` is orders.total and people.name."""
    return {each if "." in each else f"orders.{each}" for each in text.split()}


class StandIn(BaseHTTPRequestHandler):
    """An answer is JSON, a status, a Paged, or a list's iterator that gives one of those for each request."""

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.asked.append(self.path)
        is_archived = query.get("f") == "archived" or query.get("archived") == "true"
        path = address.path.removeprefix("/api/")
        answer = self.server.answers.get(f"{path} archived", []) if is_archived else self.server.answers.get(path, 404)
        answer = 401 if self.headers.get("X-API-KEY") != API_KEY else answer
        answer = next(answer) if hasattr(answer, "__next__") else answer
        answer = answer.page(int(query.get("offset", 0))) if isinstance(answer, Paged) else answer
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Retry-After", "1" if answer == 429 else "0")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Paged:
    """Two at a time, whatever limit is asked for."""

    def __init__(self, rows, total=None):
        self.rows, self.total = rows, total or len(rows)

    def page(self, offset):
        return {"data": self.rows[offset : offset + 2], "total": self.total, "limit": 2, "offset": offset}


@contextmanager
def serving(answers):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.answers, server.asked, server.address = answers, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
