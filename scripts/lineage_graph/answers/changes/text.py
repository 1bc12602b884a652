"""Changes, as text."""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Prefix

from lineage_graph.answers.answer import Content
from lineage_graph.answers.wording import clipped, first_few, readable_time, with_type
from lineage_graph.progress import counted

_MOST_ENTRIES, _MOST_DETAILS, _MOST_TESTS, _VALUE_WIDTH = 60, 12, 3, 100
_LISTS = {
    ("column", "added"): "new column{s}: {names}",
    ("column", "removed"): "column{s} removed: {names}",
    ("tag", "added"): "{column} is now tagged {names}",
    ("tag", "removed"): "{column} is no longer tagged {names}",
    ("cleared_tag", "added"): "{column} now clears {names}",
    ("cleared_tag", "removed"): "{column} no longer clears {names}",
    ("input", "added"): "now reads {names}",
    ("input", "removed"): "no longer reads {names}",
    ("row_input", "added"): "its rows now depend on {names}",
    ("row_input", "removed"): "its rows no longer depend on {names}",
    ("used_column", "added"): "now uses {names}",
    ("used_column", "removed"): "no longer uses {names}",
    ("column_input", "added"): "{column} now comes from {names}",
    ("column_input", "removed"): "{column} no longer comes from {names}",
    ("writer", "added"): "now written by {names}",
    ("writer", "removed"): "no longer written by {names}",
    ("parent_job", "added"): "now run by {names}",
    ("parent_job", "removed"): "no longer run by {names}",
}


def lines_of(content: Content, is_limited: bool) -> Iterator[str]:
    scope = _scope(content)
    since, entries = readable_time(content["since"]), content["changes"][: None if is_limited else _MOST_ENTRIES]
    if not entries:
        yield no_changes_line(content)
        yield from _feed_lines(content)
        return
    yield f"{counted(content['total'], 'change')}{scope} since {since}, newest first."
    for moment, group in groupby(entries, lambda entry: entry["at"]):
        yield from ("", readable_time(moment))
        for (node_type, change), run in groupby(group, lambda entry: (entry["node_type"], entry["change"])):
            alike = list(run)
            if node_type in ("test", "field") and len(alike) > _MOST_TESTS and not is_limited and not scope:
                names = first_few([each["name"] for each in alike], _MOST_TESTS)
                yield f"  {len(alike)} {node_type}s {change}: {names}"
                continue
            for entry in alike:
                yield from _entry_lines(entry, is_whole=bool(scope))
    if content["total"] > len(entries):
        yield from ("", f"And {content['total'] - len(entries):,} more. Give names, a later --since, or --limit.")
    if content["last_heard"]:
        yield from ("", f"The graph last heard from a feed at {readable_time(content['last_heard'])}.")


def no_changes_line(content: Content) -> str:
    since, feeds = content["since"], content["feeds"]
    if all(feed["last_seen"] < since for feed in feeds):
        return f"The graph has heard from no feed since {readable_time(since)}, so it cannot tell what changed."
    if all(feed["last_seen"] <= feed["first_seen"] for feed in feeds):
        return "The graph has only its first load, so it cannot tell yet what changed."
    asked = f"{_scope(content)} since {readable_time(since)}"
    return f"The graph has seen no change{asked}, in the times that its feeds cover."


def _scope(content: Content) -> str:
    return f" to {first_few(content['select'])}" if content["select"] else ""


def _feed_lines(content: Content) -> Iterator[str]:
    feeds = content["feeds"]
    if feeds:
        yield from (f"Its history begins at {readable_time(content['history_begins'])}. A first load is no change.", "")
    for feed in feeds:
        first, last = readable_time(feed["first_seen"]), readable_time(feed["last_seen"])
        span = f"from {first}, last heard at" if feed["first_seen"] < feed["last_seen"] else "heard only at"
        yield f"  {feed['project']}, {feed['feed']}: {span} {last}"


def _entry_lines(entry: Content, is_whole: bool) -> Iterator[str]:
    head = f"  {with_type(entry['name'], entry['node_type'])}"
    if entry["change"] in ("added", "removed"):
        yield f"{head} {summary(entry)}"
        return
    yield f"{head} moved from {entry['old']} to {entry['new']}" if entry["change"] == "moved" else f"{head} changed"
    lines = list(detail_lines(entry["details"], 1000 if is_whole else 8))
    if not is_whole and len(lines) > _MOST_DETAILS + 1:
        lines[_MOST_DETAILS:] = [f"and {len(lines) - _MOST_DETAILS} more, which `lineage changes NAME` lists"]
    yield from (f"      {line}" for line in lines)


def summary(entry: Content) -> str:
    """An entry on one line."""
    if entry["change"] == "changed":
        lines = list(detail_lines(entry["details"], 3))
        return "; ".join(lines[:2]) + (f"; and {len(lines) - 2} more" if len(lines) > 2 else "")
    if entry["change"] == "moved":
        return f"moved from {entry['old']}"
    words: str = entry["change"] + (f", with {counted(entry['columns'], 'column')}" if entry["columns"] else "")
    if entry["details"]:
        words += f"; reads {first_few([each['name'] for each in entry['details']], 3)}"
    return words + (f"; it stays in the graph, as {entry['remains_as']}" if "remains_as" in entry else "")


def detail_lines(details: list[Content], most: int) -> Iterator[str]:
    for (subject, change, column), run in groupby(details, lambda d: (d["subject"], d["change"], d.get("column"))):
        alike = list(run)
        if (subject, change) in _LISTS:
            names = first_few([each["name"] for each in alike], most)
            yield _LISTS[subject, change].format(names=names, column=column or "it", s="s" * (len(alike) > 1))
        elif subject == "sql":
            yield "its SQL changed"
        elif subject == "code":
            yield "its file or config changed; its SQL was not read"
        else:
            yield from map(_value_line, alike)


def _value_line(detail: Content) -> str:
    old, new = (" ".join(detail.get(side, "").split()) for side in ("old", "new"))
    is_column = detail["subject"] == "column"
    head = f"column {detail['name']} {detail['change']}" if is_column else f"{detail['name']} changed"
    if old == new:
        return head + (", in an earlier step or in a value that is not shown" if is_column else "")
    # Long values often differ only far from their start.
    shared = Prefix.similarity(old, new) - 20 if max(len(old), len(new)) > _VALUE_WIDTH else 0
    if shared > 3:
        old, new = "..." + old[shared:], "..." + new[shared:]
    absent = "(a copy)" if is_column else "(none)"
    return f"{head}: {clipped(old, _VALUE_WIDTH) or absent} -> {clipped(new, _VALUE_WIDTH) or absent}"
