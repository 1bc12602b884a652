"""A withdrawn load is as if it had never been made."""

import json
from datetime import timedelta

import pytest

from harness.host import Host, project_file
from harness.warehouse import BUILD_TIMES
from lineage_graph.times import utc_now
from support.sketch import Sketch


def artifacts(folder, days_from_now, sql):
    project = Sketch(generated_at=f"{utc_now() + timedelta(days=days_from_now):%Y-%m-%dT%H:%M:%SZ}")
    project.table("src", "id amount tax")
    project.select("orders", sql)
    project.select("totals", "select id from {orders}")
    return project.saved(folder)


def loads(warehouse):
    return [line.split() for line in warehouse.run("loads").out.splitlines()[1:]]


@pytest.mark.engines("duckdb", "postgres")
def test_a_load_dated_in_the_future_is_taken_back_and_its_content_stays(warehouse, new_warehouse, tmp_path):
    future = artifacts(tmp_path / "future", 400, "select id, tax from {src}")
    right = artifacts(tmp_path / "right", 0, "select id, amount from {src}")
    warehouse.run("load", future)
    warehouse.run("refresh", right)  # which stores nothing of src or totals again
    assert "`lineage withdraw`" in warehouse.lineage("diff", right, "--fail-on", "breaks").err

    load_id = loads(warehouse)[1][0]
    warehouse.run("withdraw", load_id[:8])
    assert [each[5] for each in loads(warehouse)] == ["counts", "withdrawn"]
    assert json.loads(warehouse.run("diff", right, "--fail-on", "breaks", "--format", "json").out)["changes"] == []
    clean = new_warehouse(like=warehouse)
    clean.run("refresh", right)
    names = ("lineage_nodes_history", "lineage_edges_history", "lineage_changes", "lineage_column_impact")
    assert warehouse.public(BUILD_TIMES, names) == clean.public(BUILD_TIMES, names)


@pytest.mark.engines("duckdb")
def test_withdrawn_events_and_aliases_count_again_only_if_loaded_again(warehouse, tmp_path):
    event = {"eventType": "COMPLETE", "eventTime": f"{utc_now()}Z", "run": {"runId": "1"}}
    event |= {"job": {"namespace": "air", "name": "copy"}, "outputs": [{"namespace": "mysql://h", "name": "a.b"}]}
    (tmp_path / "events").write_text(json.dumps(event))
    datasets = "select node_id from {g}.lineage_nodes where node_type = 'dataset'"
    warehouse.run("load-openlineage", tmp_path / "events", "--alias", "mysql://h=mysql://wrong")
    ((load_id, *_),) = loads(warehouse)
    warehouse.run("withdraw", load_id)
    assert warehouse.rows(datasets) == []
    assert warehouse.rows("select distinct loads_covered from {g}.lineage_builds") == [(2,)]
    assert "withdrawn already" in warehouse.run("withdraw", load_id).err
    assert "no load with the id ' or '" in warehouse.lineage("withdraw", "' or '").err

    assert "1 of them new" in warehouse.run("load-openlineage", tmp_path / "events").err
    warehouse.run("refresh")
    assert warehouse.rows(datasets) == [("mysql://h/a.b",)]


@pytest.mark.engines("duckdb")
def test_with_dbt_alone_a_link_loses_its_token_and_a_load_is_taken_back(warehouse):
    board = "{name: board, type: dashboard, owner: {name: sample}, url: 'https://u:p@bi/d?api_key=k&tab=2'}"
    host = Host(warehouse, {"dbt_project.yml": project_file(), "models/a.yml": f"exposures: [{board}]"})
    host.dbt("run", "--vars", "{lineage_build: false}")
    assert warehouse.rows("select url from {g}.lineage_raw_resources") == [("https://bi/d?tab=2",)]
    manifest = host.parse()
    load_id = host.try_dbt("run-operation", "lineage_list_loads", manifest=manifest).printed.splitlines()[1].split()[0]
    arguments = json.dumps({"load_id": load_id})
    done = host.try_dbt("run-operation", "lineage_withdraw", "--args", arguments, manifest=manifest)
    assert "as of the next build" in done.printed
    assert [each[5] for each in loads(warehouse)] == ["withdrawn"]


@pytest.mark.engines("duckdb")
def test_what_the_commands_say_of_a_project_with_one_model(warehouse, tmp_path):
    project = Sketch()
    project.select("alone", "select 1 as id")
    assert ": 1 resource. Models: 1 parsed." in warehouse.run("load", project.saved(tmp_path)).err
    ((load_id, *_),) = loads(warehouse)
    assert warehouse.run("retire", "shop").err.startswith("Retired shop. Its history stays.\nBuilt the graph")
    assert warehouse.run("withdraw", load_id).err.startswith(f"Withdrew load {load_id} of shop.\nBuilt the graph")
