"""The answers of `lineage tags`, as lines of text."""

from collections.abc import Callable, Iterator, Sequence
from textwrap import wrap

from lineage_graph.answers.answer import Content
from lineage_graph.progress import counted

_NO_TAGS = """No tag is declared. To follow a column's values, tag it in dbt's YAML:

  columns:
    - name: email
      config: {tags: [pii]}

or add a row to the tags seed, which `lineage init` writes. Then run `dbt run` or `lineage refresh target`."""
_COLUMNS_WIDTH = 44


def summary_lines(content: Content, most: int) -> Iterator[str]:
    if not content["tags"] and any(each["gap"] == "tags_not_loaded" for each in content["blind_spots"]):
        yield "The graph cannot tell yet which tags are declared. Run `dbt run` or `lineage refresh target`."
        return
    if not content["tags"]:
        yield from _NO_TAGS.splitlines()
        return
    shown = content["tags"][:most]
    if travelling := [each for each in shown if each["travels"]]:
        rows = [
            [each["tag"], f"{each['origins']:,}", *(_count(each, name) for name in ("columns", "tables", "ends"))]
            for each in travelling
        ]
        yield from _aligned([["Tag", "Origins", "Columns", "Tables", "Ends"], *rows])
        yield ""
        yield "An end is a dashboard, a sync, a metric or the like. `lineage tags TAG` lists them."
    else:
        yield "No column has a tag, so none travels. Tag one in dbt's YAML or in the tags seed."
    if staying := [f"{each['tag']} ({each['origins']:,})" for each in shown if not each["travels"]]:
        yield from (
            "",
            *wrap(f"On whole assets only, where they stay: {', '.join(staying)}.", 110, break_on_hyphens=False),
        )
    yield from _rest(content["totals"]["tags"] - len(shown))


def _count(row: Content, name: str) -> str:
    return f"{row[name]:,}" + (f" (+{row[f'may_{name}']:,} may)" if row[f"may_{name}"] else "")


def reach_lines(content: Content, most: int) -> Iterator[str]:
    yield from content["notes"]
    origins, totals = content["origins"], content["totals"]
    if not origins:
        return
    names = list(dict.fromkeys(each["name"] for each in origins))
    declared = _few(names, 3, len(names) + totals["origins"] - len(origins))
    if not any(each["travels"] for each in origins):
        yield f"{_few(content['selected'], 5)}: on {declared}. A tag on a whole dbt resource stays there."
    else:
        reach = f"{counted(totals['tables'], 'table')} and {counted(totals['ends'], 'end')}"
        is_certain = all(each["is_certain"] for each in content["ends"] + content["tables"])
        yield f"{_few(content['selected'], 5)}, from {declared}, {'is' if is_certain else 'is or may be'} in {reach}."

    has_several = totals["origins"] > 1
    layouts: list[tuple[str, str, str, Callable[[Content], list[str]]]] = [
        ("ends", "Ends that have it:", "Ends that may have it:", _end_cells),
        ("tables", "Tables that have it:", "Tables that may have it:", _table_cells),
    ]
    for name, certain, doubted, cells in layouts:
        shown = 0
        for title, is_certain in (certain, True), (doubted, False):
            entries = [each for each in content[name] if each["is_certain"] == is_certain][:most]
            if entries:
                rows = ([*cells(each), _origins(each, content) if has_several else ""] for each in entries)
                yield from ("", title, *(f"  {line}" for line in _aligned(list(rows))))
            shown += len(entries)
        yield from _rest(totals[name] - shown)
    if shown_clears := content["cleared"][:most]:
        yield from ("", "Cleared by:")
        yield from (f"  {line}" for line in _aligned([[each["name"], each["tag"]] for each in shown_clears]))
        yield from _rest(totals["cleared"] - len(shown_clears))


def _end_cells(end: Content) -> list[str]:
    return [
        end["name"],
        end["type"].replace("_", " "),
        end["owner"] or "no owner",
        f"via {end['via']}" * bool(end["via"]),
    ]


def _table_cells(table: Content) -> list[str]:
    certain, doubted = table.get("columns", []), table.get("may_columns", [])
    if not table["is_certain"]:
        return [table["name"], _fitting(doubted), f"via {table['via']}" * bool(table["via"])]
    perhaps = f"perhaps {counted(len(doubted), 'other column' if certain else 'column')}" * bool(doubted)
    return [table["name"], "; ".join(filter(None, (_fitting(certain), perhaps)))]


def _origins(entry: Content, content: Content) -> str:
    if not entry["via"]:
        return "declared here"
    first = entry["origins"][0]
    tag = f"{first['tag']} " if len(content["selected"]) > 1 else ""
    return f"{tag}from {_few([first['name']], 1, entry['origin_count'])}"


def _few(names: Sequence[str], most: int, total: int | None = None) -> str:
    rest = (total or len(names)) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest else "")


def _fitting(names: Sequence[str]) -> str:
    return next((text for most in (4, 3, 2) if len(text := _few(names, most)) <= _COLUMNS_WIDTH), _few(names, 1))


def _rest(count: int) -> list[str]:
    return [f"  and {count:,} more; --limit or --format json lists them"] if count else []


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width) for row in rows]
