"""Every field of dbt's manifest counts unless the docs call it harmless, and what belongs to no resource counts too."""

import json
import re
from copy import deepcopy

import pytest
from dbt.artifacts.schemas.manifest import WritableManifest

from lineage_graph.diff.find_proposal import find_proposal
from lineage_graph.feeds.dbt.project import read_project
from lineage_graph.feeds.dbt.settings import ProjectSettings
from lineage_graph.package import PACKAGE_DIR
from lineage_graph.sql.workers import Workers
from lineage_graph.store.macros import package_macros
from support.sketch import Sketch

SECTIONS = "nodes sources exposures metrics semantic_models saved_queries unit_tests functions".split()  # noqa: SIM905
HARMLESS = (PACKAGE_DIR / "docs/gate-reference.md").read_text().split("\n## What is harmless")[1].split("\n#")[0]
LISTED = set(re.findall(r"`(\w+)`", HARMLESS))


def alternatives(schema):
    inner = [each for key in ("anyOf", "oneOf") for part in schema.get(key, ()) for each in alternatives(part)]
    return inner or [schema]


def kinds():
    """Each kind of resource in dbt's own schema, with its section and its fields."""
    for section in SECTIONS:
        members = alternatives(WritableManifest.json_schema()["properties"][section])[0]["additionalProperties"]
        for each in alternatives(members):
            kind = each["properties"]["resource_type"]
            name = kind.get("const") or {"semantic_models": "semantic_model", "unit_tests": "unit_test"}[section]
            if name not in ("analysis", "sql_operation") and (name, section) != ("function", "nodes"):
                yield pytest.param(section, name, each["properties"], id=each["title"])


def sample(schema):
    """A value of that shape which is not its default."""
    schema = next((each for each in alternatives(schema) if each.get("type") != "null"), schema)
    if "enum" in schema:
        return next(each for each in reversed(schema["enum"]) if each != schema.get("default"))
    if schema.get("type") == "array":
        return [sample(schema.get("items", {}))]
    if "properties" in schema:
        wanted = schema.get("required") or list(schema["properties"])
        return {name: sample(schema["properties"][name]) for name in wanted if name != "_extra"}
    if schema.get("type") == "object":
        inner = schema.get("additionalProperties")
        return {"other": sample(inner if isinstance(inner, dict) else {})}
    return {"boolean": not schema.get("default"), "integer": 7, "number": 7}.get(schema.get("type"), "other")


def shop(schema="s"):
    p = Sketch(schema=schema)
    p.table("src", "id amount", schema="raw")
    p.select("stg", "select id, amount from {src}")
    p.select("mart", "select id from {stg}")
    p.select("apart", "select 1 as one")
    p.dashboard("board", "mart")
    return p


def add_macro(p, name, body, package="shop", path="macros/m.sql"):
    macro = {"name": name, "package_name": package, "original_file_path": path, "macro_sql": body}
    p.manifest.setdefault("macros", {})[f"macro.{package}.{name}"] = macro


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as started:
        yield started


@pytest.fixture
def propose(tmp_path, workers, monkeypatch):
    monkeypatch.setattr("lineage_graph.diff.find_proposal.require_current", lambda *_: None)  # a sketch has no files

    def propose(base, branch, variables=(None, None)):
        """With `variables`, each side lies in a project of its own."""
        for name, each, values in zip(("base", "branch"), (base, branch), variables, strict=True):
            (tmp_path / name).mkdir(exist_ok=True)
            if values is not None:
                (tmp_path / name / "dbt_project.yml").write_text(json.dumps({"name": "shop", "vars": values}))
            each.saved(tmp_path / name / "target")
        folders = tmp_path / "branch/target", tmp_path / "base/target"
        return find_proposal(*folders, None, lambda _: {}, workers, bind=False)

    return propose


def found(proposal):
    return {each.name: each.verdict for each in proposal.found}


@pytest.mark.parametrize(("section", "kind", "fields"), list(kinds()))
def test_each_field_and_config_is_reported_or_listed_as_harmless(propose, section, kind, fields):
    base = shop()
    node = base.resource(section, kind, "thing", ["stg"] * (kind not in ("seed", "source")), source_name="raw")
    if kind in ("model", "snapshot", "test"):
        node["compiled_code"] = "select 1 as one"
    node |= {"operation": {"raw_code": "select 1"}, "unit_test": {"given": [{"input": "source('raw', 'src')"}]}}.get(
        kind, {}
    )
    configs = next((each["properties"] for each in alternatives(fields["config"]) if "properties" in each), {})
    edits = [(name, schema, False) for name, schema in fields.items() if name != "config"]
    edits += [(name, schema, True) for name, schema in configs.items() if name != "_extra"]
    edits += [("invented", {}, False), ("invented", {}, True)]
    missed = []
    edits = [each for each in edits if not (each[2] and kind == "operation")]
    for name, schema, is_config in edits:
        is_placing = is_config and name in ("database", "schema", "alias")
        if name not in LISTED or is_placing or (name == "type" and kind != "exposure"):
            branch = deepcopy(base)
            edited = branch.node("thing")
            (edited["config"] if is_config else edited)[name] = sample(schema)
            if is_placing:
                edited["relation_name"] = '"db"."s"."other"'
            proposal = propose(base, branch)
            details = " ".join(str(getattr(each, "detail", "")) for each in proposal.changes)
            missed += [] if name in details else [("config." if is_config else "") + name]
            if name == "invented":
                assert found(proposal) == {"raw.thing" if kind == "source" else "thing": "may_break"}
    assert missed == []


def test_the_docs_list_all_that_the_package_calls_harmless():
    assert {name for names in package_macros().harmless_fields().values() for name in names} <= LISTED


def test_an_invented_field_of_a_column_or_of_the_manifest_counts(propose):
    base, branch = shop(), shop()
    branch.node("stg")["columns"] = {"id": {"name": "id", "description": "The key.", "masking_policy": "hide"}}
    branch.node("apart")["columns"] = {"one": {"name": "one", "description": "One.", "data_type": "int", "tags": ["a"]}}
    assert found(propose(base, branch)) == {"stg": "may_break"}
    branch = shop()
    branch.manifest["policies"] = {"p": {"kind": "row"}}
    assert found(propose(base, branch)) == {"shop": "may_break", "stg": "may_break", "apart": "may_break"}


@pytest.mark.parametrize(
    ("name", "doubted"),
    [
        ("duckdb__create_table_as", {"stg", "apart"}),
        ("materialization_view_duckdb", {"mart"}),
        ("duckdb__list_schemas", {"stg", "mart", "apart"}),
        ("snowflake__create_table_as", set()),
        ("duckdb__dateadd", set()),
    ],
)
def test_an_override_of_one_of_dbt_s_macros_reaches_what_is_built_with_it(propose, name, doubted):
    base = shop()
    base.node("mart")["config"]["materialized"] = "view"
    add_macro(base, "materialization_table_default", "{{ create_table_as(sql) }}", "dbt")
    add_macro(base, "create_table_as", "{{ adapter.dispatch('create_table_as', 'dbt')(sql) }}", "dbt")
    add_macro(base, "list_schemas", "select 1", "dbt")
    add_macro(base, "dateadd", "1", "dbt", "macros/utils/dateadd.sql")
    branch = deepcopy(base)
    add_macro(branch, name, "select 2")
    assert set(found(propose(base, branch))) == set(found(propose(branch, base))) == doubted


def moves(proposal):
    return {each.name: each.is_unsure for each in proposal.changes if each.effect == "rename"}


def test_a_naming_macro_moves_exactly_what_differs_where_the_target_has_no_say(propose):
    base, branch = shop(), shop("dev")
    add_macro(branch, "generate_alias_name", "{{ node.name | replace('mart', 'fact') }}")
    branch.node("mart")["relation_name"] = '"db"."dev"."fact"'
    proposal = propose(base, branch)
    assert (moves(proposal), proposal.freed) == ({"mart": False}, [])


def test_a_naming_macro_on_the_target_may_move_any_table_but_only_when_it_is_edited(propose):
    base, branch = shop(), shop("dev")
    for each in (base, branch):
        add_macro(each, "generate_schema_name", "{{ 'a' if target.name == 'prod' else target.schema }}")
    assert propose(base, branch).changes == []
    add_macro(branch, "generate_schema_name", "{{ 'b' if target.name == 'prod' else target.schema }}")
    proposal = propose(base, branch)
    assert moves(proposal) == {"stg": True, "mart": True, "apart": True}
    assert proposal.freed == [("db.s.stg", "db.s.mart")]


def test_a_table_that_leaves_its_neighbours_has_moved(propose):
    branch = shop("dev")
    branch.node("mart")["relation_name"] = '"db"."elsewhere"."mart"'
    assert moves(propose(shop(), branch)) == {"mart": False}


@pytest.mark.parametrize(("when", "doubted"), [("start", {"stg", "apart"}), ("end", {"mart"})])
def test_a_hook_of_the_run(propose, when, doubted):
    base, branch, name = shop(), shop(), f"shop-on-run-{when}-0"
    branch.resource("nodes", "operation", name, [], raw_code="delete from s.mart")
    assert found(propose(base, branch)) == dict.fromkeys({name, *doubted}, "may_break")
    assert propose(branch, branch).changes == []


@pytest.mark.parametrize(
    ("variables", "body", "stops"),
    [
        (({"least": 1, "idle": 1}, {"least": 1, "idle": 2}), "1", False),
        (({"least": 1}, {"least": 2}), "1", True),
        (({"shop": {"least": 1}}, {"shop": {"least": 2}}), "1", True),
        (({"least": 1}, {"least": 1}), "2", True),
        ((None, {"least": 1}), "1", True),
    ],
)
def test_a_model_that_was_not_compiled_stops_a_gate_if_its_vars_or_macros_may_differ(propose, variables, body, stops):
    base, branch = shop(), shop()
    for each, text in (base, "1"), (branch, body):
        add_macro(each, "outer", "{{ inner() }} + {{ var('least') }}")
        add_macro(each, "inner", text)
        each.node("mart")["raw_code"] = "select {{ shop.outer() }} as id"
    branch.uncompile("mart")
    assert {each.name for each in propose(base, branch, variables).unanalysed} == ({"mart"} if stops else set())


@pytest.mark.parametrize(
    ("sql", "verdict"),
    [
        ("select id from {src}", "may_break"),
        ("select id, amount, 1 as one from {src}", "may_change"),
        ("select id, amount from {src} where id > 0", "may_break"),
    ],
)
def test_a_macro_that_inspects_an_edited_table_saw_the_old_one(propose, sql, verdict):
    base, branch = shop(), shop()
    branch.select("stg", sql)
    for each in (base, branch):
        call = "run_query" if "where" in sql else "adapter.get_columns_in_relation"
        each.select("mart", "select id, amount from {stg}")["raw_code"] = f"select {{{{ {call}(ref('stg')) }}}}"
    assert found(propose(base, branch)) == {"mart": verdict}


@pytest.mark.parametrize(
    "config",
    [
        {"post-hook": [{"sql": "create secret (type s3, secret 'SEKRET')"}]},
        {"pre-hook": [{"sql": "alter user u password = $$SEKRET$$ -- SEKRET"}]},
        {"pre-hook": [{"sql": 'set s3_secret_access_key = "SEKRET"; set token = SEKRET /* SEKRET */'}]},
        {"sql_header": "attach 'postgres://u:SEKRET@h/db'; select 'it\\'s SEKRET"},
        {"location": "https://u:SEKRET@h/x.csv"},
        {"location": "s3://b/x?X-Amz-Signature=SEKRET"},
        {"conn": "host=h password=SEKRET"},
        {"api": "sk-live-SEKRET"},
        {"api_token": "SEKRET"},
        {"options": {"password": "SEKRET"}},
        {"options": [{"access_key": "SEKRET"}]},
        {"query_tag": "SEKRET"},
    ],
)
def test_no_setting_shows_a_secret(tmp_path, config):
    p = shop()
    p.node("stg")["config"] |= config
    p.node("stg")["raw_code"] = "{{ config(query_tag=env_var('TAG')) }} select 1"
    settings = ProjectSettings(read_project(p.saved(tmp_path))).by_id["model.shop.stg"]
    assert any(name.startswith(next(iter(config))) for name in settings)
    assert "sekret" not in repr(settings).lower()
