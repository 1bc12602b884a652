"""What one worksheet reads."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Formula, Part, Read, Role, Unknown
from lineage_graph.feeds.bi.tools.tableau.datasource import DataSource, reached
from lineage_graph.feeds.bi.tools.tableau.fields import MEASURE_NAMES, MEASURE_VALUES, PARAMETERS, Fields, settings_of
from lineage_graph.feeds.bi.tools.tableau.relations import Rows
from lineage_graph.feeds.bi.tools.tableau.syntax import Reference, references_in, references_in_member, split_name
from lineage_graph.feeds.bi.tools.tableau.workbook import Workbook

_PLACES = {
    **dict.fromkeys(("rows", "cols", "columns", "pages", "encodings"), "shelf"),
    **dict.fromkeys(("run", "reference-line", "label-data"), "annotation"),
    "slices": "slice",
    "style": "style",
    "join-lod-include-overrides": "link",
    "join-lod-exclude-overrides": "no link",
}
_NOT_READ = ("datasource-dependencies", "datasources", "repository-location")
_AGGREGATIONS = re.compile(r"Sum|Avg|Count|CountD|Min|Max|Median|Attribute|StdevP?|VarP?|Percentile|Collect")


def rows_of(sheet: Element, workbook: Workbook) -> Rows:
    listed = [each.get("name", "") for each in sheet.iterfind(".//view/datasources/datasource")]
    listed += [each.get("datasource", "") for each in sheet.iter("datasource-dependencies")]
    named = [name for each in sheet.iter() for name in named_in(each)]
    listed += [name[0] for name in named if len(name) > 1 and (name[0] in workbook.sources or not listed)]
    if named and not listed:
        listed = list(workbook.sources)
    names = [name for name in dict.fromkeys(listed) if name != PARAMETERS]
    sources = [workbook.sources[name] for name in names if name in workbook.sources]
    rows = _Sheet(sheet, workbook, sources).rows() if sources else Rows()
    for name in names:
        if name not in workbook.sources:
            rows.reads.append(Read("filter", Formula((Unknown(f"the workbook has no data source {name}"),))))
    return rows


class _Sheet:
    """Shelves and filters are certain. Formats, sorts and tooltips outlive the fields that they were set for."""

    def __init__(self, sheet: Element, workbook: Workbook, sources: list[DataSource]) -> None:
        self.sheet, self.workbook, self.sources, self.fields = sheet, workbook, sources, sources[0].fields
        self.reads: dict[tuple[object, ...], Read] = {}
        self.in_view: set[tuple[Fields, Reference]] = set()
        self.leftovers: list[Reference] = []  # named in a place where that reads nothing
        self.borrowed: set[Part] = set()  # filters of another data source, which make no blend
        self.names: set[str] = set()
        self.dependencies = {
            (listed.get("datasource", ""), *split_name(each.get("name", ""))): each
            for listed in sheet.iter("datasource-dependencies")
            for each in listed
        }
        self.places: dict[str, list[Element]] = {}
        self._sort_out(sheet, "other")

    def rows(self) -> Rows:
        for reference in self._references("shelf"):
            self._show(reference)
        self._filters()
        self._blend()
        self._sorts()
        for reference in filter(self._is_field, self._references("annotation")):
            if reference in self.dependencies or not self.dependencies:
                self._show(reference)
            else:
                self._guess(reference)
        # An axis may take its title or its range from a field.
        values = [name for each in self.places.get("style", ()) for name in _values_of_format(each)]
        for reference in filter(self._is_field, [*self._references("other"), *values]):
            self._guess(reference)
        for parts in self.workbook.actions_of("worksheet", self.sheet.get("name", ""), self.sources):
            self._add("filter", parts, is_guess=True)
        self._unexplained()
        return self._with_tables()

    def _sort_out(self, element: Element, place: str) -> None:
        tag = element.tag
        if tag in _NOT_READ:
            return
        if tag == "filter" or tag.endswith(("sort", "sort-v2")):
            self.places.setdefault("filter" if tag == "filter" else "sort", []).append(element)
            return
        if place == "other":
            place = _PLACES.get(tag, place)
        self.places.setdefault(place, []).append(element)
        for child in element:
            self._sort_out(child, place)

    def _references(self, place: str) -> list[Reference]:
        return list(dict.fromkeys(name for each in self.places.get(place, ()) for name in named_in(each)))

    def _is_field(self, reference: Reference) -> bool:
        """Free text may hold brackets too."""
        return len(reference) > 1 and self.fields.knows(reference)

    def _add(self, role: Role, parts: tuple[Part, ...], is_guess: bool = False) -> None:
        if parts:
            self.reads.setdefault((role, parts, is_guess), Read(role, Formula(parts), is_guess=is_guess))

    def _guess(self, reference: Reference) -> None:
        if self.fields.find(reference) not in self.in_view:
            self._add("filter", self.fields.parts(reference), is_guess=True)

    def _use(self, reference: Reference) -> tuple[Part, ...]:
        self.in_view.add(self.fields.find(reference))
        if (instance := self.dependencies.get(reference)) is not None:
            self._add("sort", self.fields.all_parts(filter(self.fields.knows, settings_of(instance))))
        return self.fields.parts(reference)

    def _show(self, reference: Reference) -> None:
        if not (parts := self._use(reference)) or reference in self.reads:
            return
        instance = self.dependencies.get(reference, Element("column-instance"))
        how, caption = instance.get("derivation", "None"), self.fields.caption(reference)
        is_aggregate, is_plain = bool(_AGGREGATIONS.fullmatch(how)), how in ("None", "User")
        function = how.upper().replace("-", "_")
        name = title = caption if is_plain else f"{function}({caption})"
        number = 1
        while name.casefold() in self.names:  # a table calculation over it, or a field of the same caption
            name = f"{title} ({(number := number + 1)})"
        self.names.add(name.casefold())
        text = None if is_plain and len(parts) == 1 else f"[{caption}]" if is_plain else f"{function}([{caption}])"
        role: Role = "shown" if is_aggregate or how == "User" or reference[0] == PARAMETERS else "group"
        self.reads[reference] = Read(role, Formula(parts, text, is_aggregate), name)

    def _filters(self) -> None:
        """A filter on every sheet of a data source is kept by the workbook, and each sheet lists it as a slice."""
        slices = self._references("slice")
        shared = [self.workbook.shared_filters[each] for each in slices if each in self.workbook.shared_filters]
        measure_filters = []
        for element in [*self.places.get("filter", ()), *shared]:
            column = split_name(element.get("column", ""))
            if not column:
                self._add("filter", (self.fields.unknown("a filter names no field"),))
            elif column[-1] == MEASURE_NAMES:
                measure_filters.append(element)
            else:
                self._add("filter", self._use(column))
                self._add("filter", self.fields.find(column)[0].members(element))
                self._targets(element, column)
        for reference in slices:
            self._add("filter", self._use(reference))
        self._measures(measure_filters)

    def _targets(self, element: Element, column: Reference) -> None:
        """A filter of another data source applies through the field that it is linked to."""
        own = {each.fields for each in self.sources}
        for reference in (name for each in element.iterfind("target") for name in named_in(each)):
            if self.fields.find(reference)[0] in own:
                self._add("filter", self._use(reference))
        if element.find("target") is not None:
            self.borrowed.update(self.fields.parts(column))

    def _measures(self, filters: list[Element]) -> None:
        """Measure Values shows those that the filter on Measure Names keeps, or else all."""
        tests = [each for element in filters for each in element.iter("groupfilter")]
        named = [name for each in tests for name in references_in_member(each.get("member", ""))]
        if not any(name[-1] in (MEASURE_VALUES, ":Measure Values") for _, name in self.in_view):
            self.leftovers += named
        elif named and not any(each.get("function") in ("except", "level-members") for each in tests):
            for reference in named:
                self._show(reference)
        else:
            self.leftovers += named
            measures = [name for name, each in self.dependencies.items() if _is_measure(each) and name not in named]
            for reference in measures:
                self._show(reference)
            if not measures:
                self._add("filter", (self.fields.unknown("Measure Values does not list its measures"),))

    def _blend(self) -> None:
        """Two data sources are linked by the fields that are in the view, unless a link is switched on or off."""
        switched_on = {self.fields.find(each) for each in self._references("link")}
        switched_off = {self.fields.find(each) for each in self._references("no link")}
        self.leftovers += self._references("no link")
        for reference in self._references("link"):
            self._add("join", self.fields.parts(reference))
        certain = [each for each in self.reads.values() if not each.is_guess]
        parts = [part for each in certain for part in each.formula.parts if each.name or part not in self.borrowed]
        used = {each.fields for each in self.sources[1:] if each.is_read_by(parts, self.workbook.fields)}
        for pair in self.workbook.blends if used else ():
            ends = {self.fields.find(each) for each in pair}
            owners = {fields for fields, _ in ends}
            if self.fields in owners and owners & used and ends & (self.in_view | switched_on):
                self._add("join", () if ends & switched_off else self.fields.all_parts(pair))

    def _sorts(self) -> None:
        for element in self.places.get("sort", ()):
            column = split_name(element.get("column") or element.get("dimension-to-sort") or "")
            texts = [text for each in element.iter() for text in each.attrib.values()]
            names = [name for text in texts for name in references_in(text) if name != column]
            self.leftovers += [name for each in element.iter() for name in named_in(each)]
            if not column or self.fields.find(column) in self.in_view:
                self._add("sort", self.fields.all_parts(names))
            else:
                self._add("sort", self.fields.all_parts(filter(self._is_field, names)), is_guess=True)

    def _unexplained(self) -> None:
        """Tableau lists what a sheet depends on. Whatever is there for a reason that we did not see may be read."""
        idle = self.fields.all_parts(filter(self._is_field, [*self.leftovers, *self._references("style")]))
        explained = reached([*self._parts(with_guesses=True), *idle], self.workbook.fields)
        for reference, element in self.dependencies.items():
            if element.tag == "column" and reference[0] != PARAMETERS and self._is_field(reference):
                parts = self.fields.parts(reference)
                self._add("filter", () if explained.issuperset(parts) else parts, is_guess=True)

    def _parts(self, with_guesses: bool) -> list[Part]:
        reads = self.reads.values()
        return [part for each in reads if with_guesses or not each.is_guess for part in each.formula.parts]

    def _with_tables(self) -> Rows:
        rows, certain, possible = Rows([], list(self.reads.values())), self._parts(False), self._parts(True)
        for source in self._sources_of(certain):
            rows.add(source.needs(certain, self.workbook.fields))
        for source in self._sources_of(possible) if len(possible) > len(certain) else ():
            reads, known = source.needs(possible, self.workbook.fields).reads, set(rows.reads)
            rows.reads += [each._replace(is_guess=True) for each in reads if each not in known]
        return Rows(list(dict.fromkeys(rows.datasets)), list(dict.fromkeys(rows.reads)))

    def _sources_of(self, parts: Iterable[Part]) -> Iterator[DataSource]:
        yield self.sources[0]
        yield from (each for each in self.sources[1:] if each.is_read_by(parts, self.workbook.fields))


def named_in(element: Element) -> list[Reference]:
    return [name for text in (element.text, *element.attrib.values()) if text for name in references_in(text)]


def _values_of_format(element: Element) -> list[Reference]:
    return [name for key, text in element.attrib.items() if key != "field" for name in references_in(text)]


def _is_measure(element: Element) -> bool:
    is_continuous = element.tag == "column-instance" and element.get("type") == "quantitative"
    how = element.get("derivation", "")
    return is_continuous and (how == "User" or bool(_AGGREGATIONS.match(how)))
