"""Which tags a dbt resource declares, wherever a release of dbt puts them."""

import json

import pytest

from lineage_graph.errors import LineageError
from lineage_graph.feeds.dbt.annotations import annotations_of
from lineage_graph.feeds.dbt.project import read_project
from lineage_graph.feeds.dbt.project_files import ProjectFiles
from lineage_graph.store.macros import Macros
from support.sketch import Sketch


def declared(node, **variables):
    macros = Macros(variables=variables)
    return macros.resource_tags(node, macros.meta_tag_keys())


@pytest.mark.parametrize(
    ("column", "tags"),
    [
        ({"tags": ["PII", "pii", " "], "config": {"tags": "Contact  details"}}, ["contact details", "pii"]),
        ({"meta": {"PII": True, "sensitive": "Yes", "owner": "ann"}}, ["pii", "sensitive"]),
        ({"meta": {"pii": False, "phi": "no", "sensitive": None, "contains_pii": 0, "classification": ""}}, []),
        ({"meta": {"pii": True}, "config": {"meta": {"pii": False}}}, []),
        ({"config": {"meta": {"classification": ["Secret", 3]}}}, ["classification:3", "classification:secret"]),
        ({"meta": {"pii": {"kind": "email"}}}, ["pii"]),
        ({"meta": "damaged", "config": ["damaged"], "tags": None}, []),
    ],
)
def test_a_columns_tags(column, tags):
    assert declared({"columns": {"c": column}}) == [("c", "tag", tag) for tag in tags]


def test_a_table_has_its_sources_meta():
    source = {"source_meta": {"pii": True, "phi": True}, "meta": {"phi": False}, "tags": ["hourly"]}
    assert declared(source) == [("", "label", "hourly"), ("", "tag", "pii")]


@pytest.mark.parametrize(
    ("value", "tags"), [("PII, phi", ["phi", "pii"]), (["pii"], ["pii"]), (True, ["*"]), (False, [])]
)
def test_what_a_column_clears(value, tags):
    assert declared({"columns": {"c": {"meta": {"lineage_clears": value}}}}) == [("c", "clears", tag) for tag in tags]


@pytest.mark.parametrize(("setting", "tags"), [("Level, x", ["level:top"]), (["level"], ["level:top"]), ([], [])])
def test_a_var_chooses_the_keys(setting, tags):
    node = {"meta": {"level": "top", "pii": True}}
    assert declared(node, lineage_meta_tags=setting) == [("", "tag", tag) for tag in tags]


@pytest.mark.parametrize("setting", [True, {"pii": True}, "[pii]", "{{ env_var('UNSET') }}"])
def test_a_var_that_is_no_list_of_keys_is_refused(setting):
    with pytest.raises(LineageError, match="lineage_meta_tags must be a list"):
        declared({}, lineage_meta_tags=setting)


@pytest.mark.parametrize(
    ("own_vars", "tag"),
    [
        (None, "command"),
        ({}, "pii"),
        ({"lineage_meta_tags": ["own"]}, "own"),
        ({"lineage_meta_tags": ["own"], "lineage_graph": {"lineage_meta_tags": "scoped"}}, "scoped"),
    ],
)
def test_the_project_beside_the_artifacts_has_the_say(tmp_path, own_vars, tag):
    p = Sketch()
    p.table("src", "id")["meta"] = dict.fromkeys(["command", "pii", "own", "scoped"], True)
    p.select("lineage_nodes", "select 1")["package_name"] = "lineage_graph"
    if own_vars is not None:
        (installed := tmp_path / "dbt_packages/lineage_graph").mkdir(parents=True)
        (installed / "dbt_project.yml").write_text("name: lineage_graph")
        (tmp_path / "dbt_project.yml").write_text(json.dumps({"name": "shop", "vars": own_vars}))
    project = read_project(p.saved(tmp_path / "target"))
    (found,) = annotations_of(project, ProjectFiles(project), {"lineage_meta_tags": ["command"]})
    assert [row.body for row in found.rows] == [tag]
