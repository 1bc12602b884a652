"""The package as a guest in projects with settings of their own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from harness.host import Host, project_file, verdicts
from harness.shapes import AWKWARD
from harness.warehouse import BUILD_TIMES, PUBLIC

MODELS = {"models/a.sql": "select 1 as id", "models/b.sql": "select id from {{ ref('a') }}"}
DBT = Path(sys.executable).with_name("dbt")
PACKAGE = ("--select", "tag:lineage")
WITH_TESTS = ("--vars", "{lineage_tests: true}")
# dbt renders a description as Jinja, but not meta.
PROPERTIES = {"models": [{"name": "b", "description": "{% raw %}" + AWKWARD + "{% endraw %}"}]}
OWNER = (
    "{{ config(meta={'owner': ["
    + json.dumps(AWKWARD.replace("{{ 1 }}", ""), ensure_ascii=False)
    + ", 'x@example.com']}) }}"
)


@pytest.fixture(scope="module")
def host(new_warehouse):
    """Its naming macro ignores the target, it quotes every name, and all its targets share one graph."""
    warehouse = new_warehouse()
    settings = f"quoting: {{schema: true, identifier: true}}\nvars: {{lineage_schema: {warehouse.graph_schema}}}\n"
    macro = f"{{% macro generate_schema_name(name, node) %}}{warehouse.schema}{{% endmacro %}}"
    files = {"dbt_project.yml": project_file(rest=settings + "models: {+schema: elsewhere}"), "macros/names.sql": macro}
    files |= MODELS | {"models/b.yml": yaml.safe_dump(PROPERTIES), "models/b.sql": OWNER + MODELS["models/b.sql"]}
    host = Host(warehouse, files)
    host.dbt("run", *PACKAGE)
    return host


def state(host):
    return host.warehouse.public(without=BUILD_TIMES), host.warehouse.rows("select count(*) from {g}.lineage_raw_loads")


def test_custom_naming_and_quoting_leave_the_graph_where_the_command_looks(host):
    assert verdicts(host.impact("a")) == verdicts(host.warehouse.impact("a")) == {"b": "breaks"}


def test_text_stays_text(host):
    assert host.warehouse.rows("select description from {g}.lineage_raw_resources where name = 'b'") == [(AWKWARD,)]
    assert [each["person"] for each in host.impact("a")["notify"]] == [AWKWARD.replace("{{ 1 }}", ""), "x@example.com"]


def test_another_target_and_an_empty_run_change_nothing(host):
    before = state(host)
    host.write({"models/c.sql": "select id from {{ ref('a') }}"})
    assert "belongs to target prod" in host.dbt("run", *PACKAGE, "--target", "dev", "--full-refresh").log
    refused = host.warehouse.lineage("load", host.target, "--target", "dev", "--schema", host.warehouse.graph_schema)
    assert (refused.code, "belongs to target prod" in refused.err) == (2, True)
    assert host.warehouse.lineage("refresh", "--target", "dev", "--schema", host.warehouse.graph_schema).code == 2
    host.dbt("run", *PACKAGE, "--empty")
    assert verdicts(host.impact("a", "--target", "dev")) == {"b": "breaks"}
    assert state(host) == before
    (host.folder / "models/c.sql").unlink()


@pytest.mark.engines("duckdb", "postgres")
def test_another_target_stores_no_failures_in_the_graph_s_schema(host):
    host.dbt("test", "--select", "lineage_feeds", "--store-failures", "--target", "dev", *WITH_TESTS)
    query = (
        "select distinct lower(table_schema) from information_schema.tables where lower(table_name) like 'not_null%'"
    )
    schemas = {name for (name,) in host.warehouse.rows(query) if name.startswith(host.warehouse.schema)}
    assert schemas == {f"{host.warehouse.schema}_dev_dbt_test__audit"}


def test_with_no_arguments_impact_compares_the_working_tree_from_any_target(host):
    def ask(**arguments):
        outcome = host.try_dbt(
            "run-operation", "impact", "--args", json.dumps({"format": "json", **arguments}), "-t", "dev"
        )
        return json.loads(outcome.printed)

    before = state(host)
    assert ask(fail_on="breaks")["changes"] == []
    assert "lineage diff" in ask(fail_on="breaks")["gate"]["reason"]
    assert ask(fail_on="breaks", accept_unseen=True)["gate"]["status"] == "passed"
    host.write({"models/a.sql": "select 2 as id", "models/c.sql": "select id from {{ ref('b') }}"})
    report = ask()
    host.write({"models/a.sql": MODELS["models/a.sql"]})
    (host.folder / "models/c.sql").unlink()
    assert {(each["name"], each["change"]) for each in report["changes"]} == {("a", "edit"), ("c", "new")}
    assert verdicts(report) == {"a": "may_break", "b": "may_break"}
    assert report["notify"][0]["new_readers"] == [{"asset": "b", "reader": "c"}]
    assert state(host) == before


@pytest.mark.engines("duckdb")
def test_the_host_gains_no_tests_and_only_public_models_in_its_docs(host):
    host.dbt("parse")
    nodes = json.loads((host.target / "manifest.json").read_text())["nodes"].values()
    ours = [node for node in nodes if node["package_name"] == "lineage_graph"]
    assert {node["resource_type"] for node in ours} == {"model"}
    assert {node["name"] for node in ours if node["docs"]["show"]} == set(PUBLIC)


def test_dbt_and_the_command_each_keep_what_the_other_built(host):
    def built():
        return sorted(host.warehouse.rows("select model_name, definition from {g}.lineage_builds"))

    before = built()
    host.warehouse.run("refresh")
    assert built() == before
    # The new load is a change to lineage_loads, and to nothing that is made of it.
    assert "updated 1 table of the graph" in host.dbt("run", *PACKAGE).log


@pytest.mark.engines("postgres")
def test_runs_at_once_end_well_and_give_the_host_s_grants_and_hooks_their_turn(warehouse):
    role, log = f"{warehouse.schema}_reader", f"{warehouse.graph_schema}.hooked"
    warehouse.execute(f"create role {role}; create schema {{g}}; create table {log} (name text)")
    hook = f"insert into {log} values ('{{{{ this.name }}}}')"
    settings = yaml.safe_dump({"models": {"lineage_graph": {"+grants": {"select": [role]}, "+post-hook": hook}}})
    host = Host(warehouse, MODELS | {"dbt_project.yml": project_file(rest=settings)})
    command = [DBT, "run", *PACKAGE, "--project-dir", host.folder, "--profiles-dir", warehouse.folder]
    runs = [subprocess.Popen([*command, "--target-path", name], stdout=subprocess.PIPE, text=True) for name in "ab"]
    logs = [run.communicate()[0][-2000:] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], logs
    assert verdicts(warehouse.impact("a")) == {"b": "breaks"}
    assert warehouse.rows(f"select has_table_privilege('{role}', '{{g}}.lineage_impact', 'select')") == [(True,)]
    assert warehouse.rows(f"select count(*) from {log} where name = 'lineage_impact'") == [(2,)]


@pytest.mark.engines("postgres")
def test_a_run_that_fails_half_way_leaves_the_graph_as_it_was(warehouse):
    """dbt-postgres would go on without a transaction after the commit that records the host."""
    settings = "vars: {lineage_max_hops: 1}\nquoting: {database: false, schema: false, identifier: false}"
    host = Host(warehouse, MODELS | {"dbt_project.yml": project_file(rest=settings)})
    host.dbt("run", *PACKAGE)
    before = warehouse.public(without=BUILD_TIMES)
    host.write({"models/c.sql": "select id from {{ ref('b') }}"})
    assert "longer than 1 hops" in host.try_dbt("run", *PACKAGE).log
    assert warehouse.public(without=BUILD_TIMES) == before


@pytest.mark.engines("postgres")
def test_the_host_s_view_on_the_graph_is_made_again_with_it(warehouse):
    view = {"models/mine.sql": "select * from {{ ref('lineage_impact') }}", "dbt_project.yml": project_file()}
    host = Host(warehouse, MODELS | view)
    host.dbt("run")
    host.dbt("run", "--full-refresh")
    assert warehouse.rows(f"select root_name, name from {warehouse.schema}.mine") == [("a", "b")]


def test_a_partial_run_leaves_a_whole_graph_and_a_full_refresh_loses_nothing(host):
    history = ["lineage_nodes_history", "lineage_edges_history"]
    before = host.warehouse.public(names=history)
    for selector in ("+lineage_edges_history", "lineage_hubs lineage_owners"):
        host.dbt("run", "--select", selector)
        assert verdicts(host.impact("a")) == {"b": "breaks"}
    host.dbt("run", *PACKAGE, "--full-refresh")
    assert verdicts(host.impact("a")) == {"b": "breaks"}
    assert host.warehouse.public(names=history) == before


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{select: []}", "Name a table or a column"),
        ("{select: a, change: timing, delay: 5}", "needs a delay with its unit"),
        ("{select: a, delay: 2h}", "delay belongs to a timing change"),
        ("{select: a, fail_on: 'breaks:huge'}", "must be one of critical"),
        ("{select: a, chang: drop}", "impact has no argument chang"),
        ("{select: a, change: explode}", "change must be one of"),
        ("{select: a, depth: -1}", "depth must be a whole number"),
    ],
)
def test_bad_arguments(host, arguments, message):
    outcome = host.try_dbt("run-operation", "impact", "--args", arguments)
    assert not outcome.success
    assert message in outcome.log


@pytest.mark.engines("duckdb")
def test_an_empty_build_passes_where_there_is_no_graph_and_records_nothing(warehouse):
    host = Host(warehouse, MODELS | {"dbt_project.yml": project_file()})
    host.dbt("build", "--empty")
    assert "No graph has been built" in warehouse.lineage("impact", "a").err
    assert "Add lineage_loads to the run" in host.try_dbt("run", "--select", "lineage_assets").log
    host.dbt("run")
    assert verdicts(host.impact("a")) == {"b": "breaks"}


@pytest.mark.engines("duckdb")
def test_a_materialization_for_all_packages_is_refused_with_its_remedy(warehouse):
    host = Host(warehouse, MODELS | {"dbt_project.yml": project_file(rest="models: {+materialized: table}")})
    outcome = host.try_dbt("run", *PACKAGE)
    assert not outcome.success
    assert "Move that line under `models: host:`" in outcome.log


@pytest.mark.engines("duckdb")
def test_install_from_git(warehouse, monkeypatch):
    host = Host(warehouse, MODELS | {"dbt_project.yml": project_file()})
    repository = (host.folder / "dbt_packages/lineage_graph").rename(warehouse.folder / "repository")
    identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Release"], ["tag", "0.1.0"]):
        subprocess.run(["git", *command], cwd=repository, check=True, capture_output=True)
    host.write({"packages.yml": f"packages: [{{git: '{repository.as_uri()}', revision: 0.1.0}}]"})
    monkeypatch.chdir(host.folder)  # which `dbt deps` does, and does not undo
    host.dbt("deps")
    host.dbt("run")
    assert "  b  [breaks]" in host.dbt("run-operation", "impact", "--args", "{select: a}").printed
