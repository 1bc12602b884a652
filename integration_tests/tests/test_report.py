"""What a reviewer reads. Most reports here are written by hand, and laid out with no warehouse."""

import copy
import json
import re
import shlex

import jsonschema
import pytest
from markdown_it import MarkdownIt

from harness.warehouse import REPORT_SCHEMA
from lineage_graph.diff.proposal import Asset, Change, Dependency, Finding, Proposal
from lineage_graph.store.macros import Macros, package_macros
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb")
both_formats = pytest.mark.parametrize("form", ["text", "markdown"])
HOSTILE = "`a` ``b`` </details> <img src=x> [c](http://d) **e** | @f #1\n# g \x1b[0m"


def change(name="orders", kind="rows", node_type="model", **rest):
    return {
        "node_id": f"db.s.{name}", "unique_id": None, "name": name, "node_type": node_type, "change": kind,
        "detail": None, "old_value": None, "new_value": None, "delay_minutes": None, "file_path": "models/orders.sql",
    } | rest  # fmt: skip


def impact(name, verdict, node_type="model", below=None, **rest):
    node_id = f"db.s.{name}" if node_type == "model" else f"{node_type}.shop.{name}"
    route, names = (below["route"], below["route_names"]) if below else (["db.s.orders"], ["orders"])
    return {
        "node_id": node_id, "unique_id": None, "name": name, "node_type": node_type, "verdict": verdict,
        "reason": "so it is", "is_blocked": verdict == "blocked", "hops": len(route), "criticality": "low",
        "owner": None, "evidence": "parsed", "file_path": "models/some.sql", "findings": [],
        "route": [*route, node_id], "route_names": [*names, name],
    } | rest  # fmt: skip


def feed(project, age_minutes, is_stale=False):
    return {
        "project": project, "feed": "dbt", "last_loaded_at": "2026-01-01T00:00:00Z", "lag_minutes": 0,
        "data_through": "2026-01-01T00:00:00Z", "max_age_hours": 48, "age_minutes": age_minutes, "is_stale": is_stale,
    }  # fmt: skip


def gate(status="passed", **rest):
    return {"fail_on": "breaks", "status": status, "reason": None, "hits": [], "accepted": [], "may_break": []} | rest


def laid_out(form, **parts):
    report = dict.fromkeys(REPORT_SCHEMA["required"], []) | {  # noqa: RUF024
        "changes": [change()], "direction": "downstream", "depth": None, "as_of": None, "is_proposal": True,
        "risk": "high", "beyond_depth": 0, "gate": None,
    } | parts  # fmt: skip
    before = copy.deepcopy(report)
    text = package_macros().formatted(report, form)
    assert report == before
    return text


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)


def line_with(text, part):
    (line,) = (line for line in text.splitlines() if part in line)
    return line


@both_formats
def test_it_leads_with_the_gate_then_failures_doubts_and_silent_changes(form):
    text = laid_out(
        form,
        gate=gate("failed", reason="it hits"),
        full_refresh=[{"project": "shop", "select": ["big"], "command": "dbt build --full-refresh --select big"}],
        impacts=[
            *(impact(f"broken{number}", "breaks") for number in range(100)),
            impact("doubted", "may_break"),
            impact("stopped", "blocked"),
            impact("quiet", "values_change"),
        ],
        blind_spots=[{"gap": "unanalysed", "node_id": "db.s.odd", "name": "odd", "reason": "it is Python"}],
    )
    top, rest = text.split("models/orders.sql")
    assert in_order(top, "Gate failed", "Risk: high", "--full-refresh", "broken0", "doubted", "quiet", "odd: it is")
    assert len(top.splitlines()) < 50 and "<details>" not in top
    assert in_order(rest, "Fails, continued", "broken59", "and 40 more", "stopped")


@both_formats
def test_an_edit_that_nothing_reads_still_changes_in_silence(form):
    assert in_order(laid_out(form, changes=[change("orders.tax", "logic", "column")]), "in silence", "orders ")
    assert "in silence" not in laid_out(form, changes=[change("orders.tax", "add")])


def test_what_is_blocked_does_not_change_in_silence():
    text = laid_out("text", changes=[change(kind="drop")], impacts=[impact("both", "loses_column", is_blocked=True)])
    assert "in silence" not in text and in_order(text, "Stops being refreshed", "both  [loses_column, blocked]")


@both_formats
def test_an_asset_has_one_row_with_all_that_is_known_of_it(form):
    middle = impact("middle", "loses_column")
    end = impact("far", "breaks", below=middle, owner="Ann", criticality="critical", file_path="models/x.sql")
    text = laid_out(form, impacts=[end, middle, end | {"verdict": "rows_change"}]).split("```mermaid")[0]
    assert len(re.findall(r"\bfar\b", text)) == text.count("models/x.sql") == 1
    row = " ".join(text.split(" far ")[1].splitlines()[: 2 if form == "text" else 1]).replace("\\", "")
    assert all(each in row for each in ["so it is", "critical", "Ann", "parsed", "models/x.sql", "orders > middle"])


@both_formats
def test_metrics_and_tests_are_folded_under_their_model(form):
    model = impact("sales", "rows_change")
    semantic = impact("sales", "rows_change", "semantic_model", model)
    metrics = [impact(name, "rows_change", "metric", semantic) for name in ("sales", "margin")]
    tests = [impact(f"check{number}", "rows_change", "test", model) for number in range(3)]
    text = laid_out(form, impacts=[model, semantic, *metrics, *tests])
    assert "semantic model sales; metrics sales, margin; 3 tests" in line_with(text, "margin")
    assert "check0" not in text


@pytest.mark.parametrize("verdict", ["breaks", "may_break"])
def test_a_test_that_fails_alone_is_named_with_its_model_and_file(verdict):
    text = laid_out("text", impacts=[impact("check", verdict, "test", file_path="models/_orders.yml")])
    assert in_order(text, f"check  [{verdict}]", "test of orders", "models/_orders.yml")


@both_formats
def test_changes_are_old_and_new_under_the_edited_file(form):
    grants = {"detail": "config.grants", "old_value": "ann", "file_path": "project.yml"}
    changes = [
        change(detail="its join", old_value="left join", new_value="inner join"),
        *(change(f"m{number}", "edit", **grants) for number in range(30)),
        change("orders.tax", "logic", "column", old_value="a + " * 90 + "first", new_value="a + " * 90 + "second"),
        change("vat", "edit", "macro", new_value="", file_path="macros/vat.sql"),
    ]
    text = laid_out(form, changes=changes).replace("`", "").replace(" &rarr; ", "  ->  ")
    assert text.count("models/orders.sql") == 1
    assert in_order(
        text,
        *["models/orders.sql", "rows orders: its join: left join  ->  inner join", "first  ->  ", "second"],
        *["project.yml", "edit m0, m1, m2, m3, m4 and 25 more: config.grants: was ann"],
        *["macros/vat.sql", "edit vat (macro): now ''"],
    )


@both_formats
def test_fresh_feeds_share_a_line_and_stale_ones_do_not(form):
    text = laid_out(form, feeds=[feed("p", 5), feed("q", 180), feed("r", 9000, True), feed("s", 9000, True)])
    assert line_with(text, "fresh").endswith("2 fresh, at most 3 hours old: p, q")
    assert sum("6 days old, STALE" in line for line in text.splitlines()) == 2


def test_users_text_stays_text_in_every_part():
    family = impact(HOSTILE, "may_break", reason=HOSTILE, owner=HOSTILE, file_path=HOSTILE)
    parts = {
        "changes": [change(HOSTILE + "x", detail=HOSTILE, old_value=HOSTILE, new_value="`", file_path=HOSTILE)],
        "impacts": [family, impact(HOSTILE, "may_break", "metric", family), impact("t", "blocked", below=family)],
        "gate": gate("failed", reason=HOSTILE, may_break=[HOSTILE]),
        "full_refresh": [{"project": "shop", "select": [HOSTILE], "command": HOSTILE}],
    }
    assert "\x1b" not in laid_out("text", **parts)
    blocks = MarkdownIt("commonmark").enable("table").parse(laid_out("markdown", **parts))
    inlines = [each for block in blocks if block.type == "inline" for each in block.children]
    assert {each.type for each in inlines} <= {"text", "strong_open", "strong_close", "code_inline"}
    assert {"`", package_macros().plain(HOSTILE.replace("\n", " "))} <= {each.content for each in inlines}
    for html in (block.content for block in blocks if block.type == "html_block"):
        assert re.fullmatch(r"<details><summary>[\w ,:]+</summary>\s*|</details>\s*", html)


def test_each_mark_has_its_own_code_in_a_diagram():
    marks = "".join(chr(code) for code in range(33, 127) if not chr(code).isalnum())
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), package_macros().mermaid_text(marks)) == marks


def test_markdown_fits_a_comment_whatever_its_letters():
    wide = "\U0001f4a5" * 400
    impacts = [impact(f"{wide}{number}", "breaks", reason=wide, owner=wide) for number in range(200)]
    text = laid_out("markdown", impacts=impacts)
    assert len(text.encode()) <= 65536 and text.endswith("</details>")


@pytest.mark.parametrize(
    ("verdict", "criticality", "of_a_branch", "of_a_what_if"),
    [
        ("breaks", "critical", "critical", "critical"),
        ("blocked", "critical", "critical", "critical"),
        ("misses_sla", "critical", "critical", "critical"),
        ("breaks", "low", "high", "high"),
        ("blocked", "low", "high", "high"),
        ("may_break", "critical", "high", "critical"),
        ("values_change", "critical", "high", "critical"),
        ("may_break", "low", "medium", "medium"),
        ("rows_change", "high", "medium", "high"),
        ("rows_change", "low", "medium", "medium"),
        ("gains_column", "critical", "low", "low"),
    ],
)
def test_risk(verdict, criticality, of_a_branch, of_a_what_if):
    rows, risk_of = [impact("a", verdict, criticality=criticality)], package_macros().risk_of
    assert (risk_of([], rows, {"project": "shop"}), risk_of([], rows, None)) == (of_a_branch, of_a_what_if)


@pytest.mark.parametrize(
    ("changes", "proposal", "risk"),
    [
        ([], {"unanalysed": ["a"]}, "medium"),
        ([], {"full_refresh": ["a"]}, "medium"),
        ([change(kind="edit", is_unsure=True)], {}, "medium"),
        ([change(kind="logic")], {}, "medium"),
        ([change(kind="new"), change(kind="drop")], {}, "low"),
    ],
)
def test_the_risk_of_a_branch_that_affects_nothing_else(changes, proposal, risk):
    assert package_macros().risk_of(changes, [], {"project": "shop"} | proposal) == risk


@pytest.fixture(scope="module")
def shop(new_warehouse, tmp_path_factory):
    """A model, its semantic model and its metric are all `orders`. Bob owns only a test."""
    sketch, warehouse = Sketch(), new_warehouse()
    sketch.table("src", "id")
    sketch.select("stg", "select id from {src}", meta={"owner": "cat@example.com"})
    sketch.select("orders", "select id from {stg}", meta={"owner": "ann@example.com"})
    sketch.resource("nodes", "test", "check", ["orders"], config={"meta": {"owner": "bob@example.com"}})
    for kind in ("semantic_model", "metric"):
        sketch.resource(f"{kind}s", kind, "orders", [], depends_on={"nodes": [sketch.ids["orders"]]})
    warehouse.run("refresh", sketch.saved(tmp_path_factory.mktemp("shop")), "--jobs", 1)
    return warehouse


def test_a_dot_in_a_columns_name_does_not_split_its_tables():
    edit = change('orders."a.b"', "logic", "column")
    assert "  orders  [values_change]" in laid_out("text", changes=[edit])
    gap = {"gap": "unmatched_table", "node_id": "lake.orders", "name": "gold.orders", "reason": "it matches nothing"}
    assert [each["name"] for each in package_macros().unmatched_blind_spots([gap], [edit])] == ["gold.orders"]


def report_on(warehouse, proposal):
    with warehouse.connect() as engine:
        printed = []
        Macros(engine, say=printed.append).impact(proposal=proposal, format="json")
    jsonschema.validate(report := json.loads(printed[0]), REPORT_SCHEMA)
    return report


def test_a_repeated_name_has_its_type_in_the_gate_line_and_in_messages(shop):
    text = shop.lineage("impact", "stg", "--fail-on", "breaks").out
    assert all(f"orders ({kind})" in text.splitlines()[0] for kind in ("model", "semantic model", "metric"))
    assert "Your orders (model) would fail" in text
    accepted = shop.lineage("impact", "stg", "--fail-on", "breaks", "--accept", "orders").out.splitlines()[0]
    assert in_order(accepted, "Accepted: orders (model)", "orders (metric)")


def test_no_message_goes_to_someone_whose_assets_are_unaffected(shop):
    rows = Change(node_id="db.s.stg", name="stg", change="rows", effect="rows", detail=None)
    proposal = Proposal("shop", changes=[rows], new_dependencies=[Dependency("fresh", "db.s.stg")])
    report = report_on(shop, proposal.to_dict())
    assert {each["email"][:3]: bool(each["message"]) for each in report["notify"]} == {
        "ann": True, "bob": False, "cat": False,
    }  # fmt: skip
    text = laid_out("text", **report)
    assert "bob@" not in text and "fresh will now rely on their stg" in line_with(text, "cat@")


def test_a_proposal_brings_its_values_its_file_and_its_full_refresh(shop):
    new = {"node_id": "test.shop.new", "unique_id": "test.shop.new", "node_type": "test", "file_path": None}
    edit = Change(
        node_id="db.s.orders", name="orders", change="edit", effect=None, detail="config.unique_key",
        old_value="id", new_value="key", edited_file="dbt_project.yml",
    )  # fmt: skip
    proposal = Proposal(
        "shop",
        changes=[edit],
        found=[Finding(**new, name="new", verdict="breaks", reason="it names no column")],
        full_refresh=[Asset(**new, name=name) for name in ("orders", "it's $(odd)", "orders")],
    )
    report = report_on(shop, proposal.to_dict())
    (listed,), (refresh,) = report["changes"], report["full_refresh"]
    assert (listed["old_value"], listed["new_value"], listed["file_path"]) == ("id", "key", "dbt_project.yml")
    assert shlex.split(refresh["command"]) == ["dbt", "build", "--full-refresh", "--select", "orders", "it's $(odd)"]
    assert report["risk"] == "high"
    assert shop.impact("stg")["full_refresh"] == []


def test_a_change_need_not_have_a_node(shop):
    changes = [
        {"node_id": f"{kind}.shop.{name}", "name": name, "node_type": kind, "change": how, "effect": None}
        for kind, name, how in [("macro", "vat", "edit"), ("test", "gone", "drop"), ("unit_test", "sums", "new")]
    ]
    report = report_on(shop, Proposal("shop").to_dict() | {"changes": changes})
    assert in_order(laid_out("text", **report), "edit vat (macro)", "drop gone (test)", "new sums (unit test)")
    assert report["retest"][0]["select"] == ["sums"]
