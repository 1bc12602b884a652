"""Nothing overlaps, much is folded, and users' text stays text."""

from xml.etree import ElementTree

import pytest
from explorer_page import DESKTOP, PHONE, view_of

from support.artifacts import Artifacts

ORDERS, HUB = "retail.main_marts.fct_orders", "wh.marts.hub0"
HOSTILE = "</script><img src=//x.example onerror=alert(1)> $a &amp; + %41 #\x07 日本語"
both_sizes = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])


@both_sizes
def test_nothing_overlaps_in_the_demo(visit, demo, viewport):
    explorer = visit(demo.address, viewport=viewport)
    for view in (
        view_of(ORDERS),
        view_of(ORDERS, up="all", down="all", wide="retail.main_marts.orders_enriched"),
        view_of(f"{ORDERS}.net_revenue"),
        view_of(f"{ORDERS}.order_id", change="drop"),
        view_of("retail.main_staging.stg_orders.status", change="logic"),
        "tag=pii",
        "owner=analytics@example.com",
    ):
        explorer.go(view).assert_is_clear()


def test_nothing_overlaps_in_a_large_graph(visit, estate):
    explorer = visit(estate.address)
    for more in ({}, {"down": "all"}, {"down": "3", "lines": "all", "more": "down1"}):
        explorer.go(view_of(HUB, **more)).assert_is_clear()
    explorer.go(view_of(f"{HUB}.id", change="drop")).assert_is_clear()


def test_wide_tables_and_large_fans_are_folded_with_a_count(visit, explore):
    shop, columns = Artifacts("shop", "duckdb"), {f"c{number}": "int" for number in range(40)}
    hub = shop.source("raw", ("db", "raw", "hub"), columns)
    for number in range(30):
        shop.model(("db", "s", f"reader_{number}"), "select c0 from db.raw.hub", [hub])
    explorer = visit(explore(shop).address, view_of("db.raw.hub"))
    assert len(explorer.cards()) == 1 + 6 + 1
    assert len(explorer.follow("24 more models, Show more", ".canvas").cards()) == 1 + 18 + 1
    assert len(explorer.follow("12 more models, Show more", ".canvas").cards()) == 1 + 30
    explorer.follow("Show 28 more columns of raw.hub", ".canvas")
    assert explorer.page.locator('[data-card="db.raw.hub"] .row').all_text_contents() == list(columns)
    explorer.assert_is_clear()


def test_a_cycle_is_drawn(visit, explore):
    shop = Artifacts("shop", "duckdb")
    for name, other in ("ab", "bc", "ca"):
        shop.model(("db", "s", name), f"select x from db.s.{other}", [], {"x": "int"})
    explorer = visit(explore(shop).address, view_of("db.s.a.x"))
    assert explorer.wires() == {("db.s.b.x", "db.s.a.x"), ("db.s.c.x", "db.s.b.x"), ("db.s.a.x", "db.s.c.x")}


def test_users_text_stays_text(visit, explore, tmp_path):
    shop, long_name = Artifacts("shop", "duckdb"), "W" * 200
    raw = shop.source("raw", ("db", "raw", "orders"), {HOSTILE: "int"})
    model = shop.model(("db", "s", long_name), f'select "{HOSTILE}" + 1 as "__proto__" from db.raw.orders', [raw])
    shop.manifest["nodes"][model] |= {"description": HOSTILE, "tags": ["__proto__"]}
    for name, url in (("script", "javascript:alert(1)"), ("web", "https://bi.example.com/1")):
        shop.exposure(name, HOSTILE, [model])
        shop.manifest["exposures"][f"exposure.shop.{name}"]["url"] = url
    site = explore(shop)
    (tmp_path / "report.html").write_text(site.graph.impact("raw.orders").to_html())

    explorer = visit(site.address)
    assert explorer.search("onerror orders")[0][1] == "column"
    explorer.page.keyboard.press("Enter")
    assert explorer.settle().page.get_by_role("heading", level=1).inner_text().lower() == HOSTILE.lower()
    assert list(explorer.follow("Drop it").people()) == [HOSTILE]
    explorer.assert_is_clear()
    with explorer.page.expect_download() as download:
        explorer.press("Export SVG")
    assert not ElementTree.parse(download.value.path()).findall(".//{*}img")
    assert HOSTILE in explorer.go(view_of(f"db.s.{long_name.lower()}")).text()
    assert len(explorer.go("tag=__proto__").cards()) == 1

    report = visit((tmp_path / "report.html").as_uri())
    outside = 'a[href]:not([href^="#"]), img'
    assert explorer.go(view_of("exposure.shop.script")).page.locator(outside).count() == 0
    assert "javascript:alert(1)" in explorer.text()
    for each in (explorer.go(view_of("exposure.shop.web")), report):
        assert each.page.locator(outside).evaluate_all("all => all.map(a => a.href)") == ["https://bi.example.com/1"]
