"""The workbooks and published data sources of one site, with their owners, links and view counts."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urlsplit

from tableauserverclient.models.exceptions import UnpopulatedPropertyError

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File
from lineage_graph.feeds.bi.access.server import RefusedError
from lineage_graph.feeds.bi.content import Person
from lineage_graph.feeds.bi.tools.tableau.client import Client, UnreachableError
from lineage_graph.feeds.bi.tools.tableau.document import Document, Origin, View, root_of
from lineage_graph.progress import progress_bar, say

_MOST_FAILURES_IN_A_ROW = 3  # of the connection. Each has waited for its retries


class Site:
    def __init__(self, client: Client, scope: str) -> None:
        self._client, self._server, self._scope = client, client.server, scope
        self.unread: list[str] = []

    def documents(self) -> Iterator[Document]:
        """Data sources first."""
        endpoints = {"data source": self._server.datasources, "workbook": self._server.workbooks}
        items = [
            (endpoint, each) for noun, endpoint in endpoints.items() for each in self._client.listed(noun, endpoint.get)
        ]
        views, people = self._views(), self._people({each.owner_id for _, each in items})
        failures = 0
        with progress_bar("Downloading from Tableau", len(items)) as step:
            for endpoint, item in items:
                origin = Origin(
                    key=f"{self._scope}/{item.id}",
                    name=item.name or item.id,
                    file_path="/".join(filter(None, [item.project_name, item.name])),  # sheets' names repeat
                    url=self._link(item.webpage_url),
                    description=item.description,
                    content_url=item.content_url,
                    owners=[people[item.owner_id]] if item.owner_id in people else [],
                    views=views.get(item.id, {}),
                )
                try:
                    data = self._client.download(endpoint, item)
                    yield Document(root_of(File(PurePosixPath(origin.name), partial(bytes, data))), origin)
                    failures = 0
                except LineageError as error:
                    failures = failures + 1 if isinstance(error, UnreachableError) else 0
                    self._note(error, failures)
                step()
        if items and len(self.unread) == len(items):
            raise LineageError(f"Nothing could be downloaded. {self.unread[0]}")

    def _note(self, error: LineageError, failures: int) -> None:
        if isinstance(error, RefusedError) and error.status == 401:
            raise LineageError(f"{self._client.where} ended the session, as a second sign-in with a token does.")
        if failures == _MOST_FAILURES_IN_A_ROW:
            raise error
        self.unread.append(str(error))

    def _views(self) -> dict[str, dict[str, View]]:
        """By workbook and name."""
        address, site = self._client.address, quote(self._client.site)
        beginnings = [f"{address}/#/site/{site}", f"{address}/t/{site}"] if site else [f"{address}/#", address]
        found: dict[str, dict[str, View]] = defaultdict(dict)
        for view in self._client.listed("view", lambda page: self._server.views.get(page, usage=True)):
            path = (view.content_url or "").replace("/sheets/", "/", 1)
            urls = [f"{each}/views/{path}" for each in beginnings if path]
            urls += [f"{address}/api/views/{view.id}"] if urls else []  # Snowflake's history knows it by this id
            found[view.workbook_id][view.name] = View(urls, _count_of(view))
        return found

    def _people(self, owners: set[str | None]) -> dict[str, Person]:
        """Only an administrator may list them all."""
        try:
            users = self._client.listed("user", self._server.users.get)
        except RefusedError as error:
            if error.status != 403:
                raise
            users = [user for each in sorted(filter(None, owners)) for user in self._user(each)]
        if unknown := owners - {each.id for each in users} - {None}:
            say(f"{len(unknown):,} of the owners cannot be looked up with this account.")
        return {each.id: _person(each) for each in users}

    def _user(self, identifier: str) -> list[Any]:
        try:
            with self._client.asking("an owner"):
                return [self._server.users.get_by_id(identifier)]
        except RefusedError as error:
            if error.status not in (403, 404):
                raise
            return []

    def _link(self, url: str | None) -> str | None:
        """Behind a proxy, a server puts its own inner name into links."""
        page = urlsplit(url or "").fragment
        return f"{self._client.address}/#{page}" if page else url


def _count_of(view: Any) -> int | None:
    try:
        count: int = view.total_views
    except UnpopulatedPropertyError:
        return None
    return count


def _person(user: Any) -> Person:
    """On Tableau Cloud, a user's name is an address."""
    email = user.email or (user.name if "@" in (user.name or "") else None)
    return Person(user.fullname or user.name, email, has_left=user.site_role == "Unlicensed")
