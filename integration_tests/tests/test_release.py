"""What an earlier release stored opens whole, and what was written against it still works. Additions are allowed."""

import json
import re
import subprocess
import sys
from pathlib import Path

import click
import jinja2
import pytest

from harness.host import Host, project_file, verdicts
from harness.release import (
    FOLDER,
    SURFACE,
    copy_inputs,
    cut_to,
    recorded,
    restore_build,
    restore_raw,
    take_back_to_its_layout,
)
from harness.warehouse import PUBLIC, REPORT_SCHEMA, lineage
from lineage_graph import cli
from lineage_graph.package import PACKAGE_DIR
from lineage_graph.store.raw import column_types

needs_no_engine = pytest.mark.engines("duckdb")
ANSWERS, REPORTS = recorded("public.json"), recorded("reports.json")
# How each engine's catalog spells the documented types.
SPELLINGS = {
    "varchar": "varchar|character varying|text",
    "integer": "integer|bigint|number",
    "timestamp": "timestamp.*",
}


@pytest.fixture(scope="module")
def opened(new_warehouse):
    warehouse = new_warehouse()
    restore_raw(warehouse)
    warehouse.run("refresh")
    return warehouse


def answers(warehouse, names=ANSWERS):
    return {
        name: sorted(([row[column] for column in ANSWERS[name]["columns"]] for row in rows), key=repr)
        for name, rows in warehouse.public(names=names).items()
    }


def pinned(names=ANSWERS):
    return {name: sorted(ANSWERS[name]["rows"], key=repr) for name in names}


def catalog(warehouse):
    query = """
        select lower(table_name), lower(column_name), lower(data_type) from information_schema.columns
        where lower(table_schema) = '{g}'
    """
    return {(table, column): kind for table, column, kind in warehouse.rows(query)}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_public_relation_has_the_rows_that_it_had(opened, name):
    assert answers(opened, [name]) == pinned([name])


@pytest.mark.parametrize("question", REPORTS)
def test_a_report_says_what_it_said(opened, question):
    outcome = opened.lineage("impact", *question.split(), "--format", "json")
    assert outcome.out, outcome.err
    given = {"exit_code": outcome.code, "report": json.loads(outcome.out)}
    assert cut_to(REPORTS[question], given) == REPORTS[question]


def test_its_history_answers_for_each_day(opened):
    """On day 1, mart was `select id, amount from stg`. On day 2 it lost amount. Ann reads it."""
    first_day = min(row[7] for row in recorded("raw.json")["lineage_raw_loads"]["rows"] if row[3] == "dbt")[:10]
    assert verdicts(opened.impact("stg.amount")).keys() & {"mart", "board"} == set()
    report = opened.impact("stg.amount", "--as-of", first_day)
    assert verdicts(report) == {"mart": "breaks", "board": "blocked", "Ann Sample": "blocked"}
    assert {each["email"] for each in report["notify"]} == {"sample@example.com", "ann@example.com"}


def test_a_graph_that_it_built_answers_before_it_is_built_again(warehouse):
    restore_raw(warehouse)
    warehouse.run("refresh")
    take_back_to_its_layout(warehouse)
    warehouse.execute("alter table {g}.lineage_builds add column definition varchar")
    warehouse.execute("insert into {g}.lineage_builds values ('lineage_keyed_edges', 1, null, 'of a later release')")
    for question, answer in REPORTS.items():
        outcome = warehouse.lineage("impact", *question.split(), "--format", "json")
        assert outcome.out, outcome.err
        assert cut_to(answer["report"], json.loads(outcome.out)) == answer["report"], question


def test_a_graph_that_it_built_is_upgraded_in_place(opened, warehouse):
    restore_raw(warehouse)
    restore_build(warehouse)
    warehouse.run("refresh")
    assert answers(warehouse) == pinned()
    assert catalog(warehouse).keys() == catalog(opened).keys()


def test_loading_what_it_loaded_stores_and_changes_nothing(warehouse, tmp_path):
    """So each feed still names and hashes its content as it did."""
    restore_raw(warehouse)
    inputs = copy_inputs(tmp_path)
    counted = "select count(*) from {g}.lineage_raw_resources"
    before = warehouse.rows(counted)
    files = ["--sql", f"etl={inputs / 'etl'}", "--dags", f"dags={inputs / 'dags'}", "--dialect", "snowflake"]
    warehouse.run("load", inputs / "dbt", "--jobs", 1)
    warehouse.run("load-warehouse", *files, "--default-schema", "lineage_test.shop", "--jobs", 1)
    warehouse.run("load-openlineage", inputs / "events.jsonl", "--jobs", 1)
    warehouse.run("refresh")
    assert warehouse.rows(f"{counted} where field_hashes is null") == before  # dbt's are stored once more, with these
    history = ["lineage_nodes_history", "lineage_edges_history", "lineage_changes"]
    assert answers(warehouse, history) == pinned(history)


@pytest.mark.engines("duckdb", "postgres")
def test_its_graph_gains_tags_from_artifacts_and_that_is_no_change(warehouse, tmp_path):
    restore_raw(warehouse)
    restore_build(warehouse)
    warehouse.run("refresh")
    unread = warehouse.run("tags").out
    assert "cannot tell yet" in unread and "a release that read no tags" in unread
    folder = copy_inputs(tmp_path) / "dbt"
    manifest = json.loads((folder / "manifest.json").read_text())
    (stg,) = (each for each in manifest["nodes"].values() if each["name"] == "stg")
    stg["columns"] = {"id": {"name": "id", "tags": ["pii"]}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    warehouse.run("refresh", folder)
    assert "mart" in [
        each["name"] for each in json.loads(warehouse.run("tags", "pii", "--format", "json").out)["tables"]
    ]
    assert answers(warehouse, ["lineage_changes"]) == pinned(["lineage_changes"])


@pytest.mark.engines("duckdb")
def test_its_graph_gains_tags_from_dbt_run_as_from_artifacts(warehouse):
    restore_raw(warehouse)
    restore_build(warehouse)
    properties = """
models:
  - name: a
    config: {tags: [Nightly], meta: {since: 2026-01-01}}
    columns:
      - {name: Mail, description: "It's \\\\ é", config: {tags: [PII], meta: {level: [2, Top], sensitive: true}}}
      - {name: n, config: {meta: {lineage_clears: pii}}}
"""
    files = {"models/a.sql": "select 'x' as mail, 1 as n", "models/b.sql": "select mail from {{ ref('a') }}"}
    settings = project_file(rest="vars: {lineage_meta_tags: [level, since]}")
    host = Host(warehouse, files | {"models/_a.yml": properties, "dbt_project.yml": settings})
    host.dbt("run")
    query = "select tag, evidence from {g}.lineage_tags where node_id like '%.b'"
    assert sorted(warehouse.rows(query)) == [
        (tag, "inferred") for tag in ("level:2", "level:top", "pii", "since:2026-01-01")
    ]
    stored = warehouse.rows("select count(*) from {g}.lineage_raw_annotations")
    warehouse.run("refresh", host.target)
    assert {tag for tag, evidence in warehouse.rows(query) if evidence == "parsed"} == {"level:2", "level:top", "pii"}
    assert warehouse.rows("select count(*) from {g}.lineage_raw_annotations") == stored == [(7,)]
    assert warehouse.rows("select * from {g}.lineage_changes where subject = 'tag'") == []


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_diff_against_its_analyses_finds_only_real_changes(warehouse, tmp_path, is_reloaded):
    """The comment makes this release read each model again, so its fingerprints meet the stored ones."""
    restore_raw(warehouse)
    folder = copy_inputs(tmp_path) / "dbt"
    warehouse.run("refresh", *[folder] * is_reloaded)
    manifest = json.loads((folder / "manifest.json").read_text())
    models = {each["name"]: each for each in manifest["nodes"].values() if each["resource_type"] == "model"}

    def changes_after(edit, *names):
        for name in names:
            models[name]["compiled_code"] = edit(models[name]["compiled_code"])
        (folder / "manifest.json").write_text(json.dumps(manifest))
        report = json.loads(warehouse.run("diff", folder, "--format", "json").out)
        return [(each["name"], each["change"]) for each in report["changes"]]

    assert changes_after(str) == []
    assert changes_after(lambda sql: f"-- a comment\n{sql}", *models) == []
    assert changes_after(lambda sql: f"{sql}\nlimit 5", "mart") == [("mart", "rows")]


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.parametrize("by_loader", [False, True])
def test_a_column_that_an_older_format_lacks_is_added(warehouse, tmp_path, by_loader):
    restore_raw(warehouse, format_version=0, without="url")
    warehouse.run(*(["load", copy_inputs(tmp_path) / "dbt"] if by_loader else ["refresh"]))
    columns = {column for table, column in catalog(warehouse) if table == "lineage_raw_resources"}
    assert columns == set(column_types("resources"))


@needs_no_engine
def test_a_newer_format_is_refused(warehouse):
    restore_raw(warehouse, format_version=99)
    refused = warehouse.lineage("load", FOLDER / "inputs/dbt")
    assert "has format 99, but this release knows only 3. Upgrade" in refused.err
    outcome = Host(warehouse, {"dbt_project.yml": project_file()}).try_dbt("run")
    assert (outcome.success, "has format 99" in outcome.log) == (False, True)


def test_public_columns_keep_their_types(opened):
    assert cut_to(SURFACE["relations"], PUBLIC) == SURFACE["relations"]
    built = catalog(opened)
    assert [
        (table, column, built.get((table, column)))
        for table, columns in SURFACE["relations"].items()
        for column, kind in columns.items()
        if not re.fullmatch(SPELLINGS.get(kind, kind), built.get((table, column), "missing"))
    ] == []


def described(parameter):
    return {
        "choices": list(getattr(parameter.type, "choices", ())),
        "default": parameter.default,
        "is_flag": getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "required": parameter.required,
    }


@needs_no_engine
@pytest.mark.parametrize("command", SURFACE["commands"])
def test_a_command_keeps_its_flags(command):
    flags = {
        name if isinstance(parameter, click.Option) else "argument": described(parameter)
        for parameter in cli.lineage.get_command(None, command).params
        for name in parameter.opts
    }
    for name, was in SURFACE["commands"][command].items():
        now = flags[name] | {"choices": [each for each in was.get("choices", ()) if each in flags[name]["choices"]]}
        kept = {key: value for key, value in was.items() if key not in ("required", "envvar")}  # checked below
        assert cut_to(kept, now) == kept, name
    required = {name for name, was in SURFACE["commands"][command].items() if was.get("required")}
    assert {name for name, now in flags.items() if now["required"]} <= required


@needs_no_engine
@pytest.mark.parametrize(
    "command",
    ["diff dbt", "impact stg", "load dbt", "load-openlineage events.jsonl", "load-warehouse", "refresh", "retire shop"],
)
def test_a_variable_still_stands_for_its_flag(command, warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(copy_inputs(tmp_path))
    monkeypatch.setenv("DBT_PROFILES_DIR", str(warehouse.folder))
    monkeypatch.setenv("DBT_PROFILE", "retail")
    flags = SURFACE["commands"][command.split()[0]]
    for flag, variable in ((flag, was["envvar"]) for flag, was in flags.items() if "envvar" in was):
        by_flag = lineage(*command.split(), flag, "mistyped")
        assert (by_flag.code, "mistyped" in by_flag.err) == (2, True), by_flag.err
        with monkeypatch.context() as environment:
            environment.setenv(variable, "mistyped")
            assert lineage(*command.split()) == by_flag, variable


def source(*patterns):
    return "\n".join(file.read_text() for pattern in patterns for file in PACKAGE_DIR.glob(pattern))


@needs_no_engine
@pytest.mark.parametrize("macro", SURFACE["macros"])
def test_a_documented_macro_keeps_its_arguments(macro):
    def signature(text):
        node = jinja2.Environment().parse(f"{{% macro it({text}) %}}{{% endmacro %}}").body[0]
        defaults = [default.as_const() for default in node.defaults]
        needed = len(node.args) - len(defaults)
        return needed, list(zip((each.name for each in node.args), [...] * needed + defaults, strict=True))

    needed, was = signature(", ".join(SURFACE["macros"][macro]))
    (arguments,) = re.findall(rf"macro {macro}\((.*?)\) -?%}}", source("macros/**/*.sql"), re.DOTALL)
    needed_now, now = signature(arguments)
    assert (needed_now, now[: len(was)]) == (needed, was)


@needs_no_engine
def test_each_var_and_environment_variable_is_still_read_and_documented():
    """Other tests show what each does."""
    code = source("macros/**/*.sql", "models/**/*.*", "scripts/lineage_graph/**/*.py")
    read = set(re.findall(r"""['"](lineage_\w+|DBT_\w+)['"]""", code))
    read |= {f"lineage_{file.stem}_seed" for file in (FOLDER / "inputs/seeds").iterdir() if "'_seed'" in code}
    read |= {was.get("envvar") for was in SURFACE["commands"]["impact"].values()}  # tried above
    assert {*SURFACE["vars"], *SURFACE["environment"]} - read == set()
    assert set(SURFACE["vars"]) - set(re.findall(r"lineage_\w+", source("docs/*.md"))) == set()


@needs_no_engine
def test_the_reports_schema_keeps_its_keys():
    for path, was in SURFACE["report_keys"].items():
        schema = REPORT_SCHEMA
        for key in path.split("."):
            holder = schema.get("items", schema)
            assert key in holder["required"], path
            schema = holder["properties"][key]
        assert set(was) <= set(schema["enum"]) if "enum" in schema else schema["type"] == was, path


@needs_no_engine
def test_parse_prints_what_it_printed():
    command = [Path(sys.executable).with_name("lineage"), "parse", FOLDER / "inputs/dbt", "--jobs", "1"]
    lines = list(map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()))
    was = list(map(json.loads, (FOLDER / "parsed.jsonl").read_text().splitlines()))
    assert (cut_to(was, lines), list(was[0])) == (was, SURFACE["parse_keys"])
