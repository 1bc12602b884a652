"""Metabase from recordings, and from a stand-in server on loopback."""

import copy
import json
import random
import shutil
from datetime import datetime
from itertools import chain, repeat

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Person, Source
from lineage_graph.feeds.bi.tools.metabase import read
from support import made_up_metabase
from support.bi import resolved
from support.metabase import (
    API_KEY,
    IDS,
    PEOPLE,
    SECRET,
    WAREHOUSE,
    Paged,
    columns,
    content_of,
    database,
    field,
    join,
    native,
    question,
    serving,
)

USED = {"creator_id": 3, "view_count": 7, "last_used_at": "2026-01-02T04:04:05.123456+01:00"}
TOTALS = question(1, own=USED, aggregation=[["sum", field("orders.total")]])
DASHBOARD = {"id": 1, "name": "Sales, EU", "creator_id": 1, "dashcards": [{"card_id": 1, "card": TOTALS}]}
USERS = [{"id": n, "common_name": f"User {n}", "email": f"{n}@example.com", "is_active": n < 3} for n in (1, 2, 3)]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("LINEAGE_METABASE_API_KEY", API_KEY)
    answers = {
        "database": {"data": [database(tables=None)], "total": 1},
        "database/1/metadata": database(),
        "card": [TOTALS],
        "card archived": [question(2, own={"archived": True, "type": "model"})],
        "dashboard": [{"id": 1, "name": "Sales, EU"}],
        "dashboard/1": DASHBOARD,
        "user": Paged(USERS),
        "native-query-snippet": [],
    }
    with serving(answers) as started:
        yield started


def test_a_server_tells_people_use_and_links(server):
    server.answers["card"] = chain([429, 503], repeat([TOTALS]))
    content = read(Source(server.address))
    (chart,), (dashboard,) = content.charts, content.dashboards
    assert chart.owners == [Person("User 3", "3@example.com", has_left=True)]
    assert (chart.view_count, chart.last_used_at) == (7, datetime(2026, 1, 2, 3, 4, 5, 123456))
    assert (chart.url, chart.state) == (f"{server.address}/question/1", "live")
    assert (content.datasets[0].url, content.datasets[0].state) == (f"{server.address}/model/2", "archived")
    assert (dashboard.charts, dashboard.view_count) == ([chart.key], None)
    assert dashboard.other_urls == [f"{server.address}/dashboard/1-sales-eu"]
    assert content.unlisted == []
    assert SECRET not in repr(content) and API_KEY not in repr(content) + str(server.asked)


def test_what_the_lists_leave_out_is_asked_for_once(server):
    shown_as = {"dimensions": [{"type": "external", "human_readable_field_id": IDS["people.name"]}]}
    archived = {"id": 4, "name": "old", "table_id": 1, "definition": {"filter": ["not-null", field(99)]}}
    server.answers |= {
        "card": [question(n, breakout=[field("orders.person_id")], filter=["segment", 4]) for n in (1, 3)],
        "table/1/query_metadata": database({"orders.person_id": shown_as})["tables"][0],
        "segment/4": archived,
        "field/99": {"id": 99, "name": "gone", "table_id": 1, "active": False},
    }
    found = resolved(read(Source(server.address)), WAREHOUSE, "postgres")
    assert found["card 3"].breaks_on == columns("person_id people.id people.name gone")
    assert len(server.asked) == len(set(server.asked))


def test_dashboards_are_found_in_collections_where_there_is_no_list(server):
    items = [{"id": number, "model": "dashboard"} for number in (1, 2, 3)]
    server.answers |= {f"dashboard/{number}": DASHBOARD | {"id": number} for number in (2, 3)}
    server.answers |= {"dashboard": 404, "collection": [{"id": "root"}, {"id": 5}], "collection/root/items": []}
    server.answers["collection/5/items"] = Paged(items)
    assert [len(each.charts) for each in read(Source(server.address)).dashboards] == [1, 1, 1]


def test_a_key_that_may_not_list_users_still_names_creators(server, capsys):
    server.answers |= {"user": 403, "card": [TOTALS | {"creator": {"id": 3, "email": "3@example.com"}}]}
    content = read(Source(server.address))
    assert (content.charts[0].owners, content.unlisted) == ([Person(None, "3@example.com")], [])
    assert "may not list users" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "answer", "reason"),
    [
        ("dashboard/1", 500, "HTTP 500"),
        ("database/1/metadata", 500, "HTTP 500"),
        ("dashboard", Paged([{"id": 1}], total=9), "only 1 of its 9"),
    ],
)
def test_a_partial_answer_closes_nothing(server, path, answer, reason):
    server.answers[path] = answer
    content = read(Source(server.address))
    assert reason in str(content.unlisted)
    assert len(content.charts) == len(content.dashboards) == 1
    assert bool(content.dashboards[0].gaps) == (path == "dashboard/1")


@pytest.mark.parametrize(
    ("answers", "key", "message"),
    [
        ({}, "", "Set LINEAGE_METABASE_API_KEY"),
        ({}, "wrong", "refused the credentials.*LINEAGE_METABASE_API_KEY"),
        ({"database": 404}, API_KEY, "Is that its address"),
        ({"database": b"<html>"}, API_KEY, "Is that Metabase's address"),
        ({"database": {"status": "ok"}}, API_KEY, "Is that Metabase's address"),
        ({"card archived": 500}, API_KEY, "HTTP 500"),
        ({"user": iter([Paged(USERS), 500])}, API_KEY, "HTTP 500"),
        ({"dashboard/1": 401}, API_KEY, "refused the credentials"),
        ({"card": [], "card archived": [], "dashboard": []}, API_KEY, "no question or dashboard"),
    ],
)
def test_a_failure_is_one_line(server, monkeypatch, answers, key, message):
    monkeypatch.setenv("LINEAGE_METABASE_API_KEY", key)
    server.answers |= answers
    with pytest.raises(LineageError, match=message) as error:
        read(Source(server.address))
    assert "\n" not in str(error.value)


def test_a_folder_a_zip_and_one_file_are_read_alike(tmp_path):
    folder = made_up_metabase.write(tmp_path / "answers", 10)
    answers = {each.stem + each.parent.name: json.loads(each.read_text()) for each in folder.rglob("*.json")}
    (tmp_path / "one.json").write_text(json.dumps({"answers": answers}, indent=1), "utf-16", newline="\r\n")
    archive = shutil.make_archive(tmp_path / "packed", "zip", folder)
    first, *others = (read(Source(str(each), "mb")) for each in (folder, archive, tmp_path / "one.json"))
    assert others == [first, first]
    assert (len(first.charts), first.unlisted, resolved(first).gaps) == (10, [], {})


def test_a_recording_with_holes_says_so(tmp_path):
    (tmp_path / "cut.json").write_text('{"id": 5, "dataset_')
    (tmp_path / "refused.json").write_text('"Unauthenticated"')
    page = {"total": 2, "data": [{"id": 9, "model": "card", "name": "unsaved"}]}
    content = content_of(tmp_path, TOTALS, page, {"site-url": "https://bi.example.com/"})
    assert [(each.url, each.gaps) for each in content.charts] == [
        ("https://bi.example.com/question/1", ()),
        ("https://bi.example.com/question/9", ["its query was not given"]),
    ]
    assert content.unlisted == [
        "cut.json is not valid JSON at line 1",
        "refused.json holds no list or object",
        "a list in the recording has only 1 of its 2 items",
    ]


@pytest.mark.parametrize("text", ['{"nodes": {"a": {"id": 1, "name": "b"}}}', "<workbook/>", ""])
def test_a_file_of_another_kind_is_refused(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(LineageError, match="holds no question or dashboard"):
        read(Source(str(tmp_path / "other.json")))


def places_in(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(each)


def test_no_odd_value_stops_a_load(tmp_path):
    by_key = field("people.name", source_field="orders.person_id")
    target = {"parameter_id": "f", "card_id": 2, "target": ["dimension", by_key, {"stage-number": 0}]}
    values = {"id": "f", "values_source_type": "card", "values_source_config": {"card_id": 2, "value_field": by_key}}
    tags = [{"name": "x", "type": "dimension", "field-id": 12}, {"name": "t", "type": "table", "table-id": 1}]
    whole = [
        database(more_fields=[{"id": 99, "name": "a", "parent_id": 15, "nfc_path": ["extra"], "position": 1}]),
        question(2, own=USED | {"type": "model"}, joins=[join(PEOPLE, "orders.person_id", "people.id", "all")]),
        question(3, "card__2", {"type": "metric"}, aggregation=[["count"]], breakout=[by_key], filter=["segment", 1]),
        native(
            4, "select 1 from {{t}}, {{#2}} c where {{x}} and {{snippet: s}}", *tags, result_metadata=[{"name": "a"}]
        ),
        {"id": 1, "name": "s", "content": "true"},
        {"id": 1, "name": "paid", "table_id": 1, "definition": {"source-table": 1, "filter": ["not-null", by_key]}},
        {"id": 1, "name": "d", "parameters": [values], "dashcards": [{"card_id": 2, "parameter_mappings": [target]}]},
        *USERS,
    ]
    chance = random.Random(1)
    for _ in range(150):
        db, *things = changed = copy.deepcopy(whole)
        for holder, key in chance.sample([each for thing in changed for each in places_in(thing)], 4):
            holder[key] = chance.choice([None, 0, -1, 1.5, True, "", "x", [], [[]], ["x"], {}, {"id": []}])
        content = content_of(tmp_path, *things, question(77, 2), db=db)
        for each in (*content.datasets, *content.charts):
            each.queries = ()  # the resolver would start a process each time
        found = resolved(content)
        assert found["card 77"].node_type == "chart"
