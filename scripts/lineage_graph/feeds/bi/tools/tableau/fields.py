"""What each name in a data source stands for: a column, a calculation, a bin, a group, a set or a parameter."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Field, FieldValue, Formula, OneOf, Part, Sql
from lineage_graph.feeds.bi.tools.tableau.document import key_under
from lineage_graph.feeds.bi.tools.tableau.relations import Relations
from lineage_graph.feeds.bi.tools.tableau.syntax import (
    Reference,
    as_shown,
    calculation_of,
    last_name,
    references_in,
    split_name,
)

PARAMETERS = "Parameters"
ROW_COUNT = "__tableau_internal_object_id__"  # with a logical table's id, it names that table's rows
MEASURE_NAMES, MEASURE_VALUES = ":Measure Names", "Multiple Values"

_GENERATED = re.compile(
    r":Measure (Names|Values)|Multiple Values|Number of Records|Forecast Indicator"
    r"|(Latitude|Longitude|Geometry) \(generated\)"
)
_INSTANCE = re.compile(r"(\w+:.+):[noq]k(?::\d+)?", re.DOTALL)  # such as pcto:sum:Sales:qk:2
_MOST_PREFIXES = 6


class Fields:
    """`peers` are those of the workbook's other data sources. `published` are those of the one that it stands for."""

    def __init__(
        self,
        source: Element,
        key: str,
        title: str,
        relations: Relations,
        peers: Mapping[str, "Fields"],
        published: "Fields | None" = None,
    ) -> None:
        self.key, self.relations, self.peers, self.published = key, relations, peers, published
        self.title = title
        self.mapped = dict(_mapped_columns(source))  # each name, with its relation's alias and its column
        self.tables: dict[str, str] = {}  # the id of each logical table, with the key of its count of rows
        self._definitions: dict[str, Element] = {}
        self._captions: dict[str, str] = {}
        self._by_caption: dict[str, str] = {name.casefold(): name for name in self.mapped}
        self._instances: dict[str, Reference] = {}
        self.declare([*source, *source.iterfind("drill-paths/drill-path")], is_copy=False)
        self.declare(source.iterfind("connection/calculations/calculation"))

    def declare(self, elements: Iterable[Element], is_copy: bool = True) -> None:
        """Sheets hold copies of the fields that they use. A calculation typed onto a shelf exists nowhere else."""
        for element in elements:
            name = last_name(element.get("name") or element.get("column"))
            if element.tag == "column-instance" and (column := split_name(element.get("column", ""))):
                self._instances.setdefault(name, column)
            if element.tag not in ("column", "group", "drill-path", "calculation") or name in self._definitions:
                continue
            if element.tag == "drill-path" and name in self.mapped:
                continue
            self._captions.setdefault(name, element.get("caption") or name)
            self._by_caption.setdefault(self._captions[name].casefold(), name)
            is_theirs = is_copy or element.get("layered") == "true" or name in self.mapped
            if is_theirs and self.published and self.published.has(name):
                continue
            if element.tag != "column" or element.find("calculation") is not None or element.get("param-domain-type"):
                self._definitions[name] = element

    def has(self, name: str) -> bool:
        is_here = name in self._definitions or name in self.mapped or name in self._captions
        return is_here or bool(self.published and self.published.has(name))

    def find(self, reference: Reference) -> tuple["Fields", Reference]:
        """Whose it is, and the field's name there. A shelf names an instance, such as `sum:Sales:qk`."""
        fields = self
        if len(reference) > 1 and reference[0] in self.peers:
            fields, reference = self.peers[reference[0]], reference[1:]
        return fields, fields._instances.get(reference[-1]) or (*reference[:-1], fields._field_name(reference[-1]))

    def knows(self, reference: Reference) -> bool:
        fields, name = self.find(reference)
        return name[0] == ROW_COUNT or (len(name) == 1 and fields.has(name[0]))

    def caption(self, reference: Reference) -> str:
        fields, name = self.find(reference)
        return fields._captions.get(name[-1], name[-1])

    def parts(self, reference: Reference) -> tuple[Part, ...]:
        fields, name = self.find(reference)
        if name[0] == PARAMETERS and len(name) > 1:  # a data source's file need not define its parameters
            return ()
        if name[0] == ROW_COUNT:
            tables = (fields.published or fields).tables
            return (FieldValue(tables[name[-1]]),) if name[-1] in tables else ()
        if len(name) == 1:
            return fields._parts(name[0])
        if name[-2] in fields.relations.aliases:
            return fields.relations.column(name[-2], name[-1])
        return (self.unknown(f"{name[-1]} is of the data source {name[0]}, which the workbook does not have"),)

    def all_parts(self, references: Iterable[Reference]) -> tuple[Part, ...]:
        return tuple(dict.fromkeys(part for each in references for part in self.parts(each)))

    def unknown(self, reason: str) -> Part:
        return (self.published or self).relations.unknown(reason)

    def records(self) -> Iterator[Field]:
        for name, element in self._definitions.items():
            formula = self._formula(element)
            is_automatic = element.get("auto-column") or element.get("unnamed") or element.get("param-domain-type")
            is_grouping = element.tag == "drill-path" or (element.tag == "group" and element.get("hidden") == "true")
            yield Field(
                key=key_under(self.key, "field", name),
                name=self._captions[name],
                description="".join(run.text or "" for run in element.iterfind("desc//run")).strip() or None,
                formula=formula,
                is_node=bool(formula.parts) and not is_automatic and not is_grouping,
            )

    def members(self, element: Element) -> tuple[Part, ...]:
        """What a filter or a set tests: its levels, its condition, and what ranks its top N."""
        parts: list[Part] = []
        for each in element.iter("groupfilter"):
            texts = [each.get(name, "") for name in ("level", "field", "count", "member")]
            parts += self.all_parts(name for text in texts if text.startswith("[") for name in references_in(text))
            parts += self.calculated(each.get("expression", "")).parts if each.get("expression") else ()
        return tuple(dict.fromkeys(parts))

    def calculated(self, text: str, others: Iterable[Reference] = ()) -> Formula:
        found = calculation_of(text)
        words = [(word,) for word in found.words if self.knows((word,))]
        parts = list(self.all_parts([*found.references, *words, *others]))
        parts += [self._sql(each) for each in found.raw_sql]
        parts += [self.unknown(f"a calculation cannot be read: {found.problem}")] if found.problem else []
        return Formula(tuple(dict.fromkeys(parts)), as_shown(text, self.caption), found.is_aggregate)

    def _field_name(self, name: str) -> str:
        if self.has(name):
            return name
        if instance := _INSTANCE.fullmatch(name):  # a field's own name may hold colons too
            pieces = instance[1].split(":", _MOST_PREFIXES)
            names = [":".join(pieces[start:]) for start in range(1, len(pieces))]
            name = next((each for each in names if self.has(each)), names[-1])
        return name if self.has(name) else self._by_caption.get(name.casefold(), name)

    def _parts(self, name: str) -> tuple[Part, ...]:
        if name in self._definitions:
            return (FieldValue(key_under(self.key, "field", name)),)
        if self.published:
            names = [name, self.mapped.get(name, ("", name))[1], self._captions.get(name, name)]
            if known := next((each for each in names if self.published.knows((each,))), None):
                return self.published.parts((known,))
        elif name in self.mapped:
            return self.relations.column(*self.mapped[name])
        if _GENERATED.fullmatch(name):
            return ()
        if not self.has(name) and PARAMETERS in self.peers and self.peers[PARAMETERS].has(name):
            return self.peers[PARAMETERS].parts((name,))
        owner = self.published or self
        is_column = owner.has(name) or not owner.mapped  # a file need not list its table's columns
        if is_column and len(owner.relations.aliases) == 1:
            return owner.relations.column(next(iter(owner.relations.aliases)), name)
        return (self.unknown(f"{self.title} does not say which column the field {name} is"),)

    def _formula(self, element: Element) -> Formula:
        if element.tag == "group":
            levels = [name for each in element.iter() for name in references_in(each.get("level", ""))]
            return self._call("SET", levels, self.members(element))
        if element.tag == "drill-path":
            levels = [name for each in element for name in references_in(each.text or "")]
            return self._call("HIERARCHY", levels, self.all_parts(levels))
        if element.get("param-domain-type"):
            texts = element.get("source-field", ""), element.get("default-value-field", "")
            names = [name for text in texts for name in references_in(text) if self.knows(name)]
            branches = OneOf((self.all_parts(names), ()))  # it may keep its last value
            return self._call("PARAMETER", names, (branches,) if names else ())
        calculation = next(element.iter("calculation"))
        kind, text = calculation.get("class", "tableau"), calculation.get("formula", "")
        others = list(settings_of(calculation))
        if kind == "tableau":
            return self.calculated(text, others)
        if kind in ("bin", "categorical-bin"):
            inner = self.calculated(text or calculation.get("column", ""), others)
            return Formula(inner.parts, f"{'BIN' if kind == 'bin' else 'GROUP'}({inner.text})")
        if kind == "passthrough":
            return Formula((self._sql(text),), text)
        return Formula((self.unknown(f"a calculation is of the unknown class {kind}"),), kind)

    def _call(self, function: str, names: list[Reference], parts: tuple[Part, ...]) -> Formula:
        """For what the editor shows as no formula."""
        return Formula(parts, f"{function}({', '.join(dict.fromkeys(f'[{self.caption(each)}]' for each in names))})")

    def _sql(self, text: str) -> Sql:
        return Sql(text, tuple((self.published or self).relations.aliases.items()))


def settings_of(element: Element) -> Iterator[Reference]:
    """The fields along which a table calculation runs, and the parameter that sizes a bin."""
    yield from references_in(element.get("size-parameter", ""))
    for calculation in element.iterfind("table-calc"):
        for each in calculation.iter():
            for text in each.attrib.values():
                yield from references_in(text) if text.startswith("[") else ()


def _mapped_columns(source: Element) -> Iterator[tuple[str, tuple[str, str]]]:
    """`cols` comes last, so it wins."""
    for record in source.iterfind("connection/metadata-records/metadata-record"):
        name, column = last_name(record.findtext("local-name")), record.findtext("remote-name")
        if column and record.get("class") != "capability":
            yield name or column, (last_name(record.findtext("parent-name")), column)
    for each in source.iterfind("connection/cols/map"):
        if len(value := split_name(each.get("value", ""))) > 1:
            yield last_name(each.get("key")), (value[-2], value[-1])
