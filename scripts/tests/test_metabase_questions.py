"""What questions of Metabase's query builder need."""

import pytest

from support.metabase import (
    COLUMNS,
    IDS,
    PEOPLE,
    card,
    columns,
    content_of,
    database,
    field,
    found_in,
    join,
    native,
    question,
)

COUNT, SUM = [["count"]], [["sum", field("orders.total")]]
BY_KEY = field("people.name", source_field="orders.person_id")
TO_PEOPLE = join(PEOPLE, "orders.person_id", "people.id")
WITH_PEOPLE = question(1, joins=[TO_PEOPLE | {"fields": "all"}])
MODEL = {"type": "model"}
KEYS = "person_id people.id"


@pytest.mark.parametrize(
    ("clauses", "needed"),
    [
        ({"aggregation": COUNT}, ""),
        ({"aggregation": SUM, "breakout": [field("orders.at", temporal_unit="month")]}, "total at"),
        ({"aggregation": [["share", ["=", field("orders.status"), "field"]]]}, "status"),
        ({"fields": [field("orders.id")], "order_by": [["asc", field("orders.at")]]}, "id at"),
        ({"breakout": [BY_KEY]}, f"{KEYS} people.name"),
        ({"aggregation": COUNT, "filter": ["not-null", BY_KEY]}, f"{KEYS} people.name"),
        ({"aggregation": COUNT, "joins": [TO_PEOPLE | {"fields": "all"}]}, KEYS),
        ({"fields": [field("orders.id")], "joins": [TO_PEOPLE]}, f"id {KEYS}"),
        (
            {"fields": [field("orders.id")], "joins": [TO_PEOPLE | {"fields": [field("people.name")]}]},
            f"id {KEYS} people.name",
        ),
        (
            {
                "joins": [TO_PEOPLE],
                "breakout": [field("regions.name", source_field="people.region_id", source_field_join_alias="P")],
            },
            f"{KEYS} people.region_id regions.id regions.name",
        ),
        (
            {
                "expressions": {"a": ["*", field("orders.total"), 2], "b": ["+", ["expression", "a"], 1]},
                "aggregation": [["max", ["expression", "b"]]],
            },
            "total",
        ),
        ({}, COLUMNS["orders"]),
    ],
)
def test_what_a_question_needs(tmp_path, clauses, needed):
    found = found_in(tmp_path, question(1, **clauses))["card 1"]
    assert (found.breaks_on, found.may_break_on, found.gaps) == (columns(needed), set(), set())
    assert "shop.public.orders" in found.tables


def test_a_later_stage_knows_aggregations_by_metabases_names(tmp_path):
    aggregations = [*SUM, ["cum-sum", field("orders.id")], ["distinct", field("orders.status")], ["/", *SUM, 2]]
    aggregations.append(["sum-where", field("orders.extra"), ["is-null", field("orders.at")]])
    first = {"source-table": 1, "aggregation": aggregations, "breakout": [BY_KEY]}
    names = ["sum", "sum_2", "count", "expression", "sum_where_extra", "people__via__person_id__name"]
    found = found_in(tmp_path, question(1, source_query=first, fields=[field(each) for each in names]))
    expected = ["total", "id", "status", "total", "extra at", "people.name"]
    assert list(found["card 1"].outputs.values()) == [columns(each) for each in expected]
    assert found.gaps == {}


@pytest.mark.parametrize(
    "reference", [field("P__id"), field("id_2"), field("people.id", join_alias="P"), field("id", join_alias="P")]
)
def test_a_joined_column_of_another_card(tmp_path, reference):
    found = found_in(tmp_path, question(2, "card__1", breakout=[reference]), WITH_PEOPLE)
    assert list(found["card 2"].outputs.values()) == [{"people.id"}]
    assert found.gaps == {}


def test_a_join_to_a_card_or_to_a_query(tmp_path):
    names = question(1, PEOPLE, fields=[field("people.id"), field("people.name")])
    to_card = join("card__1", "orders.person_id", "id", fields="all")
    to_query = {**to_card, "source-table": None, "source-query": names["dataset_query"]["query"]}
    joined = [question(n, fields=[field("orders.id")], joins=[each]) for n, each in ((2, to_card), (3, to_query))]
    found = found_in(tmp_path, names, *joined)
    for each in (found["card 2"], found["card 3"]):
        assert each.outputs == {"id": {"orders.id"}, "id_2": {"people.id"}, "name": {"people.name"}}
        assert each.breaks_on == columns(f"id {KEYS} people.name")


def test_what_is_built_on_a_model_breaks_only_for_what_it_uses(tmp_path):
    on_model = question(2, "card__1", aggregation=[["sum", field("total")]], breakout=[field("P__name")])
    found = found_in(tmp_path, WITH_PEOPLE | MODEL, on_model, question(3, "card__1"))
    assert found["card 1"].node_type == "bi_dataset"
    assert found["card 2"].breaks_on == columns(f"total {KEYS} people.name")
    assert found["card 2"].may_break_on == columns("id status at extra people.region_id")
    assert found["card 3"].breaks_on == found["card 2"].breaks_on | found["card 2"].may_break_on
    assert found.gaps == {}


def test_a_sql_model_has_the_fields_and_keys_that_its_metadata_says(tmp_path):
    metadata = [{"name": "buyer", "id": IDS["orders.person_id"]}, {"name": "count"}]
    model = native(1, "select person_id as buyer, count(*) from orders group by 1", result_metadata=metadata, **MODEL)
    found = found_in(tmp_path, model, question(2, "card__1", breakout=[BY_KEY]), question(3, "card__1"))
    assert found["card 2"].breaks_on == columns(f"{KEYS} people.name")
    assert list(found["card 3"].outputs) == ["buyer", "count"]
    assert found.gaps == {}


def test_columns_of_sql_that_never_ran_are_passed_on(tmp_path):
    with_more = question(2, "card__1", expressions={"twice": ["*", field("total"), 2]})
    found = found_in(tmp_path, native(1, "select id, total from orders"), with_more, question(3, "card__2"))
    assert found["card 3"].outputs == {"id": {"orders.id"}, "total": {"orders.total"}, "twice": {"orders.total"}}


def test_a_key_that_is_shown_as_a_name_reads_that_name(tmp_path):
    shown_as = {"dimensions": [{"type": "external", "human_readable_field_id": IDS["people.name"]}]}
    key = field("orders.person_id")
    cards = question(1, breakout=[key]), question(2, aggregation=COUNT, filter=["=", key, 1])
    found = found_in(tmp_path, *cards, db=database({"orders.person_id": shown_as}))
    assert found["card 1"].breaks_on == columns(f"{KEYS} people.name")
    assert found["card 2"].breaks_on == columns("person_id")

    last_run = [{"name": "name", "id": IDS["people.name"], "remapped_from": "person_id", "fk_field_id": key[1]}]
    found = found_in(tmp_path, cards[0] | {"result_metadata": last_run})
    assert found["card 1"].breaks_on == columns(f"{KEYS} people.name")


@pytest.mark.parametrize("nested", [{"nfc_path": ["extra", "a"], "name": "extra → a"}, {"parent_id": 15, "name": "a"}])
def test_a_nested_field_reads_the_column_that_holds_it(tmp_path, nested):
    db = database(more_fields=[{"id": 99} | nested])
    found = found_in(tmp_path, question(1, breakout=[field(99)]), db=db)["card 1"]
    assert (found.breaks_on, found.outputs) == (columns("extra"), {nested["name"]: columns("extra")})


def test_hidden_and_dropped_fields_count_only_where_metabase_uses_them(tmp_path):
    db = database({"orders.extra": {"visibility_type": "sensitive"}}, [{"id": 99, "name": "old", "active": False}])
    listed = question(2, fields=[field("orders.extra"), field(99)])
    found = found_in(tmp_path, question(1), listed, question(3, breakout=[field(99)]), db=db)
    assert found["card 1"].breaks_on == columns("id person_id total status at")
    assert (found["card 2"].breaks_on, found["card 2"].missing) == (columns("extra"), set())
    assert found["card 3"].missing == columns("old")


def test_metrics_measures_and_segments_refer_onward(tmp_path):
    def defined(number, name, definition):
        return {"id": number, "name": name, "table_id": 1, "definition": definition}

    measure = {"stages": [{"source-table": 1, "aggregation": [["max", {}, ["field", {}, IDS["orders.extra"]]]]}]}
    metric = question(5, own={"type": "metric"}, aggregation=SUM, filter=["segment", 2], breakout=[field("orders.at")])
    found = found_in(
        tmp_path,
        defined(1, "paid", {"filter": ["=", field("orders.status"), "paid"]}),
        defined(2, "paid by name", {"filter": ["and", ["segment", 1], ["not-null", BY_KEY]]}),
        defined(1, "most", measure),
        defined(1, "older", {"aggregation": [["min", field("orders.id")]], "filter": ["segment", 1]}),
        metric,
        question(1, aggregation=[["metric", 5]]),
        question(2, aggregation=[["+", ["measure", 1], ["metric", 1]]]),
        question(3, "card__5", aggregation=[["metric", 5]], breakout=[field("orders.id")]),
    )
    assert found["card 1"].breaks_on == columns(f"total status {KEYS} people.name")
    assert list(found["card 1"].outputs) == ["sum"]
    assert found["card 2"].breaks_on == columns("extra id status")
    assert found["card 3"].breaks_on == found["card 1"].breaks_on | columns("id")
    assert found["field", "paid"].breaks_on == columns("status")
    assert found.gaps == {}


@pytest.mark.parametrize(
    ("clauses", "reason"),
    [
        ({"filter": ["near", 7]}, "the clause near"),
        ({"filter": ["=", field(404), 1]}, "field 404"),
        ({"filter": ["segment", 404]}, "segment/404"),
        ({"filter": ["=", 12, 5]}, "names no column"),
        ({"filter": "total > 1"}, "names no column"),
        ({"order_by": [["asc", ["sum", 12]]]}, "its sum names no column"),
        ({"breakout": {"by": field("orders.total")}}, "names no column"),
        ({"order_by": [["asc", "total"]]}, "names no column"),
        ({"windows": [["rank", 12]]}, "the key windows"),
        ({"joins": 3, "own": {"table_id": 1}}, "a shape that is not known"),
        ({"expressions": {"a": ["abs", ["expression", "a"]]}, "breakout": [["expression", "a"]]}, "in a circle"),
    ],
)
def test_what_is_not_understood_may_use_any_column(tmp_path, clauses, reason):
    found = found_in(tmp_path, question(1, aggregation=COUNT, **clauses), question(2, aggregation=SUM))
    assert "orders.*" in found["card 1"].may_break_on
    assert reason in str(found["card 1"].gaps)
    assert list(found.gaps) == ["card 1"]


def test_hidden_cards_and_tables_and_circles_are_gaps(tmp_path):
    cards = question(1, "card__404"), question(2, 404), question(3, "card__4"), question(4, "card__3"), card(5, {})
    gaps = found_in(tmp_path, *cards).gaps
    assert "mb/404" in str(gaps["card 1"])
    assert "table/404" in str(gaps["card 2"])
    assert "circle" in str([gaps.get("card 3"), gaps.get("card 4")])
    assert "card 5" in gaps


def test_long_chains_and_doubling_expressions_end(tmp_path):
    chain = [question(number, f"card__{number + 1}") for number in range(1, 1500)]
    doubling = {f"e{n}": ["+", ["expression", f"e{n + 1}"], ["expression", f"e{n + 1}"]] for n in range(60)}
    last = question(1500, expressions=doubling | {"e60": field("orders.total")}, breakout=[["expression", "e0"]])
    charts = content_of(tmp_path, *chain, last).charts
    assert {tuple(read.name for read in each.reads) for each in charts} == {("e0",)}


def test_a_formula_is_written_out(tmp_path):
    net = ["*", ["-", field("orders.total"), 1], ["case", [[["=", field("orders.status"), "it's"], 0]], {"default": 1}]]
    (chart,) = content_of(tmp_path, question(1, aggregation=[["sum", net]])).charts
    assert chart.reads[0].formula.text == r"sum(([total] - 1) * case([status] = 'it\'s', 0, 1))"
