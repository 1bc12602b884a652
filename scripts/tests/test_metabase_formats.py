"""Metabase's two query formats mean the same."""

import pytest

from lineage_graph.feeds.bi.tools.metabase.formats import clause_of, stages_of
from support.metabase import card, columns, content_of, found_in

TOTAL, NEW_TOTAL = ["field", 12, None], ["field", {}, 12]
OLD = {
    "type": "query",
    "query": {
        "source-query": {
            "source-table": 1,
            "joins": [
                {
                    "alias": "P",
                    "source-table": 2,
                    "fields": "all",
                    "condition": ["=", ["field", 11, None], ["field", 20, {"join-alias": "P"}]],
                }
            ],
            "expressions": {"Net": ["case", [[["is-null", ["field", 13, None]], 0]], {"default": TOTAL}]},
            "filter": ["and", ["time-interval", ["field", 14, None], -1, "year", {"include-current": True}]],
            "breakout": [["field", 21, {"join-alias": "P"}]],
            "aggregation": [["aggregation-options", ["sum", ["expression", "Net"]], {"name": "net"}]],
            "order-by": [["desc", ["aggregation", 0]]],
        },
        "filter": [">", ["field", "net", {"base-type": "type/Float"}], 0],
    },
}


def in_stages(uuid):
    condition = ["=", {}, ["field", {}, 11], ["field", {"join-alias": "P"}, 20]]
    first = {
        "source-table": 1,
        "joins": [{"alias": "P", "stages": [{"source-table": 2}], "fields": "all", "conditions": [condition]}],
        "expressions": [["case", {"lib/expression-name": "Net"}, [[["is-null", {}, ["field", {}, 13]], 0]], NEW_TOTAL]],
        "filters": [["time-interval", {"include-current": True}, ["field", {}, 14], -1, "year"]],
        "breakout": [["field", {"join-alias": "P"}, 21]],
        "aggregation": [["sum", {"name": "net", "lib/uuid": uuid}, ["expression", {}, "Net"]]],
        "order-by": [["desc", {}, ["aggregation", {}, uuid]]],
    }
    return [first, {"filters": [[">", {}, ["field", {"base-type": "type/Float"}, "net"], 0]]}]


def test_a_nested_query_becomes_stages():
    assert stages_of(OLD) == in_stages("0")


def test_both_give_the_same_records(tmp_path):
    new = card(1, {"lib/type": "mbql/query", "stages": in_stages("5b1e-77")})
    assert content_of(tmp_path, card(1, OLD)) == content_of(tmp_path, new)
    found = found_in(tmp_path, new)
    assert found["card 1"].breaks_on == columns("person_id total status at people.id people.name")
    assert found["card 1"].outputs == {"name": {"people.name"}, "net": columns("total status")}
    assert found.gaps == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["field-id", 12], NEW_TOTAL),
        (["field-literal", "sum", "type/Float"], ["field", {}, "sum"]),
        (["fk->", ["field-id", 11], 21], ["field", {"source-field": 11}, 21]),
        (["joined-field", "P", ["field-id", 21]], ["field", {"join-alias": "P"}, 21]),
        (["datetime-field", ["field-id", 14], "as", "month"], ["field", {"temporal-unit": "month"}, 14]),
        (["binning-strategy", ["field-id", 12], "default"], ["field", {"binning": {"strategy": "default"}}, 12]),
        (["named", ["count"], "n"], ["count", {"name": "n"}]),
        (["contains", {}, TOTAL, "a", "b"], ["contains", {}, NEW_TOTAL, "a", "b"]),
        (["offset", {"name": "x"}, ["sum", TOTAL], -1], ["offset", {"name": "x"}, ["sum", {}, NEW_TOTAL], -1]),
        (["=", TOTAL, None], ["=", {}, NEW_TOTAL, None]),
        (["value", 1, None], ["value", {}, 1]),
        (["segment", 3], ["segment", {}, 3]),
    ],
)
def test_each_old_clause(old, new):
    assert clause_of(old) == new
    assert clause_of(new) == new


def test_sql_and_cards_as_sources():
    tags = {"x": {"type": "text"}}
    assert stages_of({"type": "native", "native": {"query": "q", "template-tags": tags}}) == [
        {"native": "q", "template-tags": tags}
    ]
    assert stages_of({"query": {"source-query": {"native": "q"}, "limit": 1}}) == [{"native": "q"}, {"limit": 1}]
    assert stages_of({"query": {"source-table": "card__7", "aggregation": ["rows"]}}) == [{"source-card": 7}]
