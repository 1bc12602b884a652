"""What lies below a renamed column whose reader is repaired. test_deploys.py has real dbt judge the models."""

import json

import pytest

from harness.host import verdicts
from support.sketch import Sketch

pytestmark = pytest.mark.engines("duckdb", "postgres")


def shop(name, other=None):
    p = Sketch()
    p.table("src", "id cents")
    p.select("stg", f"select id, cents / 100 as {name} from {{src}}", materialized="view")
    p.select("totals", f"select sum({name}) as revenue from {{stg}}", materialized="view")
    p.dashboard("board", "totals")["meta"] = {"columns": ["revenue"]}
    if other:
        p.select("other", other, materialized="view")
    return p


def report_on_rename(warehouse, folder, other=None, outside=None):
    warehouse.run("refresh", shop("amount", other).saved(folder / "production"))
    if outside:
        (folder / "etl").mkdir()
        (folder / "etl/views.sql").write_text(outside)
        warehouse.run("load-warehouse", folder / "etl")
        warehouse.run("refresh")
    branch = shop("amount_usd", other).saved(folder / "branch")
    return json.loads(warehouse.run("diff", branch, "--no-bind", "--format", "json").out)


def test_nothing_is_affected_and_nothing_is_said_to_fail(warehouse, tmp_path):
    report = report_on_rename(warehouse, tmp_path)
    assert [(each["name"], each["change"]) for each in report["changes"]] == [("stg.amount", "rename")]
    assert (report["impacts"], report["mitigations"], report["risk"]) == ([], [], "low")


def test_a_reader_that_takes_the_name_as_data_changes_without_failing(warehouse, tmp_path):
    report = report_on_rename(warehouse, tmp_path, "select id from {stg} s where to_json(s)::text like '%usd%'")
    assert verdicts(report)["other"] == "rows_change"
    assert "rename" not in [each["change"] for each in report["mitigations"]]


def test_a_reader_outside_dbt_breaks_alone(warehouse, tmp_path):
    report = report_on_rename(warehouse, tmp_path, outside="create view db.x.big as select amount from db.s.stg")
    assert list(verdicts(report).values()) == ["breaks"]
    assert "rename" in [each["change"] for each in report["mitigations"]]


def test_a_union_by_name_outside_dbt_gets_nulls_under_the_old_name(warehouse, tmp_path):
    outside = """
        create table db.s.stg (id int, amount double);
        create table db.x.old (id int, amount double);
        create view db.x.united as select * from db.s.stg union all by name select * from db.x.old;
        create view db.x.summed as select sum(amount) as total from db.x.united;
    """
    said = verdicts(report_on_rename(warehouse, tmp_path, outside=outside))
    assert [verdict for name, verdict in said.items() if name.endswith("summed")] == ["values_change"]
