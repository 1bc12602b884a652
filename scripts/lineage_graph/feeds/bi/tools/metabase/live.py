"""Ask a Metabase server for what it holds."""

from collections.abc import Iterator
from typing import Any

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.server import RefusedError, Server, credential
from lineage_graph.feeds.bi.tools.metabase.instance import Json, Kind, objects_in
from lineage_graph.progress import counted, progress_bar, say

KEY_VARIABLE = "LINEAGE_METABASE_API_KEY"
PAGE_SIZE = 500
_ALL_FIELDS = {"include_sensitive_fields": "true"}
_ONE: dict[Kind, tuple[str, dict[str, str]]] = {
    "table": ("/api/table/{}/query_metadata", _ALL_FIELDS | {"include_hidden_fields": "true"}),
    "field": ("/api/field/{}", {}),
    "snippet": ("/api/native-query-snippet/{}", {}),
    "segment": ("/api/segment/{}", {}),
    "measure": ("/api/measure/{}", {}),
}


class LiveApi:
    def __init__(self, address: str) -> None:
        self._server, key = Server("Metabase", address), credential(KEY_VARIABLE)
        if not key or not key.isascii():
            raise LineageError(f"Set {KEY_VARIABLE} to an API key of Metabase, to read {self._server.address}.")
        self._server.session.headers["X-API-KEY"] = key
        self.scope = self._server.scope
        self.address: str | None = self._server.address
        self.unlisted: list[str] = []
        self.has_nothing = f"Metabase at {self.address} shows this API key no question or dashboard."

    def listed(self) -> Iterator[tuple[Kind, Json]]:
        databases = self._databases()
        with progress_bar("Reading databases", len(databases)) as advance:
            for each in databases:
                yield "database", each
                yield "database", self._metadata(each)
                advance()
        say("Listing questions")
        yield from (("card", each) for which in ("all", "archived") for each in self._list("/api/card", f=which))
        yield from (("user", each) for each in self._users())
        yield from (("snippet", each) for each in self._list_if_allowed("/api/native-query-snippet"))
        dashboards = self._dashboards()
        say(f"Reading {counted(len(dashboards), 'dashboard')}")
        with progress_bar("Reading dashboards", len(dashboards)) as advance:
            for each in dashboards:
                yield "dashboard", each | self._dashboard(each.get("id"))
                advance()

    def one(self, kind: Kind, number: int) -> Json | None:
        if kind not in _ONE:
            return None
        path, parameters = _ONE[kind]
        try:
            return self._object(path.format(number), **parameters)
        except RefusedError as error:
            self._go_on_after(error)
            return None

    def _databases(self) -> list[Json]:
        try:
            return self._list("/api/database")
        except RefusedError as error:
            raise LineageError(f"{error} Check {KEY_VARIABLE}." if error.status in (401, 403) else str(error)) from None

    def _metadata(self, database: Json) -> Json:
        if not isinstance(database.get("id"), int):
            return {}
        try:
            return self._object(f"/api/database/{database['id']}/metadata", include_hidden="true", **_ALL_FIELDS)
        except RefusedError as error:
            self._go_on_after(error)
            return {}

    def _users(self) -> list[Json]:
        users = self._list_if_allowed("/api/user", status="all")
        if not users:
            say("This API key may not list users, so nobody is known to have left. An administrator's key may.")
        return users

    def _dashboards(self) -> list[Json]:
        try:
            return [each for which in ("all", "archived") for each in self._list("/api/dashboard", f=which)]
        except RefusedError as error:
            if error.status != 404:
                raise
        # Metabase calls that list obsolete. Collections have the same.
        collections = [each for flag in ("false", "true") for each in self._list("/api/collection", archived=flag)]
        found = {
            each.get("id"): each
            for number in ("root", *{each["id"]: None for each in collections if isinstance(each.get("id"), int)})
            for flag in ("false", "true")
            for each in self._list(f"/api/collection/{number}/items", models="dashboard", archived=flag)
        }
        return list(found.values())

    def _dashboard(self, number: object) -> Json:
        try:
            return self._object(f"/api/dashboard/{number}") if isinstance(number, int) else {}
        except RefusedError as error:
            self._go_on_after(error)
            return {}

    def _go_on_after(self, error: RefusedError) -> None:
        """What is hidden or deleted is a gap of those that use it. A fault may pass, so it also closes nothing."""
        if error.status == 401:
            raise error
        if error.status not in (403, 404):
            self.unlisted.append(str(error))

    def _list_if_allowed(self, path: str, **parameters: Any) -> list[Json]:
        try:
            return self._list(path, **parameters)
        except RefusedError as error:
            if error.status not in (403, 404):
                raise
            return []

    def _list(self, path: str, **parameters: Any) -> list[Json]:
        """Some lists come whole, and some in pages with a total. That differs by version."""
        found: dict[str, Json] = {}
        page: dict[str, int] = {}
        while True:
            answer = self._server.get(path, **parameters, **page)
            rows, total = (answer.get("data"), answer.get("total")) if isinstance(answer, dict) else (answer, None)
            if not isinstance(rows, list):
                raise LineageError(f"{self.address}{path} gave no list. Is that Metabase's address?")
            before = len(found)
            found |= {str(each.get("id")): each for each in objects_in(rows)}
            if not isinstance(total, int) or len(found) >= total:
                return list(found.values())
            if len(found) == before:
                self.unlisted.append(f"{path} gave only {len(found):,} of its {total:,} items")
                return list(found.values())
            page = {"limit": PAGE_SIZE, "offset": page.get("offset", 0) + len(rows)}

    def _object(self, path: str, **parameters: Any) -> Json:
        answer = self._server.get(path, **parameters)
        if not isinstance(answer, dict):
            raise RefusedError(f"{self.address}{path} gave no object.", 200)
        return answer
