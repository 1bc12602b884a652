"""The candidates as text: by confidence, then table by table."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from lineage_graph.answers.answer import Content

_MOST_GROUPS, _MOST_NAMES, _WIDTH = 12, 12, 118
_HEADINGS = {
    "safe": "Safe to delete",
    "likely": "Likely dead",
    "possible": "Dead unless someone says otherwise",
    "unjudged": "Cannot be judged",
}
_ACTIONS = {
    "remove": "remove",
    "exclude": "leave out of `*`",
    "follows": "`*` stops copying",
}


def lines(content: Content, is_whole: bool) -> Iterator[str]:
    """Unless `is_whole`, long lists are cut short."""
    for kept in content["kept"]:
        yield from _wrapped(f"{kept['name']} is no candidate: {kept['reason']}.", "")
    if not content["counts"]:
        yield from () if content["kept"] else ["No table or column is known to be dead."]
        return
    yield from [""] if content["kept"] else ()
    yield from _summary(content)
    shown: set[str] = set()
    for confidence, count in content["counts"].items():
        candidates = [each for each in content["candidates"] if each["confidence"] == confidence]
        yield from ("", f"{_HEADINGS[confidence]}: {_tables_and_columns(**count)}")
        groups = _groups(candidates, None if is_whole else _MOST_GROUPS)
        for group in groups:
            yield from _group(group, shown, None if is_whole else _MOST_NAMES)
        listed = [each for group in groups for each in group]
        columns = sum("table" in each for each in listed)
        if rest := _tables_and_columns(count["tables"] - len(listed) + columns, count["columns"] - columns):
            yield f"  not listed: {rest}; give a name or a higher --limit to see them"


def _summary(content: Content) -> Iterator[str]:
    counts = content["counts"]
    totals = {kind: sum(count[kind] for count in counts.values()) for kind in ("tables", "columns")}
    safe = sum(counts.get("safe", {}).values())
    yield f"No known use: {_tables_and_columns(**totals)}. Safe to delete: {safe or 'none'}."
    yield "Work from the top down, and take each out of its YAML file too."
    yield from ("", "What keeps them from being safe:") if content["obstacles"] else ()
    for each in content["obstacles"]:
        count = sum(each["holds_for"].values())
        yield from _wrapped(f"for {'all' if count == sum(totals.values()) else f'{count:,}'}: {each['reason']}", "  ")


def _groups(candidates: list[Content], most: int | None) -> list[list[Content]]:
    """Each table alone, then the columns of each table together. Neither kind crowds out the other."""
    tables = [[each] for each in candidates if "table" not in each]
    columns = groupby((each for each in candidates if "table" in each), key=lambda each: each["table"])
    return tables[:most] + [list(group) for _, group in columns][:most]


def _group(group: list[Content], shown: set[str], most: int | None) -> Iterator[str]:
    first = group[0]
    table = first.get("table")
    place = " | ".join(
        filter(
            None, (first.get("file", "") + " and YAML" * any("has_yaml" in each for each in group), first.get("owner"))
        )
    )
    yield f"  {table or first['name']}  [{'columns' if table else first['type']}]  {place}"
    notes: dict[str, list[str]] = defaultdict(list)
    for each in group:
        name = each["name"].removeprefix(f"{table}.")
        for note in _notes(each, shown):
            notes[note].append(name)
    for action, words in _ACTIONS.items():
        if names := [each["name"].removeprefix(f"{table}.") for each in group if each["action"] == action]:
            yield from _wrapped(f"{words}: {_few(names, most)}", "      ")
    tests = {(test["file"] or "", test["name"]) for each in group for test in each.get("tests", ())}
    for file, in_file in groupby(sorted(tests), key=lambda test: test[0]):
        names = [name for _, name in in_file]
        counted = f"delete or edit {len(names)} test{'s' * (len(names) > 1)}{file and ' in '}{file}"
        yield from _wrapped(counted if most else f"{counted}: {', '.join(names)}", "      ")
    for note, names in list(notes.items())[:most]:
        yield from _wrapped(note if len(names) == len(group) else f"{_few(names, most)}: {note}", "      ")
    if most and len(notes) > most:
        yield f"      and {len(notes) - most} more notes"
    shown.update(each["name"] for each in group)


def _notes(candidate: Content, shown: set[str]) -> Iterator[str]:
    if candidate["action"] == "undeclare":
        yield "delete only its declaration: the table is not dbt's"
    # That a column follows what is listed above it goes without saying.
    if after := [name for name in candidate.get("after", ()) if name not in shown or "table" not in candidate]:
        yield f"after {_few(after, 5)}"
    yield from candidate.get("edits", ())
    yield from (f"but {risk}" for risk in candidate.get("risks", ()))


def _tables_and_columns(tables: int, columns: int) -> str:
    counts = ((tables, "table"), (columns, "column"))
    return " and ".join(f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts if count)


def _few(names: list[str], most: int | None) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if most and len(names) > most else "")


def _wrapped(text: str, indent: str) -> Iterable[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=f"{indent}  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
