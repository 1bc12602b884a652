"""Have Superset's own pages write each chart's request, and send those requests again."""

import json
import re
import time
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from serve import USER

_DATA = re.compile(r"/api/v1/chart/data|/superset/explore_json/")
_ELSEWHERE = re.compile(r"^(?!http://127\.0\.0\.1:\d+/)")
_PATIENCE_SECONDS = 300


class Request(NamedTuple):
    method: str
    url: str
    content_type: str | None
    body: bytes | None

    @property
    def chart_id(self):
        """None for a filter's."""
        return json.loads(parse_qs(urlsplit(self.url).query).get("form_data", ["{}"])[0]).get("slice_id")

    def error(self, superset):
        headers = {"Content-Type": self.content_type}
        forced = self.url + ("&" if "?" in self.url else "?") + "force=true"
        answer = superset.session.request(self.method, forced, data=self.body, headers=headers)
        assert answer.status_code not in (401, 403), answer.text
        return None if answer.ok else answer.text


def requests_of(browser, superset, dashboard_id, count, is_answered):
    """The first `count` requests for data. Unless later ones wait for an answer, none is given, so nothing is drawn."""
    found = {}

    def keep(route):
        sent = route.request
        request = Request(sent.method, sent.url, sent.headers.get("content-type"), sent.post_data_buffer)
        found[request.chart_id or request.body] = request
        route.continue_() if is_answered else route.abort()

    with browser.new_context() as context:
        context.route(_DATA, keep)
        context.route(_ELSEWHERE, lambda route: route.abort())
        context.request.post(f"{superset.origin}/login/", form={"username": USER, "password": superset.password})
        page = context.new_page()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        page.goto(f"{superset.origin}/superset/dashboard/{dashboard_id}/", timeout=_PATIENCE_SECONDS * 1000)
        while len(found) < count and time.monotonic() < deadline:
            page.wait_for_timeout(500)
    assert len(found) == count, f"The page asked for {list(found)}."
    return list(found.values())
