"""What people do with the demo's explorer. Expected values are from reading the demo's SQL and seeds."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from explorer_page import PHONE, view_of

ORDERS = "retail.main_marts.fct_orders"
NET_REVENUE = f"{ORDERS}.net_revenue"


def names(explorer):
    return {node_id.rpartition(".")[2] for node_id in explorer.cards()}


def test_the_first_screen_offers_hubs_changes_and_gaps(visit, demo):
    explorer = visit(demo.address)
    explorer.show_all()
    assert "fct_orders Column net_revenue redefined" in explorer.text("Recent changes")
    assert "Finance planning tool What it reads is not in the graph" in explorer.text("Gaps")
    assert "fct_orders 5 direct readers" in explorer.text("Hubs")
    assert ORDERS in explorer.follow("fct_orders").cards()


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("fct_ord", ("fct_orders", "model")),
        ("FCT_ORDERS.net", ("fct_orders.net_revenue", "column")),
        ("MAIN_MARTS.FCT_ORDERS", ("fct_orders", "model")),
        ('"main_marts"."fct_orders".net_revenue', ("fct_orders.net_revenue", "column")),
        ("email customers dim", ("dim_customers.email", "column")),
        ("fct net_revneue", ("fct_orders.net_revenue", "column")),
        ("marketing lead", ("Sample Marketing Lead", "owner")),
        ("finance@example.com", ("Sample Finance Analyst", "owner")),
        ("pii", ("pii", "tag")),
        (NET_REVENUE, ("fct_orders.net_revenue", "column")),
    ],
)
def test_search(visit, demo, text, first):
    assert visit(demo.address).search(text)[0] == first


def test_what_is_not_there_is_said_so(visit, demo):
    explorer = visit(demo.address, view_of("retail.gone"))
    assert 'This graph has no node "retail.gone"' in explorer.text()
    assert explorer.search("zzz(q[") == []
    assert "Nothing in the graph" in explorer.page.locator("#hits").inner_text()
    assert ORDERS in explorer.go(f"node={ORDERS}&up=x&grow=up:gone&more=%&wide=gone&pick=gone&change=drop").cards()


def test_a_view_starts_small_and_grows_and_back_undoes_it(visit, demo):
    explorer = visit(demo.address, view_of(ORDERS))
    first = names(explorer)
    assert first >= {"stg_orders", "int_order_totals", "int_order_refunds", "orders_enriched"}
    assert not first & {"raw_orders", "crm_contacts"}
    assert ("retail.main_staging.stg_orders.order_id", f"{ORDERS}.order_id") in explorer.wires()

    for _ in range(2):  # room for the new card
        explorer.press("Zoom out")
    place = explorer.box('[data-card$=".stg_orders"] .box')
    assert names(explorer.follow("Show 1 asset upstream of stg_orders")) - first == {"raw_orders"}
    assert explorer.box('[data-card$=".stg_orders"] .box') == pytest.approx(place, abs=1)
    second = names(explorer.follow("One step more downstream"))
    assert "crm_contacts" in second
    assert "crm_sync" not in second
    assert "crm_sync" in names(explorer.follow("To the ends downstream"))
    assert visit(explorer.page.url.partition("#")[0], explorer.page.url.partition("#")[2]).cards() == explorer.cards()
    for _ in range(3):
        explorer.page.go_back()
    assert names(explorer.settle()) == first


@pytest.mark.parametrize("control", ["Show 1 asset upstream of stg_orders", "One step more downstream"])
def test_what_is_added_comes_into_view_at_the_same_zoom(visit, demo, control):
    explorer = visit(demo.address, view_of(ORDERS), viewport=PHONE)
    explorer.press("Zoom in")
    before, height = explorer.cards(), explorer.box(".card.focus .box")["height"]
    added = explorer.follow(control, ".canvas" if "stg_orders" in control else "main").cards().keys() - before
    assert any(explorer.shows(node_id) for node_id in added)
    assert explorer.box(".card.focus .box")["height"] == pytest.approx(height, abs=1)


def test_on_a_phone_a_pick_from_the_list_comes_into_view(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE, change="drop"), viewport=PHONE)
    assert explorer.follow("crm_sync", ".panel").shows("exposure.retail.crm_sync")


def test_one_click_traces_a_column_to_its_ends(visit, demo):
    explorer = visit(demo.address, view_of(ORDERS))
    explorer.page.locator(f'[data-key="{NET_REVENUE}"]').click()
    assert names(explorer.settle()) >= {"raw_order_lines", "raw_refunds", "crm_sync", "revenue_dashboard"}
    assert "rpt_payment_methods" not in names(explorer)  # it reads the table, but not this column
    assert "net_revenue = totals.gross_revenue - orders.discount" in explorer.text("How it is computed")
    assert "Gross revenue, less discounts and refunds." in explorer.text()
    assert "Sample Finance Analyst" in explorer.text("Owners")
    assert "Used." in explorer.text("Usage")
    assert "redefined" in explorer.text("History")


def test_a_guess_looks_different_from_a_fact(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE))
    guessed = {target for _, target in explorer.wires(".guess")}
    assert "exposure.retail.churn_model" in guessed  # it lists no columns
    assert "exposure.retail.crm_sync" not in guessed
    dashes = "wire => getComputedStyle(wire).strokeDasharray"
    fact, guess = (explorer.page.locator(f".canvas .wire{each}").first for each in (".value:not(.guess)", ".guess"))
    assert fact.evaluate(dashes) == "none" != guess.evaluate(dashes)


def test_a_tag_is_followed_across_the_graph(visit, demo):
    explorer = visit(demo.address, view_of("retail.main_marts.dim_customers.email")).follow("pii", ".panel")
    marks = {node_id.rpartition(".")[2]: mark for node_id, mark in explorer.cards().items()}
    assert marks["dim_customers"] == marks["crm_sync"] == "Carries pii"
    assert "Tagged pii" in marks.values()
    assert "fct_orders" not in marks


def test_an_owners_assets(visit, demo):
    explorer = visit(demo.address)
    explorer.search("marketing lead")
    explorer.page.get_by_role("option").first.click()
    assert "crm_sync" in explorer.settle().text("Named for")
    assert "30 days of notice" in explorer.text()


def test_the_keyboard_alone_gets_an_answer(visit, demo):
    explorer = visit(demo.address)
    keyboard = explorer.page.keyboard

    def tab_to(selector):
        for _ in range(120):
            keyboard.press("Tab")
            if explorer.page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reached {selector}")

    keyboard.type("/fct_orders net")
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        keyboard.press(key)
    explorer.settle()
    tab_to('[data-key="question Drop it"]')
    keyboard.press("Enter")
    assert explorer.settle().cards()["exposure.retail.crm_sync"] == "Blocked"
    tab_to(".canvas")
    before = explorer.box(".box")
    keyboard.press("ArrowLeft")
    assert explorer.box(".box")["left"] > before["left"]
    keyboard.type("++++")
    assert explorer.box(".box")["width"] > 2 * before["width"]
    tab_to('[data-key="exposure.retail.crm_sync"]')
    assert explorer.box(":focus")["right"] < explorer.box(".canvas")["right"]
    keyboard.press("Enter")
    assert "crm_sync" in explorer.settle().text("Selected")
    assert explorer.page.locator('[data-key="exposure.retail.crm_sync"]:focus').count() == 1


def test_a_drag_pans_and_follows_no_link(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE))
    before, address, mouse = explorer.box(".card.focus .box"), explorer.page.url, explorer.page.mouse
    mouse.move(before["left"] + 30, before["top"] + 15)
    mouse.down()
    mouse.move(before["left"] + 130, before["top"] + 65, steps=4)
    mouse.up()
    assert explorer.box(".card.focus .box")["left"] == pytest.approx(before["left"] + 100, abs=1)
    assert explorer.page.url == address
    explorer.press("Fit")
    whole, frame = explorer.box(".canvas > g"), explorer.box(".canvas")
    assert frame["left"] < whole["left"] < whole["right"] < frame["right"]


def test_the_export_stands_alone_with_its_blind_spots(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE, change="drop"))
    with explorer.page.expect_download() as download:
        explorer.press("Export SVG")
    picture = ElementTree.parse(download.value.path())
    texts = {each.text: each for each in picture.iterfind(".//{*}text")}
    assert {"customer_lifetime_value", "Breaks", "Blocked"} <= texts.keys()
    assert texts["Breaks"].get("fill") != texts["Blocked"].get("fill")
    assert any(text.startswith("Blind spot: Readers outside dbt") for text in texts)


def test_the_theme_follows_the_system_until_it_is_switched(visit, demo):
    explorer = visit(demo.address, color_scheme="dark")
    red = "() => Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    assert explorer.page.evaluate(red) < 60
    explorer.press("Switch to the light theme")
    assert explorer.page.evaluate(red) > 200


def test_on_a_phone_the_answer_and_its_card_are_readable(visit, demo):
    explorer = visit(demo.address, view_of(NET_REVENUE), viewport=PHONE, has_touch=True, is_mobile=True)
    explorer.page.get_by_role("link", name="Drop it").tap()
    assert explorer.settle().box(".headline")["bottom"] < PHONE["height"] / 2
    name = explorer.box(".card.focus .name")
    assert name["height"] >= 12
    assert 0 < name["left"] < name["right"] < PHONE["width"]


def test_one_command_goes_from_artifacts_to_the_picture(visit, demo, tmp_path):
    command = [Path(sys.executable).with_name("lineage"), "explore", demo.folder / "target"]
    settings = {"env": os.environ | {"BROWSER": "echo"}, "cwd": tmp_path, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--node", "fct_orders.net_revenue"], **settings) as server:
        try:
            printed, opened = server.stdout.readline(), server.stdout.readline()
            assert opened == printed
            address, _, view = opened.strip().partition("#")
            explorer = visit(address, view).follow("Drop it")
        finally:
            server.terminate()
    assert explorer.cards()["retail.main_reports.rpt_daily_revenue"] == "Breaks"
    assert "Sample Marketing Lead" in explorer.people()  # the project's seeds came too
    assert "from dbt's artifacts alone" in explorer.text("Blind spots")
    assert list(tmp_path.iterdir()) == []
