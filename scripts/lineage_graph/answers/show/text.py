"""One node, as text."""

import textwrap
from collections.abc import Iterator

from lineage_graph.answers.answer import Content
from lineage_graph.answers.wording import clipped, first_few, readable_time, spaced, with_type
from lineage_graph.progress import counted

_MOST_COLUMNS, _MOST_NEIGHBOURS, _MOST_TESTS = 100, 20, 10


def lines_of(content: Content) -> Iterator[str]:
    kind = content["data_type"] or content["kind"]
    yield f"{content['name']} ({spaced(content['node_type'])}{f', {kind}' if kind else ''})"
    if content["description"]:
        yield from textwrap.wrap(
            clipped(content["description"], 1000), 116, initial_indent="  ", subsequent_indent="  "
        )
    if content["description_inherited_from"]:
        yield f"  (inherited from {content['description_inherited_from']})"
    yield ""
    for label, values in _fields(content):
        for place, value in enumerate(filter(None, values)):
            yield f"  {'' if place else label:<13}{value}"
    width = min(max((len(each["name"]) for each in content["columns"]), default=0), 50)
    columns = [
        f"{each['name']:<{width}}  {each['data_type'] or ''}" + "".join(f"  [{tag}]" for tag in each["tags"])
        for each in content["columns"]
    ]
    yield from _section(f"Columns: {len(columns)}", columns, _MOST_COLUMNS) if columns else ()
    for side in ("upstream", "downstream"):
        yield from _neighbour_lines(side, content[side], content[f"{side}_beyond"])
    tests = [test["name"] + (f"  [{test['status']}]" if test["status"] else "") for test in content["tests"]]
    yield from _section(f"Tests: {len(tests)}", tests, _MOST_TESTS) if tests else ()


def _fields(content: Content) -> Iterator[tuple[str, list[str | None]]]:
    change, run = content["last_change"], content["last_run"]
    yield "Id", [content["node_id"]]
    yield "File", [content["file_path"] and f"{content['file_path']}" + _in_project(content)]
    yield "Address", [content["url"]]
    yield "State", [content["state"] if content["state"] != "live" else None]
    yield "Expression", [content["expression"] and clipped(content["expression"], 600)]
    yield "Tags", [_tag(tag, content["name"]) for tag in content["tags"]]
    yield "Owners", [_owner(each) for each in content["owners"]] or ["none known"]
    yield "Criticality", [content["criticality"]]
    yield "Schedule", [content["cadence"], content["ready_by"] and f"ready by {content['ready_by']}"]
    yield "Usage", list(_usage(content))
    yield "Last change", [f"{readable_time(change['at'])}: {change['summary']}" if change else "none seen"]
    yield "Last run", [run and f"{readable_time(run['at'])}: {run['status']}"]


def _in_project(content: Content) -> str:
    return f", in {content['project']}" if content["project"] else ""


def _tag(tag: Content, name: str) -> str:
    origins = [origin for origin in tag["origins"] if origin != name]
    source = "declared here" if name in tag["origins"] else f"from {first_few(origins, 3)}"
    return f"{tag['tag']}, {'perhaps, ' if tag['is_guess'] else ''}{source}"


def _owner(owner: Content) -> str:
    reach = [each for each in dict.fromkeys((owner["email"], owner["contact"])) if each and each != owner["person"]]
    return " | ".join([owner["person"], *reach, ", ".join(filter(None, (owner["role"], owner["status"])))])


def _usage(content: Content) -> Iterator[str]:
    if content["usage"]:
        yield content["usage"] + (f": {content['usage_doubt']}" if content["usage_doubt"] else "")
    if content["view_count"] is not None:
        yield counted(content["view_count"], "view")
    if content["last_used_at"]:
        yield f"last used {readable_time(content['last_used_at'])}"
    if content["leads_to_use"]:
        nearest = f" ({content['nearest_use']})" if content["leads_to_use"] == "yes" and content["nearest_use"] else ""
        yield f"leads to something that people use: {content['leads_to_use']}{nearest}"


def _neighbour_lines(side: str, neighbours: list[Content], beyond: int) -> Iterator[str]:
    title = f"{side.capitalize()}: " + (counted(len(neighbours), "neighbour") if neighbours else "none known")
    lines = [
        f"{with_type(each['name'], each['node_type'])}  [{each['via']}"
        + ("; a guess]" if each["evidence"] == "inferred" and each["via"] != "may read it" else "]")
        for each in neighbours
    ]
    return _section(title + (f", and {beyond:,} beyond" if beyond else ""), lines, _MOST_NEIGHBOURS)


def _section(title: str, lines: list[str], most: int) -> Iterator[str]:
    yield from ("", title)
    yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most:,} more, which --format json lists"
