"""What the dashboard shows of the demo. The answers follow from the SQL and seeds in integration_tests/retail."""

from urllib.parse import urljoin


def test_it_opens_on_what_dropping_net_revenue_does(dashboard):
    dashboard.expect_numbers(
        {"Assets affected": 10, "Break if it is dropped": 5, "Critical assets affected": 7, "People to tell": 5}
    )
    assert dashboard.rows("What happens to each asset", "Asset", "If dropped") == [
        ("Net revenue by store", "breaks"),
        ("customer_lifetime_value", "breaks"),
        ("Store performance", "breaks"),
        ("rpt_daily_revenue", "breaks"),
        ("rpt_large_orders", "breaks"),
        ("orders_enriched", "loses_column"),
        ("churn_model", "blocked"),
        ("crm_contacts", "blocked"),
        ("crm_sync", "blocked"),
        ("revenue_dashboard", "blocked"),
        ("net_revenue_within_gross", "breaks"),
        ("not_null_fct_orders_net_revenue", "breaks"),
    ]
    assert dashboard.tree("Columns computed from it") == {
        "fct_orders.net_revenue": None,
        "customer_lifetime_value.lifetime_value": "fct_orders.net_revenue",
        "crm_contacts.lifetime_value": "customer_lifetime_value.lifetime_value",
        "crm_contacts.tier": "customer_lifetime_value.lifetime_value",
        "orders_enriched.net_revenue": "fct_orders.net_revenue",
        "rpt_daily_revenue.revenue": "orders_enriched.net_revenue",
    }
    assert sorted(dashboard.rows("Who to tell about the column", "Person", "Email", "Assets")) == [
        ("(no owner)", "", "2"),
        ("Sample Analytics Engineer", "analytics@example.com", "2"),
        ("Sample Data Scientist", "science@example.com", "2"),
        ("Sample Finance Analyst", "finance@example.com", "2"),
        ("Sample Marketing Lead", "marketing@example.com", "1"),
        ("Sample Store Analyst", "stores@example.com", "2"),
    ]
    route = "raw_orders.discount_cents > stg_orders.discount > fct_orders.net_revenue"
    assert (route,) in dashboard.rows("Where the column comes from", "Route")


def test_another_column_gives_its_own_answers(dashboard):
    dashboard.expect_numbers({"Assets affected": 10})
    dashboard.pick("Column", "dim_customers.marketing_opt_in")
    dashboard.expect_numbers({"Assets affected": 2, "Break if it is dropped": 1, "People to tell": 1})
    # It only filters, so no column is computed from it.
    assert dashboard.tree("Columns computed from it") == {"dim_customers.marketing_opt_in": None}
    assert dashboard.rows("What happens to each asset", "Asset", "If dropped", "If its values change") == [
        ("crm_contacts", "breaks", "rows_change"),
        ("crm_sync", "blocked", "rows_change"),
    ]


def test_an_asset_shows_what_is_below_it(dashboard):
    dashboard.show("Change an asset")
    dashboard.expect_numbers(
        {"Assets downstream": 12, "Read it directly": 5, "Critical assets downstream": 7, "People downstream": 5}
    )
    route = "fct_orders > customer_lifetime_value > crm_contacts > crm_sync"
    assert ("crm_sync", "crm_contacts", route) in dashboard.rows("How it reaches each asset", "Asset", "Reads", "Route")

    dashboard.pick("Asset", "rpt_product_sales")
    dashboard.expect_numbers({"Assets downstream": 3, "Critical assets downstream": 0, "People downstream": 2})
    assert dashboard.tree("What depends on it") == {
        "rpt_product_sales": None,
        "merchandising_dashboard": "rpt_product_sales",
        "Monday trading pack": "rpt_product_sales",
        "Supplier scorecard": "rpt_product_sales",
    }
    # The scorecard's owner has left.
    people = dashboard.rows("Who to tell about the asset", "Person")
    assert sorted(people) == [("(no owner)",), ("Sample Buyer",), ("Sample Trading Manager",)]


def test_estate_health(dashboard):
    dashboard.show("Estate health")
    assert dashboard.rows("Hubs, unowned first", "Asset", "Direct readers", "Owner")[:3] == [
        ("dim_customers", "3", "(no owner)"),
        ("orders_enriched", "2", "(no owner)"),
        ("fct_orders", "5", "Sample Finance Analyst"),
    ]
    unowned = dashboard.rows("Ownership gaps", "Asset", "Gap")
    assert {("dim_products", "guessed"), ("crm_contacts", "team"), ("Supplier scorecard", "left")} <= set(unowned)
    unseen = dashboard.rows("Coverage: what the graph cannot see", "Where", "Gap")
    assert {("Finance planning tool", "unmapped_system"), ("churn_model", "unknown_columns")} <= set(unseen)
    feeds = dashboard.rows("Feed ages", "Feed", "State")
    assert {(feed, "fresh") for feed in ("dbt", "seeds", "openlineage", "warehouse")} <= set(feeds)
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
            "Blind spots": len(unseen),
            "Stale feeds": 0,
            "Unused tables": sum(kind != "column" and usage == "unused" for kind, usage in unused_tables),
        }
    )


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
