"""A signed-in session of the official client, which follows no redirect and words its failures as ours."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError

import requests
import tableauserverclient as tsc
from tableauserverclient.server.exceptions import EndpointUnavailableError

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.server import RefusedError, checked_address, credential, failure_of, new_session
from lineage_graph.progress import counted, say

MAX_DOWNLOAD_BYTES = 200 * 10**6  # without its extract
PAGE_SIZE = 1000  # the most that Tableau gives

_SITE = re.compile(r"/(?:#/site|t)/([^/?#]+)")
_PAGE = re.compile(r"/(?:t|views|workbooks|datasources|api)(?:/.*)?$")


class UnreachableError(LineageError):
    """The connection failed, or timed out."""


class Client:
    def __init__(self, location: str) -> None:
        """The address may be that of any page of the site, as a browser shows it."""
        scheme, _, place = checked_address(location).partition("://")
        host, slash, path = place.partition("/")
        self.address = f"{scheme}://{host}{_PAGE.sub('', slash + path)}"
        named = _SITE.search(location.partition("://")[2])
        self.site = unquote(named[1]) if named else credential("LINEAGE_TABLEAU_SITE") or ""
        self.scope = "/".join(filter(None, [self.address.partition("://")[2], self.site])).lower()
        self.where = f"Tableau at {self.address}"
        self.server: Any = tsc.Server(self.address, session_factory=self._session)  # type: ignore[no-untyped-call]

    def __enter__(self) -> Self:
        login = _login(self.site)
        with self.asking("its version"):
            version = self.server.server_info.get().rest_api_version
            self.server.version = re.findall(r"^\d+\.\d+", version)[0]
        try:
            with self.asking("the sign-in"):
                self.server.auth.sign_in(login)
        except RefusedError as error:
            if error.status not in (401, 403):
                raise
            site = f"the site {self.site}" if self.site else "the default site (LINEAGE_TABLEAU_SITE names another)"
            raise LineageError(f"{self.where} refused the credentials for {site}.") from None
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(LineageError), self.asking("the sign-out"):  # the session then ends by itself
            self.server.auth.sign_out()

    @contextmanager
    def asking(self, what: str) -> Iterator[None]:
        """The client's own messages quote the server's answer, which may repeat a login."""
        try:
            yield
        except RefusedError as error:
            hint = " Is that its address?" if error.status in (200, 404) and not self.server.is_signed_in() else ""
            raise RefusedError(f"{self.where} {error} for {what}.{hint}", error.status) from None
        except requests.RequestException as error:
            raise UnreachableError(f"Cannot reach {self.where} for {what}: {failure_of(error)}.") from None
        except EndpointUnavailableError:
            raise LineageError(f"{self.where} is too old a release for {what}.") from None
        except (ParseError, ValueError, LookupError, AttributeError, TypeError):
            raise RefusedError(f"{self.where} gave an answer that cannot be read for {what}.", 200) from None

    def listed(self, noun: str, get_page: Callable[[Any], tuple[list[Any], Any]]) -> list[Any]:
        """All of them, or an error. The client's own pager would not notice a page that is short, or repeats."""
        found: dict[str, Any] = {}
        totals, number = set(), 0
        while True:
            before, number = len(found), number + 1
            with self.asking(f"page {number} of its {noun}s"):
                items, page = get_page(tsc.RequestOptions(number, PAGE_SIZE))  # type: ignore[no-untyped-call]
            found |= {each.id: each for each in items}
            totals.add(page.total_available)
            if len(found) in (before, page.total_available) or len(totals) > 1:
                break
        if totals != {len(found)}:
            raise LineageError(f"{self.where} gave a list of {noun}s that is incomplete, or changed meanwhile.")
        say(f"Listed {counted(len(found), noun)}.")
        return list(found.values())

    def download(self, endpoint: Any, item: Any) -> bytes:
        with self.asking(item.name):
            endpoint.download(item.id, file := io.BytesIO(), include_extract=False)
        return file.getvalue()

    def _session(self) -> requests.Session:
        session = new_session()
        session.hooks["response"].append(_check)
        return session


def _check(answer: requests.Response, **_: Any) -> None:
    """Before the client sees it. It would send the login on to wherever a redirect points, and read any size."""
    status = answer.status_code
    with answer:
        if 300 <= status < 400:
            raise RefusedError("redirects, which is not followed,", status)
        if status >= 400:
            raise RefusedError(f"answered HTTP {status}", status)
        body = bytearray()
        for chunk in answer.iter_content(2**20):
            body += chunk
            if len(body) > MAX_DOWNLOAD_BYTES:
                raise RefusedError(f"sent more than the limit of {MAX_DOWNLOAD_BYTES // 10**6} MB", 413)
    answer._content, answer.encoding = bytes(body), None
    if not re.search(r"/(content|signout)(\?|$)", answer.url) and b"<tsResponse" not in body[:1000]:
        raise RefusedError("gave no answer of Tableau's", 200)


def _login(site: str) -> Any:
    name, secret = credential("LINEAGE_TABLEAU_TOKEN_NAME"), credential("LINEAGE_TABLEAU_TOKEN_SECRET")
    if name and secret:
        return tsc.PersonalAccessTokenAuth(name, secret, site)
    user, password = credential("LINEAGE_TABLEAU_USERNAME"), credential("LINEAGE_TABLEAU_PASSWORD", is_trimmed=False)
    if user and password:
        return tsc.TableauAuth(user, password, site)
    raise LineageError(
        "To sign in to Tableau, set LINEAGE_TABLEAU_TOKEN_NAME and LINEAGE_TABLEAU_TOKEN_SECRET, "
        "or LINEAGE_TABLEAU_USERNAME and LINEAGE_TABLEAU_PASSWORD."
    )
