"""`lineage mcp`, in another process, through the SDK's own client. That checks each answer against its schema."""

import json
import os
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from harness.warehouse import lineage
from lineage_graph.package import PACKAGE_DIR
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")
READERS = [f"reader_{number:02}" for number in range(40)]
QUESTIONS = {
    "impact": {"select": "stg.amount"},
    "diff": {"folder": "branch"},
    "search": {"text": "amuont"},
    "show": {"name": "stg"},
    "explain": {"name": "reader_00.total"},
    "changes": {"since": "2026-01-01"},
    "tags": {"select": "pii"},
    "unused": {},
}


def shop(day, stg="id, amount * 2 as amount, email"):
    sketch = Sketch(generated_at=f"2026-03-0{day}T08:00:00Z")
    sketch.table("orders", "id amount email")["columns"] = {"email": {"tags": ["pii"]}}
    sketch.select("stg", f"select {stg} from {{orders}}")
    for name in READERS:
        sketch.select(name, "select amount + 1 as total, email from {stg}")
    for number in range(12):
        sketch.dashboard(f"board_{number}", "stg", owner=f"owner_{number}")
    sketch.dashboard("below", "reader_00")
    sketch.resource("nodes", "test", "checked", ["stg"], compiled_code="select amount from db.s.stg")
    sketch.table("spare", "id")
    sketch.resource("nodes", "test", "idle", ["spare"], compiled_code="select 1 from db.s.spare")
    sketch.node("idle")["original_file_path"] = "tests/idle.sql"
    if day > 1:
        sketch.select(f"since_day_{day}", "select id from {stg}")
    return sketch


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def ask(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def pages(self, tool, **arguments):
        pages = [self.ask(tool, **arguments)]
        while "next_cursor" in pages[-1]:
            pages.append(self.ask(tool, **arguments, cursor=pages[-1]["next_cursor"]))
        return pages


@contextmanager
def served(warehouse):
    command = ["-c", "from lineage_graph.cli import main; main()", "mcp", "--profile", "retail", "--profiles-dir", "."]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE_DIR / "scripts")}
    server = StdioServerParameters(command=sys.executable, args=command, env=environment, cwd=warehouse.folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def warehouse(new_warehouse):
    return new_warehouse()


@pytest.fixture(scope="module")
def agent(warehouse):
    """Its server is started before there is any graph."""
    with served(warehouse) as agent:
        agent.before_the_build = agent.refusal("search", text="stg")
        warehouse.run("refresh", *(shop(day).saved(warehouse.folder / f"day{day}") for day in (1, 2)))
        shop(2, stg="id, email").saved(warehouse.folder / "branch", catalog=False)
        yield agent


def test_it_starts_without_a_graph_and_says_how_to_build_one(agent):
    assert "lineage refresh" in agent.before_the_build


def test_every_tool_is_read_only_and_typed(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert {tool.name for tool in tools} == set(QUESTIONS)
    for tool in tools:
        assert tool.annotations.read_only_hint and tool.description
        assert "blind_spots" in tool.output_schema["required"]


@pytest.mark.parametrize(
    "tool, expected",
    [
        ("impact", '"name":"reader_00","type":"model","verdict":"breaks"'),
        ("diff", '"name":"stg.amount","change":"drop"'),
        ("search", '"name":"raw.orders.amount"'),
        ("show", '"file":"models/stg.sql"'),
        ("explain", "amount * 2"),
        ("changes", '"name":"since_day_'),
        ("tags", '"name":"board_0"'),
        ("unused", '"name":"reader_'),
    ],
)
def test_each_answer_is_small_and_has_blind_spots(agent, tool, expected):
    result = agent.call(tool, **QUESTIONS[tool])
    text = result.content[0].text
    assert not result.is_error and expected in text
    assert len(text.encode()) <= 2000 and result.structured_content["blind_spots"]


def test_a_candidate_names_the_tests_that_must_go_with_it(agent):
    (candidate,) = agent.call("unused", select="raw.spare").structured_content["candidates"]
    assert candidate["tests"] == ["tests/idle.sql"]


def test_pages_hold_the_whole_report_in_order_and_each_has_its_totals_and_blind_spots(agent, warehouse):
    report, pages = warehouse.impact("stg.amount"), agent.pages("impact", select="stg.amount")
    listed = [(each["name"], each["verdict"]) for page in pages for each in page.get("impacts", ())]
    assert len(pages) > 2 and listed == [(each["name"], each["verdict"]) for each in report["impacts"]]
    assert pages[0]["more"]["impacts"] == len(listed) - len(pages[0]["impacts"])
    for page in pages:
        assert page["totals"] == Counter(breaks=41, may_break=12, blocked=1)
        assert any("(and 11 more of this kind)" in spot for spot in page["blind_spots"])
    spots = " ".join(spot for page in pages for spot in [*page["blind_spots"], *page.get("other_blind_spots", ())])
    assert all(f"board_{number}:" in spots for number in range(12))
    assert len(agent.pages("impact", select="stg.amount", max_bytes=50000)) == 1


def test_diff_finds_what_the_command_does_and_passes_once_the_branch_is_repaired(agent, warehouse):
    printed = json.loads(warehouse.run("diff", warehouse.folder / "branch", "--format", "json").out)
    broken = agent.ask("diff", folder="branch", fail_on="breaks")
    assert broken["totals"] == Counter(each["verdict"] for each in printed["impacts"])
    assert (broken["totals"]["breaks"], broken["gate"]["status"]) == (41, "failed")
    repaired = agent.ask("diff", folder="day2", base="day2")
    assert (repaired["totals"], repaired["changes"], repaired["impacts"]) == ({}, [], [])


def test_diff_says_where_a_branch_takes_a_tag(agent, warehouse):
    branch = shop(2)
    branch.select("leak", "select lower(email) as address from {stg}")
    found = agent.ask("diff", folder=str(branch.saved(warehouse.folder / "leaky", catalog=False)), fail_on="tag:pii")
    assert [(each["name"], each["tag"], each["columns"]) for each in found["new_tags"]] == [
        ("leak", "pii", ["address"])
    ]
    assert found["gate"]["status"] == "failed"


def test_diff_refuses_a_manifest_that_is_older_than_the_files(agent, warehouse):
    project, sketch = warehouse.folder / "checkout", Sketch()
    sketch.select("stg", "select 1 as id")
    (project / "models").mkdir(parents=True)
    (project / "dbt_project.yml").write_text("name: shop\nprofile: retail\n")
    sketch.saved(project / "target")
    (project / "models/stg.sql").write_text("select 2 as id")
    later = (project / "target/manifest.json").stat().st_mtime + 60
    os.utime(project / "models/stg.sql", (later, later))
    assert "has changed since the manifest in checkout/target" in agent.refusal("diff", folder="checkout/target")


def test_mistakes_are_tool_errors_that_help(agent):
    assert "Nearest: reader_00" in agent.refusal("impact", select="reder_00")
    assert agent.refusal("changes", since="lately").startswith("since must be")
    assert "rename" in agent.refusal("impact", select="stg", change="paint")
    assert "cursor must be" in agent.refusal("search", text="stg", cursor="2")
    cursor = agent.ask("impact", select="stg.amount")["next_cursor"]
    assert "another answer" in agent.refusal("impact", select="stg.email", cursor=cursor)
    assert "nowhere" in agent.refusal("diff", folder="nowhere")


def test_a_refresh_gets_through_a_stream_of_calls_and_is_seen_without_a_restart(agent, warehouse):
    assert agent.call("show", name="since_day_3").is_error
    done = threading.Event()

    def keep_asking():
        errors = set()
        while not done.is_set():
            result = agent.call("impact", select="stg.amount")
            errors |= {result.content[0].text} if result.is_error else set()
        return errors

    with ThreadPoolExecutor() as pool:
        askers = [pool.submit(keep_asking) for _ in range(2)]
        try:
            warehouse.run("refresh", shop(3).saved(warehouse.folder / "day3"))
        finally:
            done.set()
    assert all("locked by another process" in error for asker in askers for error in asker.result())
    assert agent.ask("show", name="since_day_3")["type"] == "model"
    warehouse.run("refresh", shop(4).saved(warehouse.folder / "day4"))
    assert agent.ask("search", text="since_day_4")["hits"][0]["name"] == "since_day_4"


@pytest.mark.engines("duckdb")
def test_a_write_outwaits_a_long_read_in_another_process(agent, warehouse):
    hold = "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input()"
    command = [sys.executable, "-c", hold, str(next(warehouse.folder.glob("*.duckdb")))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        with patch("lineage_graph.store.connection.say", lambda _: reader.communicate(b"\n")):
            warehouse.run("refresh")
        assert reader.returncode == 0


def test_without_the_extra_it_says_so_in_one_line():
    with patch.dict(sys.modules, {"mcp.server": None}):
        outcome = lineage("mcp", "--duckdb", "graph.duckdb")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "`mcp` extra" in outcome.err
