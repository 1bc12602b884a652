"""Page through one of Superset's lists."""

from typing import Any

import orjson

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.server import RefusedError, Server, credential
from lineage_graph.feeds.bi.tools.superset.assets import Json

PAGE_SIZE = 100  # the most that Superset gives, unless it is set up otherwise
_TOKEN, _USER, _PASSWORD, _PROVIDER = (f"LINEAGE_SUPERSET_{end}" for end in ("TOKEN", "USER", "PASSWORD", "PROVIDER"))


class Api:
    def __init__(self, address: str) -> None:
        self.server = Server("Superset", address)
        self._token = credential(_TOKEN)
        if not self._token and not (credential(_USER) and credential(_PASSWORD)):
            raise LineageError(f"To read Superset's API, set {_USER} and {_PASSWORD}, or {_TOKEN}.")
        self._log_in()

    def get(self, path: str, **query: Any) -> Json:
        """Superset takes JSON wherever its own pages send Rison."""
        parameters = {"q": orjson.dumps(query).decode()} if query else {}
        try:
            answer = self.server.get(f"/api/v1/{path}", **parameters)
        except RefusedError as error:
            if error.status != 401 or self._token:
                raise
            self._log_in()  # a login lasts 15 minutes
            answer = self.server.get(f"/api/v1/{path}", **parameters)
        if not isinstance(answer, dict) or not isinstance(answer.get("result"), list if query else dict):
            raise RefusedError(f"{self.server.address} does not answer /api/v1/{path} as Superset does.", 200)
        return answer

    def page(self, path: str, number: int, size: int = PAGE_SIZE, **query: Any) -> tuple[list[Json], int]:
        """Its rows, and how many the whole list has."""
        answer = self.get(f"{path}/", page=number, page_size=size, **query)
        if not isinstance(answer.get("count"), int) or not all(isinstance(row, dict) for row in answer["result"]):
            raise RefusedError(f"{self.server.address} does not list /api/v1/{path}/ as Superset does.", 200)
        return answer["result"], answer["count"]

    def listed(self, path: str) -> tuple[list[Json], bool]:
        """All rows, and whether they are all. An edit between two pages moves rows, so that is tried once more."""
        for _ in range(2):
            found: dict[str, Json] = {}
            number, counts = 0, set[int]()
            while True:
                rows, count = self.page(path, number)
                before = len(found)
                found |= {str(row.get("id")): row for row in rows}
                number, counts = number + 1, counts | {count}
                if len(found) >= count or len(found) == before:
                    break
            if counts == {len(found)}:
                return list(found.values()), True
        return list(found.values()), False

    def _log_in(self) -> None:
        token = self._token or self._new_token()
        if not token.isascii():
            raise LineageError(f"{_TOKEN} holds a character that no token has.")
        self.server.session.headers["Authorization"] = f"Bearer {token}"

    def _new_token(self) -> str:
        self.server.session.headers.pop("Authorization", None)
        login = {"username": credential(_USER), "password": credential(_PASSWORD, is_trimmed=False)}
        try:
            answer = self.server.log_in("/api/v1/security/login", login | {"provider": credential(_PROVIDER) or "db"})
        except RefusedError as error:
            hint = f" Check {_USER} and {_PASSWORD}." if error.status in (400, 401, 403) else ""
            raise LineageError(f"{error}{hint}") from None
        token = answer.get("access_token") if isinstance(answer, dict) else None
        if not isinstance(token, str) or not (token.isascii() and token.isprintable()):
            raise LineageError(f"{self.server.address} gave no token for the login. Is that Superset's address?")
        return token
