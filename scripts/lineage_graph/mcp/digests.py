"""What a coding agent needs of each answer, in fewer words. Nothing here works out a verdict."""

from collections import Counter
from collections.abc import Iterator

from lineage_graph.answers.answer import Content
from lineage_graph.answers.changes.text import detail_lines, no_changes_line, summary
from lineage_graph.answers.reading import blind_spot
from lineage_graph.answers.wording import first_few, its_feed
from lineage_graph.mcp.paging import Listing

_LINES_AN_ITEM = 6
_NAMED_LIKE_MODELS = ("metric", "semantic_model")


def of_report(report: Content) -> Content:
    impacts = report["impacts"]
    uses = Counter(each["name"] for each in impacts)
    listed = [
        each
        | {
            "name": each["node_id" if uses[each["name"]] > 1 or each["node_type"] in _NAMED_LIKE_MODELS else "name"],
            "criticality": each["criticality"] if each["criticality"] != "low" else None,
            "is_blocked": each["is_blocked"] and each["verdict"] != "blocked",
            "is_guess": each["evidence"] == "inferred",
        }
        for each in impacts
        if _is_listed(each)
    ]
    stale = [
        blind_spot(
            "stale_feed",
            f"{its_feed(feed['project'], feed['feed'])} ends at {feed['data_through']}",
            None,
            feed["project"],
        )
        for feed in report["feeds"]
        if feed["is_stale"]
    ]
    return {
        "risk": report["risk"],
        "totals": dict(Counter(each["verdict"] for each in listed)),
        "unlisted_tests": dict(Counter(each["verdict"] for each in impacts if not _is_listed(each))),
        "gate": report["gate"],
        "changes": Listing(report["changes"], is_main=True),
        "causes": Listing(report["causes"], share=3),
        "impacts": Listing(listed, share=3, is_main=True),
        "new_tags": Listing([each | {"is_guess": not each["is_certain"]} for each in report["new_tags"]]),
        "full_refresh": Listing([each["command"] for each in report["full_refresh"]]),
        "notify": Listing([_person(each) for each in report["notify"]], share=0),
        "blind_spots": [*stale, *report["blind_spots"]],
    }


def of_search(found: Content) -> Content:
    sizes = {key: value for key, value in found["searched"].items() if key != "types"}
    return found | {
        "hits": Listing(found["hits"], is_main=True),
        "tests_left_out": found["tests_left_out"] or None,
        "searched": None if found["hits"] else sizes,
    }


def of_show(shown: Content) -> Content:
    def neighbours(side: str) -> Listing:
        return Listing([each | {"is_guess": each["evidence"] == "inferred"} for each in shown[side]], is_main=True)

    change, run = shown["last_change"], shown["last_run"]
    columns = [_joined(c["name"], c["data_type"], *(f"[{tag}]" for tag in c["tags"])) for c in shown["columns"]]
    return shown | {
        "tags": [_tag(each, shown["name"]) for each in shown["tags"]],
        "owners": [_person(each) for each in shown["owners"]],
        "last_change": change and f"{change['at']}: {change['summary']}",
        "last_run": run and f"{run['at']}: {run['status']}",
        "columns": Listing(columns, share=6),
        "upstream": neighbours("upstream"),
        "downstream": neighbours("downstream"),
        "tests": Listing([_joined(test["name"], test["status"] and f"[{test['status']}]") for test in shown["tests"]]),
    }


def of_changes(found: Content) -> Content:
    events = []
    for entry in found["changes"]:
        own = [summary(entry)] if entry["change"] != "changed" else []
        lines = list(detail_lines(entry["details"], 1000)) if entry["change"] in ("changed", "moved") else []
        events += [entry | {"what": part} for part in _parts(own + lines)]
    return found | {"note": None if events else no_changes_line(found), "changes": Listing(events, is_main=True)}


def of_explain(found: Content) -> Content:
    def ends(key: str) -> Listing:
        return Listing(
            [_joined(each["name"], each.get("stops") and f"(stops: {each['stops']})") for each in found[key]]
        )

    changes = [each | {"what": [_trail_change(each)]} for each in found["changes"]]
    return found | {
        "trail": Listing(list(_stages(found["trail"])), share=2, is_main=True),
        "rows": Listing(list(_stages(found["rows"]))),
        "sources": ends("sources"),
        "row_sources": ends("row_sources"),
        "changes": Listing(changes),
        "beyond": Listing(found["beyond"], share=0),
    }


def of_tags(found: Content) -> Content:
    if "tags" in found:
        totals = [{key: value for key, value in each.items() if value or key == "travels"} for each in found["tags"]]
        return found | {"tags": Listing(totals, is_main=True)}
    carriers = {key: [each | {"is_guess": not each["is_certain"]} for each in found[key]] for key in ("ends", "tables")}
    return found | {
        "origins": Listing([f"{each['name']} [{each['tag']}]" for each in found["origins"]]),
        "ends": Listing(carriers["ends"], share=3, is_main=True),
        "tables": Listing(carriers["tables"], is_main=True),
        "cleared": Listing([f"{each['name']} [{each['tag']}]" for each in found["cleared"]]),
    }


def of_unused(found: Content) -> Content:
    def test_files(candidate: Content) -> list[str]:
        return list(dict.fromkeys(test["file"] or test["name"] for test in candidate.get("tests", ())))

    return found | {
        "obstacles": [f"{each['reason']} (for {sum(each['holds_for'].values())})" for each in found["obstacles"]],
        "kept": Listing(found["kept"], share=3),
        "candidates": Listing([each | {"tests": test_files(each)} for each in found["candidates"]], is_main=True),
    }


def _is_listed(impact: Content) -> bool:
    """As in the text report, a test is listed only if it breaks."""
    return bool(impact["node_type"] != "test" or impact["verdict"] == "breaks")


def _stages(entries: list[Content]) -> Iterator[Content]:
    """A long run of steps goes on in further items, so that it can be paged."""
    for entry in entries:
        first, *others = _parts([_step(step) for step in entry.get("steps", ())])
        yield entry | {"steps": first}
        yield from ({"name": entry["name"], "is_continued": True, "steps": steps} for steps in others)


def _step(step: Content) -> str:
    return _joined(
        step.get("cte") and f"in {step['cte']}:",
        step.get("name") and f"{step['name']} =",
        step.get("expression") or f"({step['type']})",
        step.get("over") and f"(over {step['over']})",
        step.get("tables") and f"[{', '.join(step['tables'])}]",
    )


def _trail_change(change: Content) -> str:
    values = f"{change.get('old', '(none)')} -> {change.get('new', '(none)')}" * ("old" in change or "new" in change)
    return _joined(change.get("setting"), change.get("input") and f"input {change['input']}", change["change"], values)


def _tag(tag: Content, name: str) -> str:
    origins = None if name in tag["origins"] else f"from {first_few(tag['origins'], 2)}"
    return _joined(tag["tag"], "perhaps" * tag["is_guess"], origins)


def _person(person: Content) -> str:
    reach = person["contact"] or person["email"]
    return _joined(
        person["person"],
        reach not in (None, person["person"]) and f"<{reach}>",
        person["status"] not in ("confirmed", "declared") and f"({person['status']})",
    )


def _parts(lines: list[str]) -> list[list[str]]:
    return [lines[start : start + _LINES_AN_ITEM] for start in range(0, len(lines), _LINES_AN_ITEM)] or [[]]


def _joined(*words: object) -> str:
    return " ".join(str(word) for word in words if word)
