"""The `lineage` command on bad input: one clear line, exit 2, and nothing half loaded."""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from typing import get_args

import pytest

from harness.warehouse import lineage
from lineage_graph.cli import questions
from lineage_graph.diff.proposal import Effect, Verdict
from lineage_graph.store.macros import package_macros
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb")
SECRET = "hunter2-secret"


@pytest.fixture
def artifacts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    p = Sketch()
    p.table("src", "id")
    p.select("stg", "select id from {src}")
    return p.saved(tmp_path / "target")


def refusal(*arguments):
    outcome = lineage(*arguments)
    assert (outcome.code, outcome.out, len(outcome.err.splitlines())) == (2, "", 1), outcome.err
    assert SECRET not in outcome.err
    return outcome.err


def with_profile(folder, **output):
    (folder / "profiles.yml").write_text(json.dumps({"shop": {"target": "prod", "outputs": {"prod": output}}}))


def test_a_bad_file_creates_no_graph(artifacts, tmp_path):
    (artifacts / "catalog.json").write_text('{"metadata"')
    assert "catalog.json cannot be read" in refusal("refresh", artifacts, "--duckdb", "graph.duckdb")
    assert "does not exist" in refusal("impact", "stg", "--duckdb", "graph.duckdb")
    assert not (tmp_path / "graph.duckdb").exists()


def test_an_unreachable_warehouse(artifacts, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        where = {"host": "127.0.0.1", "port": closed.getsockname()[1], "dbname": "d", "schema": "s", "retries": 0}
        with_profile(tmp_path, type="postgres", user="u", password=SECRET, **where)
        assert "Cannot connect to Postgres" in refusal("load", artifacts)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ({"type": "bigquery"}, "can live on DuckDB, Postgres or Snowflake"),
        ({"type": "duckdb", "path": "{{ env_var('NOT_SET_ANYWHERE') }}"}, "NOT_SET_ANYWHERE"),
        ({"type": "duckdb", "path": "no/such/folder.duckdb"}, "does not exist"),
        ({"type": "duckdb"}, "in memory"),
        (
            {
                "type": "postgres",
                "password": [SECRET],
                "host": "h",
                "user": "u",
                "port": 1,
                "dbname": "d",
                "schema": "s",
            },
            "invalid",
        ),
    ],
)
def test_a_profile_that_cannot_be_used(artifacts, tmp_path, output, message):
    with_profile(tmp_path, **output)
    assert message in refusal("load", artifacts)


@pytest.mark.parametrize("options", [[], ["--profile", "shop"]])
def test_broken_yaml_is_not_quoted(artifacts, tmp_path, options):
    (tmp_path / "profiles.yml").write_text(f"shop:\n  password: {SECRET}\n oops: [")
    assert "YAML" in refusal("load", artifacts, *options)


def test_wrong_options(artifacts, tmp_path):
    with_profile(tmp_path, type="duckdb", path="graph.duckdb")
    assert "Rename" in refusal("load", artifacts, "--duckdb", "main.duckdb")
    assert "no profiles.yml" in refusal("load", artifacts, "--profiles-dir", artifacts)
    assert "'nope'" in refusal("load", artifacts, "--target", "nope")
    assert "SCHEMA or DATABASE.SCHEMA" in refusal("load", artifacts, "--schema", "a; drop")
    assert "not a DuckDB database" in refusal("load", artifacts, "--duckdb", artifacts / "catalog.json")


def test_the_projects_own_profile_is_never_swapped_for_another(artifacts, tmp_path):
    with_profile(tmp_path, type="duckdb", path="graph.duckdb")
    (tmp_path / "dbt_project.yml").write_text("profile: missing")
    assert "missing" in refusal("load", artifacts)


@contextmanager
def held_open(arguments):
    hold = f"import duckdb; db = duckdb.connect({arguments}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield


def test_a_locked_file(artifacts):
    with held_open("'graph.duckdb'"):
        assert "locked by another process" in refusal("load", artifacts, "--duckdb", "graph.duckdb")


def test_the_schema_setting_and_an_awkward_file_name(artifacts, monkeypatch):
    monkeypatch.setenv("DBT_LINEAGE_SCHEMA", "Meta")
    assert "my graph-1.meta." in lineage("refresh", artifacts, "--duckdb", "my graph-1.v2.duckdb").err
    with held_open("'my graph-1.v2.duckdb', read_only=True"):
        assert "stg  [breaks]" in lineage("impact", "raw.src", "--duckdb", "my graph-1.v2.duckdb").out
    assert "No graph has been built in other" in refusal(
        "impact", "stg", "--duckdb", "my graph-1.v2.duckdb", "--schema", "other"
    )


def test_the_demo(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "is not an earlier demo" in refusal("demo", "--dir", tmp_path)
    outcome = lineage("demo", "--dir", tmp_path / "demo")
    assert outcome.code == 0, outcome.err
    assert "revenue_dashboard  [blocked]" in outcome.out
    for superset in ("Net revenue by store  [breaks]", "Store performance  [breaks]", "[ ] Sample Store Analyst"):
        assert superset in outcome.out


def test_the_choices_and_the_help_agree_with_the_registry():
    """They are written out, so that the command starts without reading a macro."""
    options, registry = {each.name: each for each in questions.impact.params}, package_macros()
    changes = [name for name, change in registry.changes().items() if not change.get("is_found_only")]
    assert list(options["change"].type.choices) == changes
    assert options["fail_on"].help.endswith(f"Strongest first: {', '.join(registry.gate_levels())}.")
    assert {*get_args(Effect)} <= {*changes}
    assert [name for name in registry.verdicts() if name in get_args(Verdict)] == list(get_args(Verdict))
