"""From Metabase's recorded answers to a report."""

import json

import pytest

from support.metabase import database, field, question

pytestmark = pytest.mark.engines("duckdb")


def test_a_drop_breaks_only_the_questions_on_a_model_that_use_the_column(new_warehouse):
    warehouse = new_warehouse()
    answers = [
        database(),
        question(1, own={"type": "model", "name": "All orders"}),
        question(2, "card__1", {"name": "Revenue"}, aggregation=[["sum", field("total")]]),
        question(3, "card__1", {"name": "Statuses"}, breakout=[field("status")]),
        question(4, own={"name": "Count"}, aggregation=[["count"]]),
        {"id": 1, "name": "Sales", "dashcards": [{"card_id": 2}, {"card_id": 4}]},
    ]
    (recording := warehouse.folder / "metabase.json").write_text(json.dumps(answers))
    warehouse.run("load-bi", "metabase", recording)
    warehouse.run("refresh")
    found = {each["name"]: each["verdict"] for each in warehouse.impact("shop.public.orders.total")["impacts"]}
    assert found == {"Revenue": "breaks", "Sales": "breaks", "All orders": "may_break", "Statuses": "may_break"}
