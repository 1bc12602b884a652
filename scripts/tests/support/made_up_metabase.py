"""Any number of made-up questions, as Metabase's API gives them. They read `db.s.t0`…, with columns `c0`…."""

import json
from pathlib import Path

TABLES, COLUMNS, PER_DASHBOARD = 50, 20, 10


def write(folder: Path, charts: int) -> Path:
    cards = [
        {"id": number + 1, "name": f"Question {number}", "creator_id": 1, "view_count": number, "dataset_query": query}
        for number, query in enumerate(map(_query, range(charts)))
    ]
    answers = {f"card/{each['id']}": each for each in cards}
    answers["user/1"] = {"id": 1, "common_name": "Analyst", "email": "analyst@example.com", "is_active": True}
    answers["database/1/metadata"] = {
        "id": 1,
        "name": "Warehouse",
        "engine": "duckdb",
        "details": {"database_file": "db.duckdb"},
        "tables": [_table(number) for number in range(TABLES)],
    }
    for first in range(0, charts, PER_DASHBOARD):
        placed = [{"card_id": each["id"]} for each in cards[first : first + PER_DASHBOARD]]
        answers[f"dashboard/{first + 1}"] = {"id": first + 1, "name": f"Dashboard {first}", "dashcards": placed}
    for path, answer in answers.items():
        file = folder / "api" / f"{path}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(answer))
    return folder


def _table(number):
    fields = [{"id": _field_id(number, column), "name": f"c{column}"} for column in range(COLUMNS)]
    return {"id": number + 1, "schema": "s", "name": f"t{number}", "fields": fields}


def _field_id(table, column):
    return table * COLUMNS + column + 1


def _query(number):
    """Of five in a row, two are in the old format, one is in the new, one builds on that, and one is SQL."""
    table, kind = number // 5 % TABLES, number % 5
    columns = [(number // 7 + step) % COLUMNS for step in range(3)]
    grouped, summed, filtered = (_field_id(table, each) for each in columns)
    if kind < 2:
        query = {
            "source-table": table + 1,
            "breakout": [["field", grouped, None]],
            "aggregation": [["sum", ["field", summed, None]]],
            "filter": [">", ["field", filtered, None], number],
        }
        return {"database": 1, "type": "query", "query": query}
    if kind == 2:
        stage = {
            "source-table": table + 1,
            "breakout": [["field", {}, grouped]],
            "aggregation": [["sum", {}, ["field", {}, summed]]],
        }
    elif kind == 3:
        stage = {"source-card": number, "filters": [[">", {}, ["field", {}, "sum"], number]]}
    else:
        sql = "select c{}, sum(c{}) as total from s.t{} where c{} > {}".format(*columns[:2], table, columns[2], number)
        stage = {"native": sql + " [[and c0 = {{x}}]] group by 1", "template-tags": [{"name": "x", "type": "text"}]}
    return {"database": 1, "stages": [stage]}
