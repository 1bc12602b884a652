"""A workbook's worksheets as charts, and its dashboards and stories as dashboards."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeVar
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Chart, Dashboard, Formula, Item, Read
from lineage_graph.feeds.bi.tools.tableau.document import Origin, View, key_under
from lineage_graph.feeds.bi.tools.tableau.fields import PARAMETERS
from lineage_graph.feeds.bi.tools.tableau.sheets import named_in, rows_of
from lineage_graph.feeds.bi.tools.tableau.syntax import references_in
from lineage_graph.feeds.bi.tools.tableau.workbook import Workbook

_Viewed = TypeVar("_Viewed", bound=Item)
_IN_A_TOOLTIP = re.compile(r'<Sheet name="([^"]*)"')
_ZONES_OF_A_SHEET = (None, "worksheet", "visual")


def charts_of(workbook: Workbook) -> Iterator[Chart]:
    for name, sheet in _by_name(workbook.root, "worksheets/worksheet").items():
        rows, key = rows_of(sheet, workbook), key_under(workbook.origin.key, "sheet", name)
        chart = _placed(Chart(key=key, name=name, datasets=rows.datasets, reads=rows.reads), workbook.origin)
        chart.url = chart.url or workbook.origin.url
        yield chart


def dashboards_of(workbook: Workbook) -> Iterator[Dashboard]:
    origin = workbook.origin
    sheets, boards = _by_name(workbook.root, "worksheets/worksheet"), _by_name(workbook.root, "dashboards/dashboard")
    holds = {name: list(_held_by(each, sheets)) for name, each in {**sheets, **boards}.items()}
    switching, switches = _switched_zones(workbook)
    for name, element in boards.items():
        shown = _within(name, holds)
        dashboard = Dashboard(
            key=key_under(origin.key, "dashboard", name),
            name=name,
            charts=[key_under(origin.key, "sheet", each) for each in shown if each in sheets or each not in boards],
            reads=[read for each in shown if each in boards for read in _reads(boards[each], workbook)],
            other_urls=[*origin.views.get(name, View()).urls[1:], *filter(None, [origin.url] * (len(boards) == 1))],
        )
        identifier = next((each.get("uuid") for each in element.iterfind("simple-id")), None)
        dashboard.reads = list(dict.fromkeys([*dashboard.reads, *(switches if identifier in switching else ())]))
        yield _placed(dashboard, origin)


def _by_name(root: Element, path: str) -> dict[str, Element]:
    return {each.get("name") or f"Unnamed {number}": each for number, each in enumerate(root.iterfind(path), 1)}


def _placed(item: _Viewed, origin: Origin) -> _Viewed:
    """A sheet that is seen only in a dashboard has no page, and no count of its own."""
    view = origin.views.get(item.name, View())
    item.url, item.view_count = view.urls[0] if view.urls else None, view.view_count
    item.file_path, item.owners = origin.file_path, origin.owners
    item.description = f"In the workbook {origin.name}. {origin.description or ''}".strip()
    return item


def _held_by(view: Element, sheets: Mapping[str, Element]) -> Iterator[str]:
    """A filter's or a legend's zone names its sheet too."""
    for zone in view.iter("zone"):
        name = zone.get("name")
        if name and (name in sheets or (zone.get("type-v2") or zone.get("type")) in _ZONES_OF_A_SHEET):
            yield name
    yield from filter(None, (each.get("captured-sheet") for each in view.iter("story-point")))
    for tooltip in view.iter("customized-tooltip"):
        yield from (name for name in _IN_A_TOOLTIP.findall("".join(tooltip.itertext())) if name in sheets)


def _within(start: str, holds: Mapping[str, list[str]]) -> list[str]:
    found, seen = [start], {start}
    for name in found:  # it grows
        found += [each for each in dict.fromkeys(holds.get(name, ())) if each not in seen]
        seen.update(holds.get(name, ()))
    return found


def _reads(dashboard: Element, workbook: Workbook) -> Iterator[Read]:
    """Cards, legends, actions and a story's saved state outlive their fields. What is certain, the sheets read."""
    fields = workbook.peers[PARAMETERS]
    for part in dashboard:
        for each in part.iter() if part.tag != "datasource-dependencies" else ():
            for reference in named_in(each):
                if len(reference) > 1 and fields.knows(reference) and (parts := fields.parts(reference)):
                    yield Read("filter", Formula(parts), is_guess=True)
    for parts in workbook.actions_of("dashboard", dashboard.get("name", ""), list(workbook.sources.values())):
        yield from [Read("filter", Formula(parts), is_guess=True)] if parts else []


def _switched_zones(workbook: Workbook) -> tuple[set[str], list[Read]]:
    """The dashboards that show or hide a zone by the value of a field, and those fields."""
    nodes = [each for graph in workbook.root.iterfind("datagraph") for each in graph.iter()]
    names = [name for each in nodes for name in references_in(each.get("fieldname", ""))]
    parts = workbook.peers[PARAMETERS].all_parts(names)
    dashboards = {name for each in nodes if (name := each.get("dashboard-identifier"))}
    return dashboards, [Read("filter", Formula(parts), is_guess=True)] if parts else []
