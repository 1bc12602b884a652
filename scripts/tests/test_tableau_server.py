"""A Tableau site, through the official client, against a stand-in that pages, throttles and fails."""

import logging
import time

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Person, Source
from lineage_graph.feeds.bi.tools.tableau import client, read
from lineage_graph.loading.dashboard_links import reader_of
from support.bi import resolved
from support.made_up_tableau import dashboard, data_source, proxy, sheet, table, workbook
from support.tableau_stand_in import SECRET, SESSION, StandIn, xml

VIEW_ID = "00000000-0000-0000-0000-00000000000"  # and one more digit

LISTS = {
    "workbooks": [
        f"<workbook id='w{each}' name='Book {each}' webpageUrl='http://inner/#/workbooks/{each}'>"
        f"<owner id='u{each % 3}'/></workbook>"
        for each in range(5)
    ],
    "datasources": ["<datasource id='d' name='Orders' contentUrl='Orders_17'><owner id='u0'/></datasource>"],
    "views": [
        f"<view id='{VIEW_ID}{each}' name='Board {each}' contentUrl='Book{each}/sheets/Board{each}'>"
        f"<workbook id='w{each}'/><usage totalViewCount='{each}'/></view>"
        for each in range(5)
    ],
    "users": [
        "<user id='u0' name='a' fullName='Analyst' email='analyst@example.com' siteRole='Creator'/>",
        "<user id='u1' name='b' siteRole='Viewer'/>",
        "<user id='u2' name='former@example.com' siteRole='Unlicensed'/>",
    ],
}
FILES = {
    "d": data_source("any", table("orders"), {"orders": "id total"}).encode(),
    **{
        f"w{each}": workbook(
            [proxy("d", "Orders_17")], [sheet("S", "sum:total:qk")], [dashboard(f"Board {each}", "S")]
        ).encode()
        for each in range(5)
    },
}


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def server(monkeypatch, waits):
    monkeypatch.setenv("LINEAGE_TABLEAU_TOKEN_NAME", "lineage")
    monkeypatch.setenv("LINEAGE_TABLEAU_TOKEN_SECRET", SECRET)
    with StandIn(LISTS, FILES) as stand_in:
        yield stand_in


def test_a_whole_site_is_read_with_its_people_links_and_counts(server, waits, caplog, capsys):
    caplog.set_level(logging.DEBUG)
    server.faults = {"workbooks.*pageNumber=2": [(429, {"Retry-After": 7}, b"")], "w3/content": [(503, {}, b"")]}
    content = read(Source(f"{server.address}/#/site/Sales/views/Book1/Board1?:iid=1"))
    boards = {each.name: each for each in content.dashboards}
    assert [each.view_count for each in boards.values()] == [0, 1, 2, 3, 4]
    assert boards["Board 3"].owners == [Person("Analyst", "analyst@example.com")]
    assert boards["Board 2"].owners == [Person("former@example.com", "former@example.com", has_left=True)]
    assert boards["Board 4"].url == f"{server.address}/#/site/Sales/views/Book4/Board4"
    assert f"{server.address}/#/workbooks/4" in boards["Board 4"].other_urls
    assert f"reader.tableau.{VIEW_ID}4" in {reader_of(url, "tableau") for url in boards["Board 4"].other_urls}
    assert content.charts[4].url == f"{server.address}/#/workbooks/4"
    assert content.charts[4].file_path == "Book 4"
    assert resolved(content, {"db.s.orders": "id total"}, "postgres")["Board 3"].breaks_on == {"orders.total"}
    assert (content.scope, content.unlisted) == (f"127.0.0.1:{server.server_port}/sales", [])
    assert 7 in waits and 'contentUrl="Sales"' in server.login
    assert [each.rpartition("/")[2] for each in server.requests if each.startswith("POST")] == ["signin", "signout"]
    assert all("includeExtract=False" in each for each in server.requests if "/content" in each)
    seen = repr(content) + caplog.text + str(capsys.readouterr())
    assert SECRET not in seen and SESSION not in seen


def test_a_password_and_a_site_can_come_from_the_environment(server, monkeypatch):
    monkeypatch.delenv("LINEAGE_TABLEAU_TOKEN_NAME")
    with pytest.raises(LineageError, match="set LINEAGE_TABLEAU_TOKEN_NAME"):
        read(Source(server.address))
    assert server.requests == []
    for name, value in {"USERNAME": "a", "PASSWORD": SECRET, "SITE": "Sales"}.items():
        monkeypatch.setenv(f"LINEAGE_TABLEAU_{name}", value)
    assert len(read(Source(server.address)).charts) == 5
    assert 'contentUrl="Sales"' in server.login


@pytest.mark.parametrize(
    "answers",
    [[(403, {}, b"")], [(500, {}, b"")], [(200, {}, b"<html>")], [None] * 3, [(200, {"Content-Length": 99}, b"<")]],
)
def test_a_workbook_that_cannot_be_downloaded_closes_nothing(server, answers):
    server.faults = {"w1/content": list(answers)}
    content = read(Source(server.address))
    assert len(content.charts) == 4
    assert ["Book 1" in each for each in content.unlisted] == [True]


def test_a_download_has_a_limit(server, monkeypatch):
    monkeypatch.setattr(client, "MAX_DOWNLOAD_BYTES", 5000)
    server.files = FILES | {"w1": FILES["w1"] + b" " * 5000}
    assert "more than the limit" in read(Source(server.address)).unlisted[0]


def test_owners_are_looked_up_one_by_one_where_users_cannot_be_listed(server):
    server.faults = {r"users\?": [(403, {}, b"")], "users/u1": [(403, {}, b"")]}
    assert [len(each.owners) for each in read(Source(server.address)).dashboards] == [1, 0, 1, 1, 0]


@pytest.mark.parametrize(
    ("pattern", "answers", "message"),
    [
        ("serverInfo", [(200, {}, b"<html>")], "Is that its address"),
        ("serverInfo", [(404, {}, b"")], "Is that its address"),
        ("signin", [(401, {}, SECRET.encode())], "refused the credentials"),
        ("signin", [xml("")], "cannot be read"),
        ("workbooks.*pageNumber=2", [(500, {}, b"")], "HTTP 500 for page 2 of its workbooks"),
        ("workbooks.*pageNumber=2", [(429, {"Retry-After": 1}, b"")] * 9, "HTTP 429"),
        ("workbooks.*pageNumber=3", [xml("<pagination totalAvailable='5'/>")], "incomplete"),
        ("workbooks.*pageNumber=3", [xml("<pagination totalAvailable='4'/>")], "changed meanwhile"),
        ("views", [xml("")], "incomplete"),
        ("w2/content", [(401, {}, b"")], "ended the session"),
        ("/content", [None] * 9, "Cannot reach"),
        ("/content", [(403, {}, b"")] * 9, "Nothing could be downloaded"),
    ],
)
def test_a_failure_is_one_line(server, pattern, answers, message):
    server.faults = {pattern: list(answers)}
    with pytest.raises(LineageError, match=message) as error:
        read(Source(server.address))
    assert "\n" not in str(error.value) and SECRET not in str(error.value)
    assert server.requests[-1].endswith("signout") == bool(server.login)


@pytest.mark.parametrize("pattern", ["signin", "workbooks"])
def test_no_redirect_is_followed(server, pattern):
    with StandIn(LISTS, FILES) as other:
        server.faults = {pattern: [(307, {"Location": f"{other.address}/api/3.25/auth/signin"}, b"")]}
        with pytest.raises(LineageError, match="redirects"):
            read(Source(server.address))
        assert other.requests == []
