from pathlib import Path

import pytest
import yaml

from lineage_graph.names import naming_for, split_name

CASES = yaml.safe_load((Path(__file__).parent / "cases/names.yml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "snowflake"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["written"])
def test_node_id(case, engine):
    parts = split_name(case["written"])
    assert (parts and naming_for(engine).relation_id(parts)) == case.get(engine, case["all"])


def test_bigquery_tables_are_case_sensitive_but_its_columns_are_not():
    naming = naming_for("bigquery")
    assert naming.relation_id(split_name("`my-project`.sales.Orders")) == 'my-project.sales."Orders"'
    assert naming.part("Amount", True) == "amount"


def test_yaml_names_are_quoted_where_they_must_be():
    naming = naming_for("snowflake")
    assert [naming.written_part(name) for name in ("Id", '"Id"', "Start (ET)")] == ["id", '"Id"', '"Start (ET)"']
    assert naming.written_part("Id", quoted=True) == '"Id"'
