"""Superset is the judge: drop each column in turn, run every chart, and compare what fails with what we say breaks."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest
from building import CONTENT, SCHEMA, Superset, dashboards
from running import requests_of
from serve import USER, throwaway_superset

TABLES = ("fct_orders", "dim_customers")


@pytest.fixture(scope="module")
def lineage(command, superset, tmp_path_factory):
    env = os.environ | {"LINEAGE_SUPERSET_USER": USER, "LINEAGE_SUPERSET_PASSWORD": superset.password}
    env |= {"NO_PROXY": "127.0.0.1", "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}

    def run(graph, *arguments):
        done = subprocess.run([command, *arguments, "--duckdb", graph], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    return tmp_path_factory.mktemp("warehouse") / "retail.duckdb"


@pytest.fixture(scope="module")
def superset(demo, warehouse):
    copy_tables(demo, warehouse)
    with throwaway_superset(config=Path(__file__).with_name("superset_config.py")) as server:
        superset = Superset(server.origin, server.password)
        superset.build(warehouse)
        yield superset


@pytest.fixture(scope="module")
def requests(browser, superset):
    """Of each chart and each dashboard, by name."""

    def of(dashboard, count, is_answered=True):
        return requests_of(browser, superset, superset.ids[dashboard], count, is_answered)

    charts = dashboards()["Everything"]["charts"]
    everything = of("Everything", len(charts), is_answered=False)
    found = {name: [each for each in everything if each.chart_id == superset.ids[name]] for name in charts}
    layers = of("Map", 3)  # the map asks for its layers, and then for the data of each
    return found | {"Everything": everything, "Layers": layers, "Map": layers, "Filtered": of("Filtered", 4)}


@pytest.fixture(scope="module")
def failures(demo, warehouse, superset, requests):
    """What fails without each column."""

    def failing():
        superset.log_in()
        errors = {request: request.error(superset) for request in set().union(*requests.values())}
        return {name: error for name, own in requests.items() for request in own if (error := errors[request])}

    assert failing() == {}
    found = {}
    for table, column in copy_tables(demo, warehouse):
        copy_tables(demo, warehouse, f"alter table {SCHEMA}.{table} drop column {column}")
        found[f"{table}.{column}"] = set(failing())
    copy_tables(demo, warehouse)
    return found


@pytest.fixture(scope="module")
def graphs(demo, superset, requests, lineage, tmp_path_factory):
    """The demo's graph with Superset loaded in each way. The pages have been opened by now."""
    found = {}
    superset.log_in()
    export = superset.export(tmp_path_factory.mktemp("export") / "export.zip")
    for way, source in (("api", superset.origin), ("export", export)):
        graph = found[way] = Path(shutil.copy(demo, tmp_path_factory.mktemp(way)))
        lineage(graph, "load-bi", "superset", source, "--name", "judge")
        lineage(graph, "refresh")
    return found


def copy_tables(demo, warehouse, change=""):
    warehouse.unlink(missing_ok=True)
    with duckdb.connect(warehouse) as connection:
        connection.execute(f"attach '{demo}' as demo (read_only); create schema {SCHEMA}")
        for table in TABLES:
            connection.execute(f"create table {SCHEMA}.{table} as from demo.{SCHEMA}.{table}")
        connection.execute(f"detach demo; {change}")
        return [(table, column) for table in TABLES for column in connection.table(f"{SCHEMA}.{table}").columns]


def rows(graph, query):
    with duckdb.connect(graph, read_only=True) as connection:
        return connection.execute(query).fetchall()


def test_the_judge_has_many_charts_and_each_column_matters(failures):
    assert len({chart["viz_type"] for chart in CONTENT["charts"].values()}) >= 30
    assert all(0 < len(failed) < len(CONTENT["charts"]) for failed in failures.values())


@pytest.mark.parametrize("way", ["api", "export"])
def test_what_fails_is_exactly_what_we_say_breaks(way, graphs, failures, requests, lineage):
    wrong = {}
    for column, failed in failures.items():
        impacts = json.loads(lineage(graphs[way], "impact", column, "--format", "json"))["impacts"]
        ours = [each for each in impacts if each["node_type"] in ("chart", "dashboard") and each["name"] in requests]
        said = {(each["name"], each["verdict"]) for each in ours}
        if difference := said ^ {(name, "breaks") for name in failed}:
            wrong[column] = {"only we say": difference & said, "only Superset says": difference - said}
    assert wrong == {}


def test_the_api_and_an_export_give_the_same_nodes(graphs):
    query = "select node_id, name from main_lineage.lineage_nodes where node_id like 'superset.%' order by all"
    assert rows(graphs["api"], query) == rows(graphs["export"], query)


def test_the_server_tells_owners_and_links(superset, lineage, tmp_path):
    """In a graph of its own, since the demo's owners seed names an owner for `superset.*`, and a seed comes first."""
    graph = tmp_path / "alone.duckdb"
    lineage(graph, "load-bi", "superset", superset.origin, "--name", "judge")
    lineage(graph, "refresh")
    query = "select owner, url from main_lineage.lineage_bi_assets where name in ('Pie', 'Everything') order by name"
    (dashboard_owner, _), chart = rows(graph, query)
    assert dashboard_owner == "Demo User"
    assert chart == ("Demo User", f"{superset.origin}/explore/?slice_id={superset.ids['Pie']}")
