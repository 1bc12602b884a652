"""Columns are inferred in dependency order, whatever the catalog lacks."""

import pytest

from support.analysed import Analysed
from support.sketch import Sketch


@pytest.fixture
def p():
    return Sketch()


def test_models_need_no_catalog(p):
    p.table("src")
    p.select("stg", "select id, a + b as total from {src}")
    p.select("mart", "select * from {stg}")
    analysed = Analysed(p, catalog=False)
    assert analysed.columns("stg") == {"id": ["src.id"], "total": ["src.a", "src.b"]}
    assert analysed.columns("mart") == {"id": ["stg.id"], "total": ["stg.total"]}
    assert analysed.line("mart")["status"] == "parsed"


def test_sql_beats_a_stale_catalog(p):
    p.table("src", "id")
    p.select("stg", "select id, added from {src}", catalog="id removed")
    p.select("mart", "select * from {stg}", catalog="id removed")
    p.select("copy", "select * from {src}", catalog="id")
    analysed = Analysed(p)
    assert analysed.columns("mart") == {"id": ["stg.id"], "added": ["stg.added"]}
    assert analysed.columns("copy") == {"id": ["src.id"], "added": ["src.added"]}


def test_a_reader_reveals_columns_through_stars(p):
    p.table("src")
    p.select("first", "select * from {src}")
    p.select("second", "select * from {first}")
    p.select("mart", "select amount from {second}")
    analysed = Analysed(p)
    assert analysed.columns("first") == {"amount": ["src.amount"]}
    assert (analysed.line("first")["status"], analysed.line("mart")["status"]) == ("partial", "parsed")
    assert analysed.edges("first", "reads") == {}


def test_yaml_columns_are_guesses(p):
    p.table("src")["columns"] = {"id": {"name": "id"}, "Old Name": {"name": "Old Name"}}
    p.select("stg", "select * from {src}")
    p.select("mart", "select id from {stg}")
    analysed = Analysed(p)
    assert set(analysed.edges("stg", "value")) == {"src.id"}
    assert set(analysed.edges("stg", "value", "inferred")) == {'src."Old Name"'}


def test_a_name_that_two_unknown_tables_may_hold_is_a_guess_on_both(p):
    p.table("one")
    p.table("two")
    p.select("mart", "select amount from {one} a join {two} b on a.id = b.id")
    analysed = Analysed(p)
    assert set(analysed.edges("mart", "required")) == {"one.id", "two.id"}
    assert set(analysed.edges("mart", "required", "inferred")) == {"one.amount", "two.amount"}


def test_a_column_that_a_model_does_not_have_is_reported(p):
    p.select("stg", "select 1 as id")
    p.select("mart", "select gone from {stg}")
    line = Analysed(p).line("mart")
    assert (line["status"], "gone" in line["reason"]) == ("partial", True)


@pytest.mark.parametrize("name", ["db.s.zebra", "s.zebra", '"DB"."S"."Zebra"', "zebra"])
def test_a_hard_coded_model_is_analysed_first(p, name):
    p.select("zebra", "select 1 as stripes")
    p.select("early", f"select * from {name}")
    analysed = Analysed(p, catalog=False)
    assert analysed.columns("early") == {"stripes": ["zebra.stripes"]}
    assert analysed.edges("early", "depends_on") == {"zebra": "hard-coded"}


def test_refs_in_a_cycle_still_end(p):
    p.select("a", "select x from db.s.b")
    p.select("b", "select x from {a}")
    p.node("a")["depends_on"]["nodes"] = [p.ids["b"]]
    analysed = Analysed(p)
    assert (analysed.columns("a"), analysed.columns("b")) == ({"x": ["b.x"]}, {"x": ["a.x"]})


def test_a_source_that_is_a_file(p):
    p.table("file")["relation_name"] = "read_csv('../data/*.csv', header = true)"
    p.select("stg", "select id from {file}")
    assert Analysed(p).columns("stg") == {"id": ["source.shop.raw.file.id"]}


def test_only_what_changed_or_whose_inputs_changed_is_parsed_again():
    def project(staged, stamp="2026-01-01T00:00:00Z"):
        p = Sketch(generated_at=stamp)
        p.table("src", "id a")
        p.select("stg", f"select {staged} from {{src}}")
        p.select("mart", "select id from {stg}")
        p.select("report", "select id from {mart}")
        p.select("stamped", "select '{{ run_started_at }}' as at")["compiled_code"] = f"select '{stamp}' as at"
        return p

    def parsed_again(sketch):
        return {resource.node["name"] for resource, _ in Analysed(sketch, known=known).results.fresh.values()}

    known = Analysed(project("id")).results.summaries
    assert parsed_again(project("id", stamp="2026-02-03T04:05:06Z")) == set()
    assert parsed_again(project("id + 1 as id")) == {"stg"}
    assert parsed_again(project("id, a")) == {"stg", "mart"}
