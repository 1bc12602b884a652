"""Metabase's dashboards and their filters."""

import pytest

from support.metabase import PEOPLE, columns, content_of, field, found_in, native, question

COUNT = question(1, aggregation=[["count"]])
BY_STATUS = {"source-table": 1, "aggregation": [["sum", field("orders.total")]], "breakout": [field("orders.status")]}
STAGED = question(1, source_query=BY_STATUS, aggregation=[["max", field("sum")]])


def dashboard(*placed, parameters=({"id": "f"},), key="dashcards"):
    return {"id": 1, "name": "Sales", key: list(placed), "parameters": list(parameters)}


def wired(target, **more):
    return {"card_id": 1, "parameter_mappings": [{"parameter_id": "f", "card_id": 1, "target": target} | more]}


@pytest.mark.parametrize("key", ["dashcards", "ordered_cards"])
def test_cards_and_series_but_no_texts(tmp_path, key):
    heading = {"card_id": None, "card": {"dataset_query": {}}, "visualization_settings": {"virtual_card": {}}}
    with_series = {"card_id": 1, "card": COUNT, "series": [question(2, breakout=[field("orders.at")])]}
    found = found_in(tmp_path, dashboard(heading, with_series, key=key))
    assert found["Sales"].breaks_on == columns("at")
    assert (len(found), found.gaps) == (3, {})


@pytest.mark.parametrize(
    ("card", "placed", "needed"),
    [
        (COUNT, wired(["dimension", field("orders.at")]), "at"),
        (
            COUNT,
            wired(["dimension", field("people.name", source_field="orders.person_id"), {"stage-number": 0}]),
            "person_id people.id people.name",
        ),
        (COUNT, wired(["dimension", field("count"), {"stage-number": 1}]), ""),
        (COUNT, wired(["dimension", field("orders.at")], parameter_id="removed"), ""),
        (COUNT, wired(["dimension", field("orders.at")], card_id=7), ""),
        (STAGED, wired(["dimension", field("orders.at"), {"stage-number": 0}]), "at"),
        (STAGED, wired(["dimension", field("status")]), ""),
        (native(1, "select id from orders where at = {{x}}"), wired(["variable", ["template-tag", "x"]]), ""),
    ],
)
def test_a_filter_is_a_need_of_the_dashboard_and_not_of_its_card(tmp_path, card, placed, needed):
    found = found_in(tmp_path, card, dashboard(placed))
    assert found["Sales"].breaks_on - found["card 1"].breaks_on == columns(needed)
    assert found.gaps == {}


def test_a_filter_needs_the_card_that_offers_its_values(tmp_path):
    config = {"card_id": 2, "value_field": field("name")}
    parameters = [{"id": "f", "values_source_type": "card", "values_source_config": config}]
    names = question(2, PEOPLE, breakout=[field("people.name")])
    found = found_in(tmp_path, COUNT | {"parameters": parameters}, names, dashboard(parameters=parameters))
    assert found["Sales"].breaks_on == {"people.name"}
    edges = [edge for each in found.outcome.snapshot.lineages for edge in each.edges if edge.edge_type == "depends_on"]
    between = (found["card 2"].node_id, found["card 1"].node_id)
    assert [edge.evidence for edge in edges if (edge.from_node_id, edge.to_node_id) == between] == ["inferred"]


@pytest.mark.parametrize(
    ("placed", "reason"),
    [
        ({"card_id": 7, "card": {"id": 7}}, "mb/7"),
        ({"card_id": 1, "action_id": 3}, "action"),
        ({"card_id": "one"}, "a shape that is not known"),
        (wired(["spatial", 14]), "what a filter reads"),
    ],
)
def test_what_cannot_be_seen_is_a_gap(tmp_path, placed, reason):
    assert reason in str(found_in(tmp_path, COUNT, dashboard(placed))["Sales"].gaps)


def test_metabases_reports_on_itself_are_left_out(tmp_path):
    own = question(2, 900, own={"database_id": 13371337})
    content = content_of(tmp_path, COUNT, own, dashboard({"card_id": 2}))
    assert ([each.name for each in content.charts], content.dashboards) == (["card 1"], [])
