"""The page says what `lineage impact` says."""

import json
import random
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import duckdb
import pytest
from explorer_page import view_of

from harness.bi_estate import chart, load, project, table
from harness.warehouse import lineage
from lineage_graph import Graph
from lineage_graph.feeds.bi.content import Connection, Person
from lineage_graph.store.destination import Destination
from support.artifacts import Artifacts

NET_REVENUE = "retail.main_marts.fct_orders.net_revenue"


def in_words(impact):
    also = ", blocked" if impact["is_blocked"] and impact["verdict"] not in ("breaks", "blocked") else ""
    return impact["verdict"].replace("_", " ").capitalize() + also


def columns_of(site):
    with duckdb.connect(site.file, read_only=True) as connection:
        query = "select node_id from main_lineage.lineage_nodes where node_type = 'column' order by 1"
        return [node_id for (node_id,) in connection.execute(query).fetchall()]


def assert_agrees(explorer, report):
    explorer.show_all()
    assert explorer.verdicts() == {each["node_id"]: in_words(each) for each in report["impacts"]}
    people, to_tell = explorer.people(), [each for each in report["notify"] if each["message"]]
    assert set(people) == {each["person"] for each in to_tell}
    for each in to_tell:
        notice = each["notice_days"] and f"{each['notice_days']} day"
        assert [
            fact for fact in (each["email"], each["contact"], notice) if fact and fact not in people[each["person"]]
        ] == []
    spots = explorer.text("Blind spots").lower()
    for spot in report["blind_spots"]:  # the report lists an unmapped system's tables together
        assert (spot["name"] or "").lower() in spots
        assert spot["reason"].partition("may read")[0].lower() in spots


def ask(explorer, site, column, change):
    report = site.graph.impact(column, change=change)
    assert_agrees(explorer.go(view_of(column, change=change)), report.to_dict())
    assert explorer.page.title() == report.to_text().partition(" Risk:")[0]
    return report


@pytest.mark.parametrize("change", ["drop", "logic"])
def test_the_demos_columns(visit, demo, change):
    explorer, seen = visit(demo.address), set()
    for column in columns_of(demo)[change == "logic" :: 2]:
        report = ask(explorer, demo, column, change)
        seen |= {each.verdict for each in report.impacts} | {each.gap for each in report.blind_spots}
        cards = explorer.cards()
        drawn = {each["node_id"]: in_words(each) for each in report.to_dict()["impacts"] if each["node_type"] != "test"}
        assert {node_id: cards.get(node_id) for node_id in drawn} == drawn or any(
            key.startswith("fold:") for key in cards
        )
    usual = {"breaks", "may_break", "loses_column", "blocked"} if change == "drop" else {"rows_change", "may_change"}
    assert seen >= usual | {"unmapped_system", "unknown_columns"}


def test_a_large_answer_loses_no_asset_in_its_folds(visit, estate):
    explorer = visit(estate.address)
    for column in ["wh.marts.hub0.id", *random.Random(1).sample(columns_of(estate), 6)]:
        for change in ("drop", "logic"):
            ask(explorer, estate, column, change)
    report = ask(explorer, estate, "wh.marts.hub0.id", "drop")
    folds = explorer.page.locator(".fold .name").all_text_contents()
    assert folds
    folded = sum(int(each.split()[0]) for each in folds)
    assert len(explorer.cards()) - len(folds) + folded == len(
        {each.node_id for each in report.impacts} | {"wh.marts.hub0"}
    )

    last = report.impacts[-1]
    explorer.follow(last.name, ".panel")
    assert explorer.cards()[last.node_id] == "Blocked"
    assert explorer.box(".picked")["right"] < explorer.box(".canvas")["right"]


def test_an_empty_answer_names_what_is_unseen(visit, demo):
    explorer = visit(demo.address)
    explorer.search("rpt_payment_methods.collected")
    explorer.page.keyboard.press("Enter")
    explorer.settle().follow("Drop it")
    assert "affects nothing that the graph can see. That does not prove it safe" in explorer.text()
    assert "Finance planning tool: it is not mapped, and may read rpt_payment_methods." in explorer.text("Blind spots")
    assert explorer.wires(".guess") == {("retail.main_reports.rpt_payment_methods", "unseen:Finance planning tool")}


def test_a_site_that_has_grown_old_says_so(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE, change="drop"))
    assert "stale" not in explorer.text("Blind spots")
    explorer.page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=3))
    assert "retail: this page has nothing newer than" in explorer.follow("Change its logic").text("Blind spots")


def test_missing_data_is_no_empty_answer(visit, demo, tmp_path):
    site = shutil.copytree(demo.folder / "site", tmp_path / "site")
    for part in site.glob("lineage-data/*/[0-9]*.js"):
        part.unlink()
    explorer = visit((site / "index.html").as_uri(), view_of(NET_REVENUE, change="drop"))
    assert "could not be read" in explorer.text()
    assert "affects" not in explorer.text()
    assert all("ERR_FILE_NOT_FOUND" in each for each in explorer.faults)
    explorer.faults.clear()


def test_unread_code_and_guessed_uses_are_blind_spots(visit, explore):
    shop = Artifacts("shop", "duckdb")
    known = shop.source("raw", ("db", "raw", "orders"), {"id": "int", "total": "int"})
    unknown = [shop.source("raw", ("db", "raw", name), None) for name in ("left_side", "right_side")]
    shop.model(("db", "s", "garbled"), "selec total frm db.raw.orders ((", [known])
    shop.model(("db", "s", "unsure"), "select x from db.raw.left_side, db.raw.right_side", unknown)
    site = explore(shop)
    explorer = visit(site.address)
    gaps = {spot.gap for column in columns_of(site) for spot in ask(explorer, site, column, "drop").blind_spots}
    assert gaps >= {"failed", "guessed_use", "unread_code"}
    assert "None is known" in explorer.go(view_of("db.s.garbled")).text("Columns")


def test_archived_charts_and_unmatched_tables(visit, tmp_path):
    file = tmp_path / "graph.duckdb"
    assert lineage("load", project().saved(tmp_path / "target"), "--duckdb", file).code == 0
    load(
        SimpleNamespace(destination=Destination.find(duckdb=file)),
        "metabase",
        table("orders"),
        table("targets", Connection("lake", "postgres", "lake", "gold")),
        chart("Revenue", "orders", "total", owners=[Person("Ann", "ann@example.com")]),
        chart("Old", "orders", "legacy", owners=[Person("Bo", "bo@example.com")], state="archived"),
        chart("Astray", "targets", "total"),
    )
    assert lineage("refresh", "--duckdb", file).code == 0
    site = SimpleNamespace(graph=Graph.open(duckdb=file))
    explorer = visit(site.graph.explorer().write(tmp_path / "site").as_uri())
    for column, people in (("orders.total", ["Ann"]), ("orders.legacy", []), ("targets.total", [])):
        ask(explorer, site, f"db.s.{column}", "drop")
        assert list(explorer.people()) == people
    assert "gold.targets" in explorer.text("Blind spots")


def test_a_long_list_of_blind_spots_opens_to_show_every_name(visit, explore):
    shop = Artifacts("shop", "duckdb")
    raw = shop.source("raw", ("db", "raw", "orders"), {"id": "int"})
    for number in range(8):
        shop.exposure(f"board_{number}", "ann", [raw])
    explorer = visit(explore(shop).address, view_of("db.raw.orders.id", change="drop"))
    assert "board_4 and 3 more" in explorer.text("Blind spots")
    explorer.page.locator(".warning summary").click()
    assert "board_5, board_6, board_7" in explorer.text("Blind spots")


def test_a_trace_does_not_look_complete_where_it_is_not(visit, demo):
    explorer = visit(demo.address, view_of("retail.main_staging.stg_payments.amount"))
    assert "may read fct_payments, rpt_payment_methods." in explorer.text("Blind spots")
    assert explorer.cards()["unseen:Finance planning tool"] == "May read it"
    with explorer.page.expect_download() as download:
        explorer.press("Export SVG")
    assert "Blind spot: Finance planning tool" in download.value.path().read_text()
    explorer.go(view_of("retail.main_reports.rpt_payment_methods.collected"))
    assert "Readers outside dbt are seen only" in explorer.text("Blind spots")


def test_an_asset_is_not_said_to_fail_when_no_change_is_asked_about(visit, demo):
    explorer = visit(demo.address, view_of("retail.main_marts.fct_payments"))
    assert "next run fails" not in explorer.text()
    assert "next run fails" in explorer.go(view_of("retail.main_marts.fct_payments.method", change="drop")).text()


def test_a_trace_goes_on_below_code_that_was_not_read(visit, explore):
    """The namesake in `garbled` is only a guess, so `tax` may come from `total` too."""
    shop = Artifacts("shop", "duckdb")
    raw = shop.source("raw", ("db", "raw", "orders"), {"total": "int"})
    garbled = shop.model(("db", "s", "garbled"), "selec total ((", [raw], {"total": "int", "tax": "int"})
    shop.model(("db", "s", "taxes"), "select tax from db.s.garbled", [garbled])
    explorer = visit(explore(shop).address, view_of("db.raw.orders.total"))
    assert "db.s.taxes" in explorer.cards()
    assert "garbled: its SQL does not parse" in explorer.text("Blind spots")


def report_page(visit, tmp_path, *command, code=0):
    as_html, as_json = (lineage(*command, "--format", form) for form in ("html", "json"))
    assert (as_html.code, as_json.code) == (code, code), as_html.err
    (tmp_path / "report.html").write_text(as_html.out, encoding="ascii")
    explorer = visit((tmp_path / "report.html").as_uri())
    return explorer, json.loads(as_json.out)


@pytest.mark.parametrize(
    "question",
    [
        ["fct_orders.net_revenue"],
        ["shop.public.orders.status", "--change", "logic"],
        ["stg_orders", "dim_customers.email"],
        ["rpt_payment_methods.collected"],
    ],
    ids=" ".join,
)
def test_a_report_is_one_file_with_the_same_picture(visit, demo, tmp_path, question):
    explorer, report = report_page(visit, tmp_path, "impact", *question, "--duckdb", demo.file)
    assert_agrees(explorer, report)
    drawn = {each["node_id"]: in_words(each) for each in report["impacts"] if each["node_type"] != "test"}
    assert {node_id: explorer.cards()[node_id] for node_id in drawn} == drawn
    assert f"Risk: {report['risk']}." in explorer.text()
    explorer.assert_is_clear()


def test_an_upstream_report_flows_from_left_to_right_too(visit, demo, tmp_path):
    question = ["fct_orders.net_revenue", "--direction", "upstream", "--duckdb", demo.file]
    explorer, _ = report_page(visit, tmp_path, "impact", *question)
    assert ("retail.main_staging.stg_orders.discount", NET_REVENUE) in explorer.wires()
    question[0] = "revenue_dashboard"
    assert (
        report_page(visit, tmp_path, "impact", *question)[0].cards()["retail.main_marts.fct_orders"] == "Feeds, changed"
    )
    explorer.assert_is_clear()


def test_a_failed_gate_still_gives_its_page(visit, tmp_path):
    for folder, columns in (("base", "id, total"), ("branch", "id"), ("same", "id, total")):
        shop = Artifacts("shop", "duckdb")
        raw = shop.source("raw", ("db", "raw", "orders"), {"id": "int", "total": "int"})
        orders = shop.model(("db", "s", "orders"), f"select {columns} from db.raw.orders", [raw])
        shop.exposure("board", "ann", [shop.model(("db", "s", "sales"), "select total from db.s.orders", [orders])])
        shop.write(tmp_path / folder)
    against = ["--base", tmp_path / "base", "--no-graph", "--fail-on", "breaks"]
    explorer, report = report_page(visit, tmp_path, "diff", tmp_path / "branch", *against, code=1)
    assert_agrees(explorer, report)
    assert explorer.cards() == {"db.s.orders": "Edited", "db.s.sales": "Breaks", "exposure.shop.board": "Blocked"}
    assert explorer.text().startswith("Gate failed")
    assert "drop orders.total" in explorer.text("Changes")

    explorer, _ = report_page(visit, tmp_path, "diff", tmp_path / "same", *against)
    assert "No change was found" in explorer.text()


def test_a_branchs_page_says_what_happens_to_each_edited_asset(visit, tmp_path):
    for folder, is_branch in (("base", False), ("branch", True)):
        shop = Artifacts("shop", "duckdb")
        raw, rates = (shop.source("raw", ("db", "raw", name), {"id": "int"}) for name in ("orders", "rates"))
        shop.manifest["sources"][rates]["meta"] = {"owner": "rita@example.com"}
        shop.model(("db", "s", "wider"), f"select id{', 1 as extra' * is_branch} from db.raw.orders", [raw])
        shop.model(("db", "s", "filtered"), f"select id from db.raw.orders where id > {int(is_branch)}", [raw])
        if is_branch:
            shop.model(("db", "s", "fresh"), "select id from db.raw.rates", [rates])
        else:
            shop.model(("db", "s", "gone"), "select id + 1 as next from db.raw.orders", [raw])
        shop.write(tmp_path / folder)
    explorer, _ = report_page(visit, tmp_path, "diff", tmp_path / "branch", "--base", tmp_path / "base", "--no-graph")
    assert explorer.cards() == {
        "db.s.wider": "Edited",
        "db.s.filtered": "Edited: rows change",
        "db.s.fresh": "New",
        "db.s.gone": "Removed",
    }
    assert explorer.page.locator('[data-card="db.s.wider"] .row').all_text_contents() == ["extra"]
    assert "fresh will now rely on raw.rates." in explorer.text("Tell")


def test_a_picture_that_depth_cuts_short_says_so(visit, demo, tmp_path):
    explorer, report = report_page(visit, tmp_path, "impact", "stg_orders.status", "--depth", 1, "--duckdb", demo.file)
    assert f"Not drawn: {report['beyond_depth']} more" in explorer.page.locator(".picture").inner_text()
