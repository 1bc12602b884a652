"""Which exposure or seeded asset a BI tool's dashboard is, and which reader."""

import pytest

from lineage_graph.feeds.bi.content import Dashboard
from lineage_graph.loading.dashboard_links import reader_of
from lineage_graph.loading.declared_dashboards import Declared
from lineage_graph.loading.same_dashboards import matched

LUID = "1f951daf-4061-451a-9df1-69a8062664f2"


def board(name="Weekly Sales", **more):
    return Dashboard(key=name, name=name, **more)


def exposure(name="weekly_sales", kind="dashboard", **more):
    return Declared(f"exposure.{name}", kind, name, **more)


@pytest.mark.parametrize(
    ("tool", "own", "copied", "is_same"),
    [
        ("metabase", "https://bi.test/dashboard/7", "HTTP://BI.test:443/dashboard/7-weekly-sales/?tab=2#x", True),
        ("metabase", "https://bi.test/dashboard/7", "bi.test/dashboard/7", True),
        ("metabase", "https://bi.test/dashboard/7", "https://bi.test/dashboard/70", False),
        ("metabase", "https://bi.test/dashboard/7", "https://staging.test/dashboard/7", False),
        ("metabase", "https://bi.test/dashboard/7", "https://bi.test:3000/dashboard/7", False),
        ("superset", "https://bi.test/superset/dashboard/7/", "https://bi.test/dashboard/7?standalone=1", True),
        ("superset", "https://bi.test/superset/dashboard/7/", "https://bi.test/superset/dashboard/7-up/", False),
        ("superset", "/superset/dashboard/sales/", "https://bi.test/superset/dashboard/sales", True),
        ("looker", "/dashboards/shop::sales", "https://l.test/embed/dashboards-next/shop%3A%3Asales?a=1", True),
        ("tableau", "https://t.test/t/eu/views/Book/Sales", "https://t.test/#/site/eu/views/Book/Sales?:iid=1", True),
        ("tableau", "https://t.test/#/views/Book/Sales", "https://t.test/#/views/Book/Costs", False),
        ("tableau", "https://t.test/#/workbooks/5", "https://t.test/#/workbooks/5/views", True),
        ("tableau", "https://t.test/", "https://t.test/", False),
        ("metabase", "https://bi.test/dashboard/7", "http://[", False),
    ],
)
def test_an_address_decides_whatever_the_name(tool, own, copied, is_same):
    name = "Weekly Sales" if "//" in own else "Another"
    for dashboard in board(name, url=own), board(name, other_urls=[own]):
        assert bool(matched(tool, {"d": dashboard}, [exposure(url=copied)])) == is_same


@pytest.mark.parametrize(
    ("dashboards", "declared", "expected"),
    [
        ([board()], [exposure()], {0: "weekly_sales"}),
        ([board()], [exposure("kpis", label="weekly sales")], {0: "kpis"}),
        ([board(state="archived"), board()], [exposure()], {1: "weekly_sales"}),
        ([board(url="//h/d/1")], [exposure(), exposure("linked", url="//h/d/1")], {0: "linked"}),
        ([board()], [exposure(url="https://h/superset/dashboard/4/")], {0: "weekly_sales"}),
        ([board()], [exposure(url="https://other-tool/dashboard/4")], {}),
        ([board(), board()], [exposure()], {}),
        ([board()], [exposure(), exposure("kpis", label="Weekly Sales")], {}),
        ([board(), board("Costs")], [exposure(label="Costs")], {}),
        ([board()], [exposure(kind="ml")], {}),
        ([board()], [exposure(is_taken=True)], {}),
        ([board(url="/d/1")], [exposure(url="https://h/d/1", is_taken=True)], {}),
    ],
)
def test_a_name_counts_only_where_it_means_one_thing(dashboards, declared, expected):
    found = matched("superset", dict(enumerate(dashboards)), declared)
    assert found == {place: f"exposure.{name}" for place, name in expected.items()}


@pytest.mark.parametrize(
    ("tool", "url", "reader"),
    [
        ("metabase", "https://h/bi/dashboard/7", "reader.metabase.7"),
        ("metabase", "https://h/question/12-revenue", "reader.metabase.card_12"),
        ("tableau", f"https://h/api/3.19/sites/s/views/{LUID}", f"reader.tableau.{LUID}"),
        ("tableau", "https://h/views/Book/Sales", None),
        ("superset", "https://h/superset/dashboard/7/", None),
    ],
)
def test_the_reader_of_an_address(tool, url, reader):
    assert reader_of(url, tool) == reader
