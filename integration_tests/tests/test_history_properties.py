"""For seeded random edits, loaded in shuffled order, the graph as of each day is that day's graph."""

import random

import pytest

from harness.editions import day, editions

pytestmark = pytest.mark.engines("duckdb", "postgres")
DAYS, SEEDS = 4, range(4)
HISTORY = ["lineage_nodes_history", "lineage_edges_history", "lineage_changes"]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """By day. Each seed is a project of its own, so that one build serves them all."""
    root = tmp_path_factory.mktemp("editions")
    by_seed = [editions(seed, DAYS, f"p{seed}") for seed in SEEDS]
    return [
        [each.saved(root / f"{each.project}_{n}") for each in today]
        for n, today in enumerate(zip(*by_seed, strict=True))
    ]


@pytest.fixture(scope="module")
def shuffled(new_warehouse, folders):
    warehouse, order = new_warehouse(), [folder for today in folders for folder in today]
    order += order[::5]  # some twice
    random.Random(1).shuffle(order)
    for start in range(0, len(order), 3):
        warehouse.run("load", *order[start : start + 3])
    warehouse.run("refresh")
    return warehouse


def as_of(history, moment):
    live = (row for row in history if row["valid_from"] <= moment < (row["valid_to"] or "9"))
    return sorted(({k: v for k, v in row.items() if not k.startswith("valid_")} for row in live), key=repr)


@pytest.mark.parametrize(
    "number", [2, *(pytest.param(each, marks=pytest.mark.engines("duckdb")) for each in (1, 3, DAYS))]
)
def test_each_day_equals_a_graph_of_that_day_alone(shuffled, folders, new_warehouse, number):
    alone = new_warehouse(like=shuffled)
    alone.run("refresh", *folders[number - 1])
    moment = day(number).replace("T", " ").removesuffix("Z")
    ours, theirs = shuffled.public(names=HISTORY[:2]), alone.public(names=HISTORY[:2])
    for name in HISTORY[:2]:
        assert as_of(ours[name], moment) == as_of(theirs[name], moment) != []
    questions = [
        [f"p{number - 1}_src.a"],
        [f"p{number - 1}_src.b", "--change", "logic"],
        [f"p{number - 1}_src"],
    ]
    for question in questions:
        past, then = shuffled.impact(*question, "--as-of", day(number)), alone.impact(*question)
        assert (past["impacts"], past["notify"], past["risk"]) == (then["impacts"], then["notify"], then["risk"])


def test_order_and_repeats_make_no_difference(shuffled, folders, new_warehouse):
    """On another engine, this also compares its history with DuckDB's."""
    in_order = new_warehouse(like=shuffled)
    in_order.run("refresh", *(folder for today in folders for folder in today))
    history = shuffled.public(names=HISTORY)
    assert history == in_order.public(names=HISTORY)
    assert {row["change"] for row in history["lineage_changes"]} == {"added", "removed", "retyped", "redefined"}
