"""One report as a page: its routes as the picture, beside its verdicts, people and blind spots."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from lineage_graph.answers.answer import Content
from lineage_graph.explorer.drawing import Asset, Column, Drawing, EdgeKind
from lineage_graph.explorer.page import page
from lineage_graph.store.macros import Macros

_MOST_LINES = 200
_FATES = {"new": "New", "drop": "Removed"}


def report_page(report: Content, macros: Macros) -> str:
    report = report | {"changes": [_retyped(change, report) for change in report["changes"]]}
    drawing, headlines = _drawing(report, re.compile(macros.column_part())), macros.headlines(report)
    extras = {
        "headlines": headlines,
        "sections": [section for section in _sections(report, macros) if section["lines"]],
        "roots": [drawing.numbers[node_id] for node_id in _root_ids(report)],
        "root_words": {drawing.numbers[key]: words for key, words in _root_words(report, macros)},
        "nodes": [drawing.numbers[impact["node_id"]] for impact in report["impacts"]],
    }
    graph = drawing.content(_edges(report, drawing), macros)
    return page(" ".join(headlines), {"graph": graph, "report": report | extras})


def _retyped(change: Content, report: Content) -> Content:
    """A column that a branch adds is not in the graph, so the report gives it its table's type."""
    return change | {"node_type": "column"} if report["is_proposal"] and change["change"] == "add" else change


def _root_words(report: Content, macros: Macros) -> Iterator[tuple[str, str]]:
    """What a branch does to an asset, where "Edited" would say too little."""
    if not report["is_proposal"]:
        return
    for node_id, asset in macros.assets_by_id(report).items():
        if asset.get("is_edited") and asset["verdict"]:
            yield node_id, f"Edited: {asset['verdict'].replace('_', ' ')}"
    for change in report["changes"]:
        if change["node_id"] and change["node_type"] != "column" and change["change"] in _FATES:
            yield change["node_id"], _FATES[change["change"]]


def _sections(report: Content, macros: Macros) -> list[Content]:
    """The parts that are no picture, in the words of the text report."""

    def section(title: str, lines: list[str], is_leading: bool = False, is_code: bool = False) -> Content:
        return {"title": title, "lines": lines, "is_leading": is_leading, "is_code": is_code}

    refresh, retest = ([each["command"] for each in report[key]] for key in ("full_refresh", "retest"))
    return [
        section("Needs a full refresh", refresh, is_leading=True, is_code=True),
        section("Tags that reach somewhere new", macros.new_tag_lines(report, _MOST_LINES), is_leading=True),
        section("Possible causes, likeliest first", macros.cause_lines(report), is_leading=True),
        section("Changes", macros.text_changes(report, _MOST_LINES), is_leading=True, is_code=True),
        section("Risks", [f"{each['risk']} {each['mitigation']}" for each in report["mitigations"]]),
        section("Retest", retest, is_code=True),
        section("Age of the feeds", macros.feed_lines(report["feeds"])),
    ]


def _root_ids(report: Content) -> list[str]:
    changed = (change["node_id"] for change in report["changes"] if change["node_id"])
    return list(dict.fromkeys([*changed, *(each["route"][0] for each in report["impacts"] if each["route"][0])]))


def _drawing(report: Content, column_part: re.Pattern[str]) -> Drawing:
    """A route gives only ids and names. What it passes is a column if the report names its table."""
    named = {each["node_id"]: each for each in (*report["changes"], *report["impacts"]) if each["node_id"]}
    names = {
        node_id: name
        for impact in report["impacts"]
        for node_id, name in zip(impact["route"], impact["route_names"], strict=True)
        if node_id
    } | {node_id: each["name"] for node_id, each in named.items()}
    table_ids = {column_part.sub("", key) if each["node_type"] == "column" else key for key, each in named.items()}
    assets: dict[str, Asset] = {}
    columns = defaultdict(list)
    for node_id, name in names.items():
        table_id, facts = column_part.sub("", node_id), named.get(node_id, {})
        is_in_a_table = table_id in table_ids and node_id not in table_ids
        is_column = facts["node_type"] == "column" if facts else is_in_a_table
        if is_column:
            part = node_id[len(table_id) + 1 :]
            table_name = name.rsplit(".", part.count(".") + 1)[0]
            assets.setdefault(table_id, Asset(table_id, table_name, None))
            columns[table_id].append(Column(node_id, name[len(table_name) + 1 :] or part))
        else:
            known = {key: facts.get(key) for key in ("node_type", "criticality", "owner", "state")}
            assets[node_id] = Asset(node_id, name, **known)
    return Drawing(list(assets.values()), columns)


def _edges(report: Content, drawing: Drawing) -> Iterator[tuple[int, int, EdgeKind]]:
    """A route has only its weakest edge's evidence, so an edge is a guess if every route along it is one."""
    is_guess: dict[tuple[int, int], bool] = {}
    for impact in report["impacts"]:
        route = [drawing.numbers[node_id] for node_id in impact["route"] if node_id]
        route = route[::-1] if report["direction"] == "upstream" else route
        is_doubted = impact["evidence"] == "inferred" or impact["verdict"].startswith("may_")
        for pair in pairwise(route):
            is_guess[pair] = is_guess.get(pair, True) and is_doubted
    for (source, target), guessed in is_guess.items():
        edge_type = "value" if min(source, target) >= len(drawing.assets) else "depends_on"
        yield source, target, EdgeKind(edge_type, None, "inferred" if guessed else None)
