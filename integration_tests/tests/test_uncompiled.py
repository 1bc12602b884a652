"""A manifest without compiled SQL is blamed on the command that really wrote it."""

import pytest

from harness.host import Host, project_file
from harness.warehouse import lineage


@pytest.mark.engines("duckdb")
def test_each_command_is_named_for_what_it_left_out(warehouse):
    files = {"models/a.sql": "select nonsense as id", "models/b.sql": "select id from {{ ref('a') }}"}
    host = Host(warehouse, files | {"dbt_project.yml": project_file()})

    def warning_after(*command):
        host.try_dbt(*command)
        return lineage("parse", host.target).err

    failed = warning_after("build", "--exclude", "package:lineage_graph")
    assert "It was written by `dbt build`, which failed at a and skipped 1 resource" in failed
    assert "dbt parse" not in failed
    assert "`dbt compile`, which selected only part of the project" in warning_after("compile", "--select", "a")
    # The results of the compile still lie beside it.
    assert "`dbt parse`, `ls` and `run-operation` write such a manifest" in warning_after("parse")
