"""The demo project as a host: `dbt run` alone first, then with its artifacts loaded."""

from types import SimpleNamespace

import pytest

from harness.host import Host, verdicts
from harness.warehouse import BUILD_TIMES

RAW = ("sets", "resources", "owners", "edges")
# Each engine has its own types and SQL, and each build its own clock.
OWN_TO_A_BUILD = (
    *BUILD_TIMES,
    "data_through",
    "changed_at",
    "valid_from",
    "valid_to",
    "last_seen_at",
    "data_type",
    "expression",
    "logic_hash",
)


def build(warehouse):
    host, seen = Host(warehouse), SimpleNamespace()
    host.dbt("seed")
    host.dbt("run")
    seen.alone = warehouse.public()
    seen.table_report, seen.column_report = host.impact("fct_orders"), host.impact("fct_orders.net_revenue")
    host.dbt("snapshot")
    host.dbt("docs", "generate", "--exclude", "package:lineage_graph")
    warehouse.run("load", host.target)
    seen.waiting_report = host.impact("fct_orders")
    seen.stored = raw_counts(warehouse)
    host.dbt("build", "--select", "package:lineage_graph")  # with its data tests
    seen.loaded, seen.host = warehouse.public(), host
    return seen


def raw_counts(warehouse):
    return warehouse.rows(
        " union all ".join(f"select '{name}', count(*) from {{g}}.lineage_raw_{name}" for name in RAW)
    )


def declared(public):
    return {(e["from_node_id"], e["to_node_id"]) for e in public["lineage_edges"] if e["evidence"] == "declared"}


@pytest.fixture(scope="module")
def retail(new_warehouse):
    return build(new_warehouse())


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
        "orders_enriched": "loses_column",
        **dict.fromkeys(["crm_contacts", "churn_model", "crm_sync", "revenue_dashboard"], "blocked"),
    }
    broken_tests = {each["name"] for each in report["impacts"] if each["node_type"] == "test"}
    assert broken_tests == {"net_revenue_within_gross", "not_null_fct_orders_net_revenue"}
    assert [each["email"].split("@")[0] for each in report["notify"]] == ["science", "finance", "marketing"]


def test_both_routes_give_the_same_declared_edges(retail, new_warehouse):
    artifacts_only = new_warehouse()
    retail.host.dbt("compile", "--exclude", "package:lineage_graph")
    artifacts_only.run("refresh", retail.host.target)
    assert len(declared(retail.alone)) > 30
    assert declared(artifacts_only.public(names=["lineage_edges"])) == declared(retail.alone) == declared(retail.loaded)


def test_content_is_stored_once_by_either_route(retail):
    warehouse = retail.host.warehouse
    assert sorted(raw_counts(warehouse)) == sorted(retail.stored)
    assert warehouse.rows("select count(*), count(distinct resources_set) from {g}.lineage_raw_loads") == [(3, 1)]


def test_a_load_that_is_not_built_yet_is_said_so(retail):
    assert "unbuilt_loads" in [spot["gap"] for spot in retail.waiting_report["blind_spots"]]


def test_the_package_leaves_itself_out(retail):
    assert not [node for node in retail.loaded["lineage_nodes"] if "_lineage." in node["node_id"]]
    assert not [node for node in retail.loaded["lineage_nodes"] if "lineage_graph" in (node["unique_id"] or "")]


@pytest.mark.engines("postgres", "snowflake")
def test_every_public_relation_equals_duckdbs(retail, new_warehouse):
    def comparable(public):
        return {
            name: sorted(({k: v for k, v in row.items() if k not in OWN_TO_A_BUILD} for row in rows), key=repr)
            for name, rows in public.items()
        }

    reference = build(new_warehouse(like=retail.host.warehouse))
    assert comparable(retail.alone) == comparable(reference.alone)
    assert comparable(retail.loaded) == comparable(reference.loaded)
