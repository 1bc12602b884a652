"""Superset's API, against a stand-in on loopback. bi/judge runs the same reader against a real one."""

import json
from datetime import datetime

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Connection, Person, Source
from lineage_graph.feeds.bi.tools.superset import read
from support import made_up_superset as made
from support.bi import resolved
from support.stand_in import stand_in

PASSWORD = " sample password "
TABLES = {"db.s.orders": "id total status region"}
STAYED, LEFT = ({"id": n, "first_name": "Sample", "last_name": f"{n}", "email": f"{n}@example.com"} for n in (1, 2))


class Superset:
    """It gives at most three rows a page. `answers` overrides it, by path and page, once for each in a list."""

    def __init__(self, views=4):
        self.answers, self.logins = {}, 0
        orders = made.dataset("orders", ["id", "total", "status", "region"])
        form = json.dumps({"groupby": ["status"], "metric": made.total("total")})
        chart = {"viz_type": "pie", "params": form, "datasource_id": 1, "datasource_type": "table"}
        seen = [{"action": "ChartDataRestApi.data", "slice_id": 1}] * views
        seen += [{"action": "dashboard", "dashboard_id": 1}, {"action": "DashboardRestApi.get", "dashboard_id": 1}]
        self.lists = {
            "dataset": [orders | {"id": 1, "database": {"id": 1, "database_name": "Warehouse", "backend": "duckdb"}}],
            "chart": [
                chart
                | {"id": n, "uuid": made.uuid_of(f"Pie {n}"), "slice_name": f"Pie {n}", "owners": [STAYED, LEFT]}
                | {"dashboards": [{"id": 1}] if n < 3 else []}
                for n in range(1, 9)
            ],
            "dashboard": [{"id": 1, "uuid": made.uuid_of("Sales"), "dashboard_title": "Sales", "published": False}],
            "security/users": [STAYED | {"active": True}, LEFT | {"active": False}],
            "rowlevelsecurity": [{"id": 1, "clause": "region = 'x'", "filter_type": "Regular", "tables": [{"id": 1}]}],
            "log": [each | {"dttm": f"2026-01-01T00:{n:02}:00"} for n, each in enumerate(seen)],
        }

    def __call__(self, request):
        path, query = request.path.removeprefix("/api/v1/").rstrip("/"), json.loads(request.query.get("q", "{}"))
        if chosen := self.answers.get((path, query.get("page"))):
            return chosen.pop(0) if isinstance(chosen, list) else chosen
        if path == "security/login":
            self.logins += 1
            is_right = json.loads(request.body)["password"] == PASSWORD
            return (200, {"access_token": "sample-token"}) if is_right else (401, {})
        if request.headers["Authorization"] != "Bearer sample-token":
            return 401, {}
        if path == "database/1/connection":
            return 200, {"result": {"sqlalchemy_uri": "duckdb:///db.duckdb?token=sample-secret"}}
        if path not in self.lists:
            kind, number = path.split("/")
            return 200, {"result": self.lists[kind][int(number) - 1]}
        rows = [
            row for row in self.lists[path] if all(row.get(f["col"]) == f["value"] for f in query.get("filters", []))
        ]
        size, rows = min(3, query["page_size"]), rows[::-1] if query.get("order_direction") == "desc" else rows
        return 200, {"count": len(rows), "result": rows[query["page"] * size :][:size]}

    def content(self):
        with stand_in(self) as self.server:
            return read(Source(self.server.address))


@pytest.fixture(autouse=True)
def login(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("LINEAGE_SUPERSET_USER", "reader")
    monkeypatch.setenv("LINEAGE_SUPERSET_PASSWORD", PASSWORD)
    monkeypatch.delenv("LINEAGE_SUPERSET_TOKEN", raising=False)
    monkeypatch.setattr("urllib3.util.retry.time.sleep", lambda _: None)


def test_every_page_is_read_and_nothing_is_written_or_kept_of_the_login():
    superset = Superset()
    content = superset.content()
    assert [chart.key for chart in content.charts] == [made.uuid_of(f"Pie {n}") for n in range(1, 9)]
    assert content.unlisted == []
    assert [each.path for each in superset.server.requests if each.method != "GET"] == ["/api/v1/security/login"]
    assert not any(secret in repr(content) for secret in (PASSWORD.strip(), "sample-token", "sample-secret"))
    pie = resolved(content, TABLES)["Pie 8"]
    assert (pie.breaks_on, pie.may_break_on) == ({"orders.status", "orders.total"}, {"orders.region"})


@pytest.mark.parametrize("views", [4, 40], ids=["the whole log", "one request for each chart"])
def test_owners_links_views_and_drafts(views):
    superset = Superset(views)
    content = superset.content()
    (seen, unseen, *_), (dashboard,) = content.charts, content.dashboards
    assert seen.owners == [Person("Sample 1", "1@example.com"), Person("Sample 2", "2@example.com", has_left=True)]
    assert (seen.view_count, seen.last_used_at) == (views, datetime(2026, 1, 1, 0, views - 1))
    assert (unseen.view_count, unseen.last_used_at) == (0, None)
    assert (dashboard.view_count, dashboard.state, dashboard.charts) == (1, "draft", [seen.key, unseen.key])
    assert dashboard.url == f"{superset.server.address}/superset/dashboard/1/"


def test_what_only_an_administrator_may_read_stays_unknown(capsys):
    superset = Superset()
    barred = [("log", 0), ("security/users", 0), ("rowlevelsecurity", 0), ("database/1/connection", None)]
    superset.answers = dict.fromkeys(barred, (403, {}))
    content = superset.content()
    assert {(chart.view_count, chart.owners[1]) for chart in content.charts} == {
        (None, Person("Sample 2", "2@example.com"))
    }
    assert content.datasets[0].connection == Connection("Warehouse", "duckdb", None, "s")
    assert capsys.readouterr().err.count("This account may not read") == 4


def test_a_log_that_is_kept_elsewhere_gives_no_counts():
    superset = Superset()
    superset.lists["log"] = []
    assert {chart.view_count for chart in superset.content().charts} == {None}


def test_throttling_and_an_expired_login_lose_nothing():
    superset = Superset()
    superset.answers = {("chart", 1): [(429, {}, {"Retry-After": 1})] * 2, ("chart/5", None): [(401, {})]}
    content = superset.content()
    assert (len(content.charts), superset.logins) == (8, 2)
    assert not any(chart.gaps for chart in content.charts)


@pytest.mark.parametrize("answer", [(500, {}), (503, {}), (403, {}), (200, b"<html>"), (200, {"result": {}})])
def test_a_listing_that_fails_halfway_fails_the_load(answer):
    superset = Superset()
    superset.answers = {("chart", 1): answer}
    with pytest.raises(LineageError, match="/api/v1/chart/"):
        superset.content()


def test_pages_that_do_not_add_up_are_read_again_and_then_close_nothing():
    superset = Superset()
    repeated = (200, {"count": 8, "result": superset.lists["chart"][:3]})
    superset.answers = {("chart", 1): [repeated]}
    assert len(superset.content().charts) == 8
    superset.answers = {("chart", 1): repeated}
    assert superset.content().unlisted == ["Superset's pages of /api/v1/chart/ do not add up to its own count."]


def test_one_chart_whose_details_fail_is_a_gap():
    superset = Superset()
    superset.answers = {("chart/2", None): (500, {})}
    assert [chart.name for chart in superset.content().charts if chart.gaps] == ["Pie 2"]


def test_a_token_needs_no_login(monkeypatch):
    monkeypatch.setenv("LINEAGE_SUPERSET_TOKEN", "sample-token")
    superset = Superset()
    assert (len(superset.content().charts), superset.logins) == (8, 0)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("PASSWORD", "", "set LINEAGE_SUPERSET_USER and LINEAGE_SUPERSET_PASSWORD, or LINEAGE_SUPERSET_TOKEN"),
        ("PASSWORD", "mistyped", "Check LINEAGE_SUPERSET_USER"),
        ("TOKEN", "mistyped", "refused the credentials"),
    ],
)
def test_a_missing_or_refused_login_says_what_to_set(monkeypatch, name, value, said):
    monkeypatch.setenv(f"LINEAGE_SUPERSET_{name}", value)
    with pytest.raises(LineageError, match=said) as caught:
        Superset().content()
    assert "mistyped" not in str(caught.value)


def test_another_kind_of_server():
    with stand_in(lambda _: (200, [])) as other, pytest.raises(LineageError, match="Is that Superset's address"):
        read(Source(other.address))
