"""What the dashboard shows of the demo. The answers follow from the SQL and seeds in integration_tests/retail."""

import re
from urllib.parse import urljoin

_OUTSIDE = "Readers outside dbt"
_PLANNING = "Finance planning tool"
_CODES = re.compile(
    r"may_break|loses_column|blocked|(rows|values|may)_change|no_owner|unknown_columns|unmapped_system|dbt_sql|parsed"
)


def test_it_opens_on_what_dropping_net_revenue_does(dashboard):
    dashboard.expect_numbers({"Assets affected": 10, "Assets that break": 5, "Critical assets": 7})
    assert dashboard.rows("What happens to each asset", "Name", "If it is dropped") == [
        ("Net revenue by store", "breaks"),
        ("customer_lifetime_value", "breaks"),
        ("Store performance", "breaks"),
        ("rpt_daily_revenue", "breaks"),
        ("rpt_large_orders", "breaks"),
        ("orders_enriched", "loses the column"),
        ("churn_model", "stops being refreshed"),
        ("crm_contacts", "stops being refreshed"),
        ("crm_sync", "stops being refreshed"),
        ("revenue_dashboard", "stops being refreshed"),
    ]
    # Neither exposure lists its columns.
    unseen = dashboard.rows("What the graph cannot see about the column", "Where")
    assert unseen == [("churn_model",), ("revenue_dashboard",), (_OUTSIDE,)]


def test_tests_are_counted_apart_from_assets(dashboard):
    dashboard.expect_numbers({"Assets affected": 10, "Tests affected": 2})
    assert dashboard.rows("What happens to each test", "Name", "If it is dropped") == [
        ("net_revenue_within_gross", "breaks"),
        ("not_null_fct_orders_net_revenue", "breaks"),
    ]
    # No asset here has two owners, so the people's shares add up to the whole.
    people = dashboard.rows("Who to tell about the column", "Person", "Assets", "Tests")
    assert sum(int(assets) for _, assets, _ in people) == 10
    assert ("Sample Finance Analyst", "1", "1") in people


def test_who_to_tell_has_the_channel_and_the_longest_notice_first(dashboard):
    dashboard.expect_numbers({"People to tell": 5})
    assert dashboard.rows("Who to tell about the column", "Person", "Email", "Channel", "Notice") == [
        ("Sample Marketing Lead", "marketing@example.com", "", "30 days"),
        ("Sample Finance Analyst", "finance@example.com", "", "14 days"),
        ("Sample Analytics Engineer", "analytics@example.com", "#analytics", "2 days"),
        ("Sample Data Scientist", "science@example.com", "", "not stated"),
        ("Sample Store Analyst", "stores@example.com", "", "not stated"),
        ("(no owner)", "", "", ""),
    ]


def test_another_column_gives_its_own_answers(dashboard):
    dashboard.expect_numbers({"Assets affected": 10})
    dashboard.pick("Column", "dim_customers.marketing_opt_in")
    dashboard.expect_numbers({"Assets affected": 2, "Assets that break": 1, "People to tell": 1})
    assert dashboard.rows("What happens to each asset", "Name", "If it is dropped", "If its values change") == [
        ("crm_contacts", "breaks", "rows change"),
        ("crm_sync", "stops being refreshed", "rows change"),
    ]


def test_an_empty_answer_names_the_unmapped_system(dashboard):
    dashboard.expect_numbers({"Assets affected": 10})
    dashboard.pick("Column", "rpt_payment_methods.collected")
    dashboard.expect_numbers({"Assets affected": 0, "Blind spots": 2})
    of_column = dashboard.rows("What the graph cannot see about the column", "Where", "What is unseen")

    dashboard.show("Change an asset")
    dashboard.expect_numbers({"Assets below": 12})
    dashboard.pick("Asset", "rpt_payment_methods")
    dashboard.expect_numbers({"Assets below": 0, "Its blind spots": 2})
    of_asset = dashboard.rows("What the graph cannot see about the asset", "Where", "What is unseen")

    for (system, reason), (other, _) in (of_column, of_asset):
        assert (system, other) == (_PLANNING, _OUTSIDE)
        assert "may read rpt_payment_methods" in reason
        assert "ask planning@example.com" in reason


def test_it_says_how_a_column_is_computed(dashboard):
    dashboard.show("How a column is computed")
    steps = dashboard.rows("Steps, nearest first", "Column", "How", "File")
    formula = "net_revenue = totals.gross_revenue - orders.discount - coalesce(refunds.refunded, 0)"
    assert steps[0] == ("fct_orders.net_revenue", formula, "models/marts/fct_orders.sql")
    assert {
        ("stg_orders.discount", "discount = discount_cents / 100.0", "models/staging/stg_orders.sql"),
        ("raw_orders.discount_cents", "copied from shop.public.orders.discount_cents", ""),
        ("raw_order_lines.quantity", "a source: the trail ends here", ""),
        # The links seed does not say which columns of the billing export fill it.
        ("raw_refunds.amount_cents", "not known: the trail stops short of a source", ""),
    } <= set(steps)
    clauses = dashboard.rows("What decides the rows", "Table", "Clause", "In CTE")
    assert ("fct_orders", "WHERE status <> 'cancelled'", "orders") in clauses


def test_routes_are_whole(dashboard):
    trail = "shop.public.orders.discount_cents > raw_orders.discount_cents > stg_orders.discount"
    trail += " > fct_orders.net_revenue > orders_enriched.net_revenue > rpt_daily_revenue.revenue"
    dashboard.expect_numbers({"Assets affected": 10})
    dashboard.pick("Column", "shop.public.orders.discount_cents")
    dashboard.expect_numbers({"Assets that break": 2})  # the job that reads it, and the table that the job fills
    assert (trail,) in dashboard.rows("Columns computed from it", "Route")

    dashboard.pick("Column", "rpt_daily_revenue.revenue")
    dashboard.expect_numbers({"Assets affected": 1})
    dashboard.show("How a column is computed")
    assert (trail,) in dashboard.rows("Where the column comes from", "Route")


def test_an_asset_shows_what_is_below_it(dashboard):
    dashboard.show("Change an asset")
    dashboard.expect_numbers({"Assets below": 12, "Direct readers": 5, "Critical below": 7, "People below": 5})
    route = "fct_orders > customer_lifetime_value > crm_contacts > crm_sync"
    assert ("crm_sync", route) in dashboard.rows("How it reaches each asset", "Name", "Route")
    # The planning tool may read a table below it.
    assert dashboard.rows("What the graph cannot see about the asset", "Where") == [(_PLANNING,), (_OUTSIDE,)]

    dashboard.pick("Asset", "rpt_product_sales")
    dashboard.expect_numbers({"Assets below": 3, "Critical below": 0, "People below": 2, "Its blind spots": 1})
    assert dashboard.tree("What depends on it") == {
        "rpt_product_sales": None,
        "merchandising_dashboard": "rpt_product_sales",
        "Monday trading pack": "rpt_product_sales",
        "Supplier scorecard": "rpt_product_sales",
    }
    assert dashboard.rows("Who to tell about the asset", "Person", "Notice") == [
        ("Sample Trading Manager", "10 days"),
        ("Sample Buyer", "not stated"),
        ("(no owner)", ""),
    ]
    owners = dashboard.rows("How it reaches each asset", "Name", "Owner")
    assert ("Supplier scorecard", "(no owner) Sample Former Analyst has left") in owners


def test_unowned_hubs_come_first(dashboard):
    dashboard.show("Estate health")
    hubs = dashboard.rows("Hubs, unowned first", "Asset", "Direct readers", "Owner")
    assert hubs[:2] == [("dim_customers", "3", "(no owner)"), ("orders_enriched", "2", "(no owner)")]
    first_owned = next(place for place, (_, _, owner) in enumerate(hubs) if owner != "(no owner)")
    assert hubs[first_owned] == ("fct_orders", "5", "Sample Finance Analyst")
    assert ("int_order_totals", "1", "(no owner)") in hubs[:first_owned]
    assert "(no owner)" not in {owner for _, _, owner in hubs[first_owned:]}


def test_estate_health(dashboard):
    dashboard.show("Estate health")
    unowned = dashboard.rows("Ownership gaps, most pressing first", "Asset", "Why")
    assert unowned[0] == ("Supplier scorecard", "Sample Former Analyst has left")
    assert ("dim_products", "Sample Buyer is only a guess") in unowned
    assert ("crm_contacts", "Marketing is only a team") in unowned
    unseen = dashboard.rows("Coverage: what the graph cannot see", "Where", "Gap")
    assert {(_PLANNING, "system not mapped"), ("churn_model", "columns not known")} <= set(unseen)
    feeds = dashboard.rows("Feed ages", "Feed", "State")
    assert {(feed, "fresh") for feed in ("dbt declarations", "seeds", "openlineage", "superset")} <= set(feeds)
    # Thirty days of notice.
    planned = dashboard.rows("Planned changes", "Person", "Planned on", "Tell by")
    assert ("Sample Marketing Lead", "2027-03-01", "2027-01-30") in planned
    # The planning tool may read the second.
    usage = dashboard.rows("Usage: what nothing is known to read", "Table or column", "Usage")
    assert {("rpt_large_orders", "unused"), ("rpt_payment_methods", "unknown")} <= set(usage)
    unused_tables = dashboard.rows("Usage: what nothing is known to read", "Type", "Usage")
    dashboard.expect_numbers(
        {
            "In use with no owner": len(unowned),
            "Gaps in coverage": len(unseen),
            "Stale feeds": 0,
            "Unused tables": sum(kind != "column" and usage == "unused" for kind, usage in unused_tables),
        }
    )


def test_each_tab_has_words_and_explains_them(dashboard):
    for tab, explained in {
        "Change a column": ["may break if", "Evidence is", "Hops counts", "Criticality is", "Notice is"],
        "How a column is computed": ["Evidence is", "Hops counts"],
        "Change an asset": ["Evidence is", "Criticality is", "Notice is"],
        "Estate health": ["A hub is", "unused only if", "A feed is"],
    }.items():
        dashboard.show(tab)
        text = dashboard.text()
        assert _CODES.findall(text) == []
        assert [words for words in explained if words not in text] == []


def test_the_graph_is_open_only_to_read(dashboard, server):
    dashboard.expect_numbers({"Assets affected": 10})
    answer = dashboard.page.request.post(
        urljoin(server.url, "/api/v1/sqllab/execute/"),
        headers={"X-CSRFToken": dashboard.page.locator("#csrf_token").input_value()},
        data={"database_id": 1, "sql": "select current_setting('access_mode') as access_mode"},
    )
    assert answer.json()["data"] == [{"access_mode": "read_only"}]


def test_it_asks_for_a_password_and_allows_no_other_host(browser, server):
    with browser.new_context() as context:
        answer = context.request.get(server.url)
        assert "/login/" in answer.url
        rules = answer.headers["content-security-policy"].split(";")
    sources = {source for rule in rules for source in rule.split()[1:] if not source.startswith("'nonce-")}
    assert sources == {"'self'", "'none'", "'unsafe-inline'", "blob:", "data:"}
