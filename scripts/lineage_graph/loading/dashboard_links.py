"""What a dashboard's address says: which page it is, however a person copied it, and its reader in Snowflake."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_ADDRESS = re.compile(r"(?:(?:[a-z]+:)?//(?:[^/@]*@)?([^/?#]*)|([^/?#]+[.:][^/?#]+)(?=/))?([^?#]*)[^#]*(?:#(/[^?]*))?")
# Each tool's other spellings of a page.
_SPELLINGS = {
    "superset": [(r"/superset(?=/dashboard/)", "")],
    "metabase": [(r"(/(?:dashboard|question)/\d+)-[^/]*$", r"\1")],
    "looker": [(r"(?:/embed)?/dashboards(?:-next|-legacy)?/", "/dashboards/")],
    "tableau": [(r"^/site/", "/t/"), (r"(/workbooks/\d+)/views$", r"\1")],
}
_DASHBOARD_PAGES = {"superset": "/superset/dashboard/", "looker": "/dashboards[/-]", "tableau": "/(views|workbooks)/"}
# As macros/account_usage/markers.sql names them. Superset and Looker name no dashboard in their queries.
_READERS = {
    "metabase": [(r"/dashboard/(\d+)$", ""), (r"/question/(\d+)$", "card_")],
    "tableau": [(r"/views/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", "")],
}


class Page(NamedTuple):
    host: str  # empty where the address has none, as in an export
    path: str


def page_of(url: str, tool: str) -> Page:
    """Without its scheme, its filters or its tab. Tableau has its path after a `#`."""
    found = _ADDRESS.match(url.strip().lower())
    host, bare_host, path, fragment = found.groups("") if found else ("", "", "", "")
    path = ("/" + unquote(f"{path.strip('/')}{fragment}").strip("/")).rstrip("/")
    for pattern, plain in _SPELLINGS.get(tool, ()):
        path = re.sub(pattern, plain, path)
    return Page(re.sub(r":(80|443)$", "", host or bare_host), path)


def is_same_page(own: Page, other: Page, is_taken: bool) -> bool:
    """A path with no host could be on any server, so it yields to a dashboard that has the page already."""
    return bool(own.path) and own.path == other.path and (own.host == other.host or not (own.host or is_taken))


def is_dashboard_of(url: str, tool: str) -> bool:
    """For the tools whose files hold no addresses."""
    return tool in _DASHBOARD_PAGES and bool(re.search(_DASHBOARD_PAGES[tool], url.lower()))


def reader_of(url: str, tool: str) -> str | None:
    for pattern, prefix in _READERS.get(tool, ()):
        if found := re.search(pattern, page_of(url, tool).path):
            return f"reader.{tool}.{prefix}{found[1]}"
    return None
