"""The datasets' SQL, without a browser: against the library for every name in the demo, and on gaps that it lacks."""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import duckdb
import pytest
import yaml

_HERE = Path(__file__).parent
_OUTSIDE = ("outside_dbt", "Readers outside dbt")


@pytest.fixture
def graph(demo):
    """The public relations that the datasets read, as tables that a test may change."""
    names = "nodes edges impact column_impact column_lineage steps owners ownership_gaps bi_assets usage coverage feeds"
    with duckdb.connect() as connection:
        connection.execute(f"attach '{demo}' as retail (read_only)")
        for name in names.split():
            connection.execute(f"create table lineage_{name} as from retail.main_lineage.lineage_{name}")
        yield connection


@pytest.fixture(scope="module")
def reference(demo, command):
    """What the library says of each column and asset that the filters offer."""
    query = """
        select if(node_type = 'column', 'column', 'asset'), list(full_name) from main_lineage.lineage_nodes
        where node_type not in ('test', 'job') group by 1
    """
    with duckdb.connect(demo, read_only=True) as connection:
        names = dict(connection.execute(query).fetchall())
    script = [command.with_name("python"), _HERE / "reference.py", demo]
    done = subprocess.run(script, input=json.dumps(names), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def rows(graph, dataset, columns, where="true"):
    """Of each column and asset, by name."""
    sql = yaml.safe_load((_HERE / f"dashboard/datasets/lineage/lineage_bi_{dataset}.yaml").read_text())["sql"]
    query = f"select root_name, {columns} from ({sql.replace('GRAPH_SCHEMA', 'main')}) where {where}"
    found = {name: [] for (name,) in graph.execute("select full_name from lineage_nodes").fetchall()}
    for name, *row in graph.execute(query).fetchall():
        found[name].append(tuple(row))
    return found


def test_the_assets_and_tests_are_those_of_the_report(graph, reference):
    shown = rows(graph, "effects", "name, kind = 'test', criticality", "kind != 'root'")
    for name, answers in reference.items():
        said = [(each["name"], each["node_type"] == "test", each["criticality"]) for each in answers["drop"]["impacts"]]
        assert sorted(shown[name]) == sorted(said), name


def test_the_people_are_those_of_the_report(graph, reference):
    shown = rows(graph, "people", "email, contact, notice_days, asset_count + test_count", "is_person = 1")
    unowned = rows(graph, "people", "asset_count", "is_person = 0")
    for name, answers in reference.items():
        said = [
            (each["email"], each["contact"] or "", each["notice_days"] or -1, len(each["assets"]))
            for each in answers["drop"]["notify"]
        ]
        assert sorted(shown[name]) == sorted(said), name
        assert sum(count for (count,) in unowned[name]) == len(answers["drop"]["ownership_gaps"]), name


def test_the_blind_spots_are_those_of_a_drop_and_of_a_change_of_logic(graph, reference):
    shown = rows(graph, "blind_spots", "gap, name")
    for name, answers in reference.items():
        spots = answers["drop"]["blind_spots"] + answers.get("logic", {}).get("blind_spots", [])
        assert sorted(shown[name]) == sorted({(each["gap"], each["name"] or _OUTSIDE[1]) for each in spots}), name


def test_the_steps_and_sources_are_those_of_explain(graph, reference):
    steps = rows(graph, "steps", "name, step")
    origins = rows(graph, "column_routes", "name", "direction = 'upstream'")
    for name, answers in reference.items():
        if explained := answers.get("explain"):
            for column in explained["trail"]:
                shown = [step for owner, step in steps[name] if owner == column["name"].replace('"', "")]
                assert shown, (name, column)
                for step in column.get("steps", []):
                    assert any(each.endswith(step["expression"]) for each in shown), name
            sources = {each["name"] for each in explained["sources"]} - {name}
            assert {source for (source,) in origins[name]} == sources, name


def test_each_route_is_whole(graph):
    query = """
        select inputs.full_name, outputs.full_name from lineage_edges
        join lineage_nodes as inputs on from_node_id = inputs.node_id
        join lineage_nodes as outputs on to_node_id = outputs.node_id
    """
    edges = set(graph.execute(query).fetchall())
    routes = rows(graph, "column_routes", "name, string_split(route, ' > ')", "direction = 'downstream'")
    assert sum(map(len, routes.values())) == graph.execute("select count(*) from lineage_column_lineage").fetchone()[0]
    assert max(len(route) for each in routes.values() for _, route in each) > 5
    for name, own in routes.items():
        for last, route in own:
            assert (route[0], route[-1]) == (name, last)
            assert set(pairwise(route)) <= edges


@pytest.mark.parametrize(
    ("may_read", "is_named"),
    [
        ("*", True),
        ("other, RPT_Large_*", True),
        ("main_reports.*", True),
        ('retail."main_reports".rpt_large_orders', True),
        ("model.retail.rpt_large_orders", True),
        ("retail.rpt_large_orders", True),
        ("large_orders", False),
        ("rpt%", False),
    ],
)
def test_an_unmapped_system_is_matched_by_name_or_glob(graph, may_read, is_named):
    graph.execute("insert into lineage_coverage values (null, null, 'Tool', 'unmapped_system', 'why', ?)", [may_read])
    shown = rows(graph, "blind_spots", "name")
    # The table itself, a column of it, and a column above it.
    for name in ("rpt_large_orders", "rpt_large_orders.store_name", "fct_orders.net_revenue"):
        assert (("Tool",) in shown[name]) is is_named, name


def test_an_empty_answer_names_a_system_that_knows_the_table_by_another_name(graph):
    graph.execute("update lineage_coverage set may_touch = 'a_source.its_name' where gap = 'unmapped_system'")
    assert ("Finance planning tool",) in rows(graph, "blind_spots", "name")["rpt_payment_methods.collected"]


@pytest.mark.parametrize(
    ("node_id", "gap", "reason", "expected"),
    [
        (None, "stale_feed", "old", ("stale_feed", "it")),
        (None, "rejected_events", "bad", ("rejected_events", "it")),
        (None, "needs_alias", "alike", ("needs_alias", "it")),
        (None, "unmatched_name", "the links seed names it", ("unmatched_name", "it")),
        ("retail.main_marts.dim_products", "not_loaded", "unread", ("unread_code", "1 asset")),
        ("retail.main_marts.dim_products", "failed", "unread", ("unread_code", "1 asset")),
        ("elsewhere.orders", "unmatched_table", "unknown", ("unmatched_table", "BI tools")),
    ],
)
def test_what_could_hide_any_reader_is_in_an_empty_answer(graph, node_id, gap, reason, expected):
    graph.execute("insert into lineage_coverage values (?, null, 'it', ?, ?, 'anything')", [node_id, gap, reason])
    shown = rows(graph, "blind_spots", "gap, name")
    assert set(shown["rpt_large_orders"]) == set(shown["rpt_large_orders.store_name"]) == {_OUTSIDE, expected}


def test_what_the_feeds_say_of_blind_spots(graph):
    graph.execute("""
        update lineage_feeds set age_minutes = case feed when 'dbt_sql' then 300 when 'warehouse' then -300 else 0 end;
        update lineage_feeds set feed = 'access_history' where feed = 'openlineage';
    """)
    shown = rows(graph, "blind_spots", "gap, name")["rpt_large_orders"]
    assert sorted(shown) == [("future_load", "warehouse"), ("macros_and_vars", "retail")]


def test_nobody_is_told_about_what_is_archived(graph):
    analyst = ("Sample Store Analyst",)  # who owns the charts and their dashboard, and nothing else
    assert analyst in rows(graph, "people", "person")["fct_orders"]
    graph.execute("update lineage_bi_assets set state = 'archived'")
    assert analyst not in rows(graph, "people", "person")["fct_orders"]


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        ("update lineage_edges set evidence = 'inferred' where edge_type = 'required'", "guessed_use"),
        ("insert into lineage_coverage select node_id, null, name, 'partial', '', '' from lineage_nodes", "partial"),
    ],
)
def test_a_doubt_about_a_reader_bears_on_a_column_and_not_on_a_whole_asset(graph, change, gap):
    graph.execute(change)
    graph.execute("update lineage_column_impact set on_drop = 'may_break', evidence = 'inferred'")
    shown = rows(graph, "blind_spots", "gap, name")
    assert (gap, "crm_contacts") in shown["dim_customers.marketing_opt_in"]
    assert (gap, "crm_contacts") not in shown["dim_customers"]
