"""The demo project as a host: `dbt run` alone first, then with its artifacts loaded."""

import json
import re
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import pytest

from harness.host import Host, verdicts
from harness.site import verdicts_in
from harness.warehouse import BUILD_TIMES, PUBLIC
from lineage_graph import Graph
from lineage_graph.demo.outside_dbt import load_other_feeds
from lineage_graph.package import PACKAGE_DIR
from lineage_graph.sql.workers import Workers

RAW = ("sets", "resources", "owners", "edges", "entries", "annotations")
# Each engine has its own types and SQL, and each build its own clock.
OWN_TO_A_BUILD = (
    *BUILD_TIMES,
    "data_through",
    "changed_at",
    "valid_from",
    "valid_to",
    "last_seen_at",
    "last_read_at",
    "watched_since",
    "data_type",
    "expression",
    "logic_hash",
)


def build(warehouse, with_data_tests=False):
    host, seen = Host(warehouse), SimpleNamespace()
    host.set_var("lineage_tests", "true")
    host.dbt("seed")
    host.dbt("run")
    seen.alone = warehouse.public()
    seen.table_report, seen.column_report = host.impact("fct_orders"), host.impact("fct_orders.net_revenue")
    host.dbt("snapshot")
    host.dbt("docs", "generate", "--exclude", "package:lineage_graph")
    warehouse.run("load", host.target)
    seen.waiting_report = host.impact("fct_orders")
    with Workers(1) as workers:
        load_other_feeds(host.folder, warehouse.destination, workers)
    seen.stored = raw_counts(warehouse)
    # The package's 200 data tests are slow on the emulator, where its rows are compared with DuckDB's instead.
    ran = host.dbt("build" if with_data_tests else "run", "--select", "package:lineage_graph").statuses
    assert ("not_null_lineage_nodes_node_id" in ran) == with_data_tests
    seen.stored_at_last = raw_counts(warehouse)
    seen.dbt_loads = warehouse.rows(
        "select count(*), count(distinct resources_set || annotations_set), count(annotations_set)"
        " from {g}.lineage_raw_loads where feed = 'dbt'"
    )
    seen.loaded, seen.host = warehouse.public(), host
    return seen


def raw_counts(warehouse):
    return warehouse.rows(
        " union all ".join(f"select '{name}', count(*) from {{g}}.lineage_raw_{name}" for name in RAW)
    )


def declared(public):
    return {
        (e["from_node_id"], e["to_node_id"])
        for e in public["lineage_edges"]
        if e["edge_type"] == "depends_on" and "dbt" in e["feeds"].split(", ")
    }


@pytest.fixture(scope="module")
def retail(new_warehouse, server):
    return build(new_warehouse(), with_data_tests=server["type"] != "snowflake")


def test_dbt_run_alone_gives_table_impact(retail):
    assert verdicts(retail.table_report) == {
        **dict.fromkeys(["customer_lifetime_value", "orders_enriched", "rpt_payment_methods"], "breaks"),
        **dict.fromkeys(["crm_contacts", "rpt_daily_revenue", "rpt_large_orders"], "blocked"),
        **dict.fromkeys(["churn_model", "crm_sync", "revenue_dashboard"], "blocked"),
    }


def test_without_columns_nothing_is_called_safe(retail):
    assert verdicts(retail.column_report) == dict.fromkeys(verdicts(retail.table_report), "may_break")
    assert "unknown_column" in [spot["gap"] for spot in retail.column_report["blind_spots"]]


def test_net_revenue_reaches_the_dashboard_the_crm_and_lifetime_value(retail):
    report = retail.host.impact("fct_orders.net_revenue")
    assert verdicts(report) == {
        **dict.fromkeys(["customer_lifetime_value", "rpt_daily_revenue", "rpt_large_orders"], "breaks"),
        **dict.fromkeys(["Net revenue by store", "Store performance"], "breaks"),  # and not the dashboard's other chart
        "orders_enriched": "loses_column",
        **dict.fromkeys(["crm_contacts", "churn_model", "crm_sync", "revenue_dashboard"], "blocked"),
    }
    broken_tests = {each["name"] for each in report["impacts"] if each["node_type"] == "test"}
    assert broken_tests == {"net_revenue_within_gross", "not_null_fct_orders_net_revenue"}
    assert [each["email"].split("@")[0] for each in report["notify"]] == [
        "analytics",
        "science",
        "finance",
        "marketing",
        "stores",
    ]


def test_the_explorers_site_holds_every_verdict(retail):
    columns = ("root_node_id", "node_id", "on_drop", "is_blocked", "on_change")
    stored = {tuple(row[name] for name in columns) for row in retail.loaded["lineage_column_impact"]}
    with Graph(retail.host.warehouse.destination) as graph:
        assert verdicts_in(graph.explorer()) == stored != set()


def test_both_routes_give_the_same_declared_edges(retail, new_warehouse):
    artifacts_only = new_warehouse(like=retail.host.warehouse)
    retail.host.dbt("compile", "--exclude", "package:lineage_graph")
    artifacts_only.run("refresh", retail.host.target)
    assert len(declared(retail.alone)) > 30
    assert declared(artifacts_only.public(names=["lineage_edges"])) == declared(retail.alone) == declared(retail.loaded)


def test_content_is_stored_once_by_either_route(retail):
    assert sorted(retail.stored_at_last) == sorted(retail.stored)
    assert retail.dbt_loads == [(3, 1, 3)]


def test_a_load_that_is_not_built_yet_is_said_so(retail):
    assert "unbuilt_loads" in [spot["gap"] for spot in retail.waiting_report["blind_spots"]]


def test_the_package_leaves_itself_out(retail):
    assert not [node for node in retail.loaded["lineage_nodes"] if "_lineage." in node["node_id"]]
    assert not [node for node in retail.loaded["lineage_nodes"] if "lineage_graph" in (node["unique_id"] or "")]


def rows(retail, relation, **equal):
    return [row for row in retail.loaded[relation] if equal.items() <= row.items()]


def test_a_table_with_one_consumer_in_dbt_has_three_and_one_owner_has_left(retail):
    report = retail.host.impact("rpt_product_sales")
    assert set(verdicts(report)) == {"merchandising_dashboard", "Monday trading pack", "Supplier scorecard"}
    assert [each["person"] for each in report["notify"]] == ["Sample Buyer", "Sample Trading Manager"]
    (gap,) = rows(retail, "lineage_ownership_gaps", gap="left")
    assert (gap["name"], gap["person"], gap["is_in_use"]) == ("Supplier scorecard", "Sample Former Analyst", True)
    assert [each["name"] for each in report["ownership_gaps"]] == ["Supplier scorecard"]


def test_the_unowned_customer_dimension_tops_the_hubs(retail):
    (top,) = rows(retail, "lineage_hubs", hub_rank=1)
    assert (top["name"], top["direct_dependents"], top["is_owned"]) == ("dim_customers", 3, False)


def test_a_planned_rename_lists_whom_to_warn_and_by_when(retail):
    warned = {(row["email"], row["tell_by"][:10]) for row in retail.loaded["lineage_planned_changes"] if row["person"]}
    assert warned == {  # 1 March, less each person's notice
        ("analytics@example.com", "2027-02-27"),
        ("science@example.com", "2027-02-22"),
        ("finance@example.com", "2027-02-15"),
        ("marketing@example.com", "2027-01-30"),
        ("stores@example.com", "2027-02-22"),
    }
    assert [row["name"] for row in rows(retail, "lineage_planned_changes", verdict="breaks")] == ["stg_orders"]


def test_an_operator_is_paired_with_the_people_downstream(retail):
    talks = rows(retail, "lineage_conversations", source_name="Billing export", person="Sample Marketing Lead")
    assert [(row["operator_name"], row["main_asset"]) for row in talks] == [("Sample Billing Operator", "crm_sync")]


def test_a_table_with_no_known_reader_is_unknown_or_unused(retail):
    usage = {row["name"]: (row["usage"], row["blind_spot"]) for row in retail.loaded["lineage_usage"]}
    assert usage["rpt_payment_methods"] == ("unknown", "an unmapped system may read it: Finance planning tool")
    assert usage["rpt_large_orders"] == usage["crm_contacts.full_name"] == ("unused", None)
    assert usage["legacy_orders"] == usage["crm_contacts.tier"] == ("used", None)
    assert usage["rpt_daily_revenue.region"][0] == "unknown"
    assert "unused" not in {row["usage"] for row in retail.alone["lineage_usage"]}


def test_one_route_runs_from_postgres_through_airflow_and_dbt_to_the_crm(retail):
    (sync,) = (each for each in retail.host.impact("shop.public.orders")["impacts"] if each["name"] == "crm_sync")
    assert sync["route"][0] == "postgres://shop-db.example.com:5432/shop.public.orders"
    edges = {
        (row["from_node_id"], row["to_node_id"]): row for row in rows(retail, "lineage_edges", edge_type="depends_on")
    }
    steps = [edges[pair] for pair in pairwise(sync["route"])]
    assert [step["evidence"] for step in steps] == ["observed", *["declared"] * 5]
    assert steps[0]["job_id"] == "job.airflow/shop_nightly.extract_orders"
    filtered = rows(retail, "lineage_column_impact", root_name="shop.public.orders.is_test", name="crm_sync")
    assert [row["on_change"] for row in filtered] == ["rows_change"]


def test_dropping_the_legacy_table_finds_the_hand_made_view(retail):
    assert [
        (name.split(".")[-1], verdict) for name, verdict in verdicts(retail.host.impact("legacy_orders")).items()
    ] == [("store_league", "breaks")]


@pytest.mark.parametrize(("delay", "verdict"), [("6h 30m", "late"), ("7h", "misses_sla")])
def test_a_late_dag_misses_the_deadlines_that_it_cannot_make(retail, delay, verdict):
    """Its tasks end at 01:20. The dashboard is due by 08:00."""
    said = verdicts(retail.host.impact("shop_nightly", change="timing", delay=delay))
    assert (said["revenue_dashboard"], said["fct_orders"], said["stores.csv"]) == (verdict, "late", "late")
    assert "rpt_product_sales" not in said


def test_a_weaker_verdict_hides_no_missed_deadline(retail):
    changes = [
        {"select": "shop_nightly", "change": "timing", "delay": "7h"},
        {"select": "fct_orders", "change": "rows"},
    ]
    assert verdicts(retail.host.impact(changes))["revenue_dashboard"] == "misses_sla"


def test_the_email_reaches_the_crm_and_a_dashboard_but_no_count(retail):
    answer = json.loads(retail.host.warehouse.run("tags", "shop.customers.email", "--format", "json").out)
    assert [(each["name"], each["via"], each["is_certain"]) for each in answer["ends"]] == [
        ("crm_sync", "crm_contacts.email", True),
        ("deliverability_dashboard", "rpt_email_domains.email_domain", True),
    ]
    assert answer["cleared"] == [{"name": "rpt_email_domains.address_count", "tag": "pii"}]
    by_seed = [row["node_id"] for row in retail.loaded["lineage_tags"] if row["origin_node_id"].endswith(".full_name")]
    assert any(node_id.endswith(".crm_contacts.full_name") for node_id in by_seed)
    assert not any(node_id.endswith(".crm_sync") for node_id in by_seed)


def test_with_dbt_alone_all_below_the_email_may_carry_it(retail):
    found = {
        row["node_id"].split(".")[-1]: row["evidence"]
        for row in retail.alone["lineage_tags"]
        if row["origin_node_id"].endswith(".email")
    }
    assert {name for name in found if found[name] != "inferred"} == {"email", "raw_customers"}
    assert {"crm_sync", "deliverability_dashboard", "revenue_dashboard"} <= found.keys()
    assert "merchandising_dashboard" not in found


def test_the_country_inherits_its_description_and_the_lowered_email_does_not(retail):
    inherited = {row["node_id"].split(".", 2)[2] for row in rows(retail, "lineage_descriptions", is_inherited=True)}
    assert {"orders_enriched.country", "orders_enriched.net_revenue"} <= inherited
    assert "stg_customers.email" not in inherited


def test_the_daily_questions(retail):
    def ask(*arguments):
        return retail.host.warehouse.run(*arguments).out

    explained = ask("explain", "fct_orders.net_revenue").lower()
    for part in ("coalesce(refunds.refunded, 0)", "models/marts/fct_orders.sql", "'cancelled'", "amount_cents"):
        assert part in explained
    assert "net_revenue" in json.loads(ask("search", "net", "revnue", "--format", "json"))["hits"][0]["name"]
    shown = ask("show", "crm_contacts.email")
    assert "pii" in shown
    assert "dim_customers.email" in shown
    unused = ask("unused")
    assert "rpt_large_orders" in unused
    assert "customer_lifetime_value\n" not in unused
    # Each feed has been loaded, and no model edited.
    assert json.loads(ask("changes", "fct_orders", "--since", "1h", "--format", "json"))["changes"] == []


def documented_answers(engine, schema):
    queries = re.findall(r"```sql\n(.*?)```", (PACKAGE_DIR / "docs/queries.md").read_text(), re.DOTALL)
    return [engine.rows(query.replace("from lineage_", f"from {schema}.lineage_")) for query in queries]


def test_the_documented_queries(retail):
    warehouse = retail.host.warehouse
    with warehouse.connect() as engine:
        radius, column, origin, owner, unused, changed, hubs, gaps = documented_answers(engine, warehouse.graph_schema)
    assert "fct_orders > orders_enriched > rpt_daily_revenue > revenue_dashboard" in [row[-1] for row in radius]
    assert {row[:2] for row in column[:2]} == {
        ("customer_lifetime_value", "breaks"),
        ("Net revenue by store", "breaks"),
    }
    assert [origin[0][:2], owner[0][:1]] == [
        ("customer_lifetime_value.lifetime_value", 1),
        ("Sample Finance Analyst",),
    ]
    assert {row[0] for row in unused if row[1] == "unused"} >= {"product_prices", "rpt_large_orders"}
    assert not [row for row in unused if "lineage_seed" in row[0]]
    assert ("added" in {row[1] for row in changed}, hubs[0][0]) == (True, "dim_customers")
    assert gaps[0][:2] == ("Finance planning tool", "unmapped_system")


@pytest.mark.engines("postgres")
def test_a_reader_needs_only_the_public_relations_and_sees_their_descriptions(retail):
    schema, reader = retail.host.warehouse.graph_schema, f"{retail.host.warehouse.schema}_reader"
    with retail.host.warehouse.connect() as engine:
        engine.execute(f"create role {reader}; grant usage on schema {schema} to {reader}")
        engine.execute(
            f"grant select on {', '.join(f'{schema}.{name}' for name in PUBLIC)} to {reader}; set role {reader}"
        )
        assert all(documented_answers(engine, schema))
        for name, columns in PUBLIC.items():
            query = f"select count(*) from pg_description where objoid = '{schema}.{name}'::regclass"
            assert engine.rows(query) == [(len(columns) + 1,)]


@pytest.mark.engines("duckdb", "postgres")
def test_a_run_with_nothing_new_keeps_the_closures(retail):
    query = "select model_name, checksum from {g}.lineage_builds where model_name like '%closure'"
    before = retail.host.warehouse.rows(query)
    assert "updated" in retail.host.dbt("run", "--select", "tag:lineage").log
    assert sorted(retail.host.warehouse.rows(query)) == sorted(before) != []
    assert (
        retail.host.warehouse.public(names=["lineage_column_impact"])["lineage_column_impact"]
        == retail.loaded["lineage_column_impact"]
    )


@pytest.mark.engines("postgres", "snowflake")
def test_every_public_relation_equals_duckdbs(retail, new_warehouse):
    def comparable(public):
        rows = ((name, row) for name in public for row in public[name])
        kept = ((name, {key: value for key, value in row.items() if key not in OWN_TO_A_BUILD}) for name, row in rows)
        # The seeds' columns are quoted, so on Snowflake their ids are too.
        return Counter(re.sub(r'(lineage_seed_\w+\.)"(\w+)"', r"\1\2", repr(each)) for each in kept)

    reference = build(new_warehouse(like=retail.host.warehouse))
    for ours, theirs in [(retail.alone, reference.alone), (retail.loaded, reference.loaded)]:
        extra, missing = comparable(ours) - comparable(theirs), comparable(theirs) - comparable(ours)
        assert not extra and not missing, f"extra: {list(extra)[:5]}\nmissing: {list(missing)[:5]}"
