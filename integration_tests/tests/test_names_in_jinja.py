import json

import pytest
import yaml

from harness.host import Host, project_file
from lineage_graph.package import PACKAGE_DIR

CASES = yaml.safe_load((PACKAGE_DIR / "scripts/tests/cases/names.yml").read_text(encoding="utf-8"))
MACRO = """
{% macro node_ids(pairs) %}
    {% for written, engine in pairs %}{% do print(tojson(lineage_graph.relation_id(written, engine))) %}{% endfor %}
{% endmacro %}
"""


@pytest.mark.engines("duckdb")
def test_the_macros_follow_the_same_cases_as_python(warehouse):
    host = Host(warehouse, {"dbt_project.yml": project_file(), "macros/node_ids.sql": MACRO})
    cases = [(case, engine) for case in CASES for engine in ("duckdb", "postgres", "snowflake")]
    pairs = json.dumps({"pairs": [[case["written"], engine] for case, engine in cases]})
    printed = host.dbt("run-operation", "node_ids", "--args", pairs).printed
    assert [json.loads(line) for line in printed.splitlines()] == [case.get(e, case["all"]) for case, e in cases]
