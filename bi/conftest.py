"""One Superset and one Chromium for all the tests, and a fresh sign-in for each."""

import os
import re
from pathlib import Path

import pytest
from dashboard_page import DashboardPage
from playwright.sync_api import expect
from serve import USER, serve

from support.browser import chromium

_PATIENCE_MS = 60_000
_ELSEWHERE = re.compile(r"^(?!http://127\.0\.0\.1:\d+/)")


@pytest.fixture(scope="session")
def demo():
    if "LINEAGE_BI_GRAPH" not in os.environ:
        pytest.exit("Run these tests with `make test-bi`.", returncode=1)
    return Path(os.environ["LINEAGE_BI_GRAPH"])


@pytest.fixture(scope="session")
def command():
    """`lineage`, which has an environment of its own."""
    return Path(os.environ.get("LINEAGE_COMMAND", Path(__file__).parents[1] / ".venv/bin/lineage"))


@pytest.fixture(scope="session")
def server(demo):
    with serve(demo) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=_PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture
def dashboard(browser, server):
    """Fails any test in which a request for another host gets past the content security policy."""
    escaped = []

    def stop(route):
        escaped.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1440, "height": 1700}) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.route(_ELSEWHERE, stop)
        dashboard = DashboardPage(context.new_page())
        dashboard.open(server.url, USER, server.password)
        yield dashboard
    assert escaped == []
