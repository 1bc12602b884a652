"""What dbt asks of columns outside a model's own SQL."""

import pytest

from support.analysed import Analysed
from support.sketch import Sketch

INCREMENTAL = "select id, a from {{ src }} {% if is_incremental() %} where seen > 5 {% else %} where b > 0 {% endif %}"


@pytest.fixture
def p():
    sketch = Sketch()
    sketch.table("src", "id a b seen")
    return sketch


def test_an_ephemeral_is_a_node_and_its_needs_are_its_readers_too(p):
    p.select("eph", "select * from {src} where b > 0", materialized="ephemeral")
    p.select("mart", "select a from {eph}")
    p.uncompile("eph")  # dbt may compile it only inside its readers
    analysed = Analysed(p)
    assert analysed.columns("mart") == {"a": ["model.shop.eph.a"]}
    assert analysed.line("mart")["required"] == ["db.s.src.a", "db.s.src.b", "model.shop.eph.a"]


@pytest.mark.parametrize(("compiled", "certain", "guessed"), [("seen > 5", "seen", "b"), ("b > 0", "b", "seen")])
def test_the_branch_that_was_not_compiled_may_need_its_columns(p, compiled, certain, guessed):
    p.select("inc", f"select id, a from {{src}} where {compiled}", materialized="incremental")["raw_code"] = INCREMENTAL
    analysed = Analysed(p)
    assert set(analysed.edges("inc", "required")) == {"src.id", "src.a", f"src.{certain}"}
    assert analysed.edges("inc", "required", "inferred") == {f"src.{guessed}": "uncompiled branch"}
    assert analysed["inc"].shortfall == ("incremental" if certain == "b" else None)


def test_an_incremental_model_needs_what_it_reads_of_itself(p):
    sql = 'select * from {src} where a > (select max(b) from "db"."s"."inc")'
    p.select("inc", sql, catalog="id a b seen", materialized="incremental", on_schema_change="sync_all_columns")
    analysed = Analysed(p)
    assert set(analysed.edges("inc", "required")) == {"src.a", "inc.b", "src.b"}
    assert analysed.edges("inc", "depends_on") == {}


@pytest.mark.parametrize("key", ["id", ["ID"], "coalesce(id, 0)"])
def test_a_unique_key_is_required_and_decides_rows(p, key):
    p.select(
        "inc", "select * from {src}", materialized="incremental", unique_key=key, on_schema_change="append_new_columns"
    )
    analysed = Analysed(p)
    assert analysed.edges("inc", "required") == {"inc.id": "key", "src.id": "key"}
    assert set(analysed.edges("inc", "rows")) == {"src.id"}


def test_a_hook_may_need_the_columns_it_names(p):
    p.select("mart", "select * from {src}", **{"post-hook": [{"sql": "create index on {{ this }} (seen)"}]})
    assert Analysed(p).edges("mart", "required", "inferred") == {"mart.seen": "hook", "src.seen": "hook"}


def test_a_snapshot_adds_its_columns(p):
    config = {"unique_key": "id", "updated_at": "seen", "hard_deletes": "new_record"}
    p.select("snap", "select id, seen, a from {src}", snapshot_meta_column_names={"dbt_valid_to": "ended"}, **config)
    p.node("snap")["resource_type"] = "snapshot"
    p.select("mart", "select * from {snap}")
    analysed = Analysed(p, catalog=False)
    assert analysed.columns("snap") == {
        "id": ["src.id"], "seen": ["src.seen"], "a": ["src.a"], "dbt_scd_id": ["src.id", "src.seen"],
        "dbt_updated_at": ["src.seen"], "dbt_valid_from": ["src.seen"], "ended": ["src.seen"],
        "dbt_is_deleted": ["src.id"],
    }  # fmt: skip
    assert list(analysed.columns("mart")) == list(analysed.columns("snap"))
    assert set(analysed.edges("snap", "rows")) == {"src.id", "src.seen"}


def test_an_uncompiled_generic_test_still_needs_its_columns(p):
    p.select("mart", "select * from {src}")
    arguments = {"column_name": "a", "model": "{{ ref('mart') }}", "to": "source('raw', 'src')", "field": "id"}
    for name in ("relationships", "custom"):
        metadata = {"name": name, "kwargs": arguments}
        p.resource("nodes", "test", name, ["src", "mart"], test_metadata=metadata, config={"where": "b > 0"})
    analysed = Analysed(p)
    assert set(analysed.edges("relationships", "required")) == {"mart.a", "mart.b", "src.id"}
    assert set(analysed.edges("relationships", "reads")) == {"mart", "src"}
    assert (set(analysed.edges("custom", "required")), analysed.edges("custom", "reads")) == ({"mart.a", "mart.b"}, {})


def test_metrics_need_the_columns_behind_their_measures_and_filters(p):
    p.table("people", "person_id region age")
    facts = {
        "entities": [{"name": "person", "expr": "id"}],
        "dimensions": [{"name": "day", "expr": "seen"}],
        "measures": [{"name": "total", "expr": "a * 2"}, {"name": "b"}],
        "defaults": {"agg_time_dimension": "day"},
    }
    people = {
        "entities": [{"name": "person", "expr": "person_id"}],
        "dimensions": [{"name": "region"}, {"name": "age"}],
    }
    p.resource("semantic_models", "semantic_model", "facts", ["src"], **facts)
    p.resource("semantic_models", "semantic_model", "persons", ["people"], **people)
    north = {"where_filters": [{"where_sql_template": "{{ Dimension('person__region') }} = 'north'"}]}
    p.resource("metrics", "metric", "northern", ["facts"], type_params={"measure": {"name": "total"}}, filter=north)
    p.resource("metrics", "metric", "doubled", ["northern"], type_params={"expr": "northern * 2"})
    p.resource(
        "metrics", "metric", "inline", ["facts"], type_params={"expr": "b", "metric_aggregation_params": {"agg": "sum"}}
    )
    p.resource(
        "saved_queries", "saved_query", "export", ["inline"], query_params={"group_by": ["Dimension('person__age')"]}
    )
    analysed = Analysed(p)
    joined = {"src.seen", "src.id", "people.person_id"}
    assert set(analysed.edges("facts", "required")) == {"src.id", "src.seen", "src.a", "src.b"}
    assert set(analysed.edges("doubled", "required")) == {"src.a", "people.region", *joined}
    assert set(analysed.edges("doubled", "result")) == {"src.a"}
    assert set(analysed.edges("export", "required")) == {"src.b", "people.age", *joined}


def test_python_columns_are_matched_by_name_and_its_readers_analysed(p):
    p.select("py", "def model(dbt, session): ...", catalog="id score", refs=["src"])["language"] = "python"
    p.select("mart", "select * from {py}")
    analysed = Analysed(p)
    assert analysed.line("py")["status"] == "python"
    assert (analysed.edges("py", "value", "inferred"), analysed.edges("py", "reads")) == ({"src.id": "same name"}, {})
    assert analysed.columns("mart") == {"id": ["py.id"], "score": ["py.score"]}


def test_an_adapter_with_no_dialect_keeps_table_lineage():
    p = Sketch(adapter="teradata")
    p.select("mart", "select 1 as one")
    assert "teradata adapter is not supported" in Analysed(p).line("mart")["reason"]
