"""A data source: its records, and what a sheet needs of it."""

from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import AllColumns, Column, Dataset, Field, FieldValue, Formula, Part, Read
from lineage_graph.feeds.bi.tools.tableau.document import Origin, key_under
from lineage_graph.feeds.bi.tools.tableau.fields import Fields
from lineage_graph.feeds.bi.tools.tableau.relations import Relations, Rows, operands
from lineage_graph.feeds.bi.tools.tableau.relationships import Path, Relationship, path_between
from lineage_graph.feeds.bi.tools.tableau.syntax import last_name, references_in


def published_name(source: Element) -> str | None:
    """The name of the published data source that this one only stands for."""
    connection = source.find("connection[@class='sqlproxy']")
    if connection is None:
        return None
    location = source.find("repository-location")
    return connection.get("dbname") or (location.get("id", "") if location is not None else "")


def reached(parts: Iterable[Part], fields: Mapping[str, Field]) -> set[Part]:
    """These parts, and all that they are computed from. A parameter's list is a query of its own, so it is left out."""
    waiting, seen = list(parts), set()
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            waiting += fields[part.field].formula.parts if isinstance(part, FieldValue) else ()
    return seen


class DataSource:
    """`published` is what it stands for, or else why that is missing."""

    def __init__(
        self,
        element: Element,
        key: str,
        title: str,
        peers: Mapping[str, Fields],
        parameters: Mapping[str, str],
        published: "DataSource | str | None" = None,
    ) -> None:
        self.element, self.key, self.title = element, key, title
        self.published = published if isinstance(published, DataSource) else None
        connection = next(element.iterfind("connection"), Element("connection"))
        self.relations = Relations(connection, key, title, parameters)
        theirs = self.published.fields if self.published else None
        self.fields: Fields = Fields(element, key, title, self.relations, peers, theirs)
        self._tables = {} if self.published else dict(self._logical_tables(connection))
        self._table_of = {dataset: name for name, rows in self._tables.items() for dataset in rows.datasets}
        self.fields.tables = {name: key_under(key, "rows", name) for name in self._tables}
        self._relationships: list[Relationship] = []
        self._filters: list[Read] = []
        self._extract: list[Dataset] = []
        self._is_node = published is None
        if isinstance(published, str):
            for dataset in self.relations.datasets.values():
                dataset.name, dataset.connection, dataset.tables, dataset.gaps = title, None, (), [published]

    def define(self, fields: dict[str, Field]) -> list[Field]:
        """Once every data source of the workbook has declared its names, since one may refer to another."""
        defined = list(self.fields.records())
        for name, key in self.fields.tables.items():
            datasets = self._tables[name].datasets
            defined.append(Field(key=key, name=name, formula=Formula((), "1"), datasets=datasets, is_node=False))
        fields.update((each.key, each) for each in defined)
        return defined

    def datasets(self, origin: Origin, is_offered: bool, fields: Mapping[str, Field]) -> list[Dataset]:
        """Once every field is defined. One that `is_offered` shows all its columns, to workbooks that are not known."""
        self._relationships = list(self._relationships_between_tables())
        self._add_filters(self.element.findall("filter"), fields)
        if (extract := self.element.find("extract")) is not None and extract.get("enabled") != "false":
            self._add_filters(list(extract.iter("filter")), fields)
            self._extract = [self._extract_of(extract)]
        rows = self._joined(set(self._tables), Path(self._relationships, []))
        offered = [Read("shown", Formula((AllColumns(key),))) for key in self.relations.aliases.values() if is_offered]
        own = Dataset(
            key=self.key,
            name=self.title,
            description=origin.description if self.key == origin.key else None,
            url=origin.url,
            datasets=list(dict.fromkeys([*rows.datasets, *(each.key for each in self._extract)])),
            reads=[*rows.reads, *self._filters, *offered],
        )
        return [*self.relations.datasets.values(), *self._extract, *[own] * self._is_node]

    def needs(self, parts: Iterable[Part], fields: Mapping[str, Field]) -> Rows:
        """Of a sheet that reads these parts: its tables, their keys, and the data source's own filters."""
        if self._is_node and len(self._tables) == 1:
            return Rows([self.key, *self._table_of])
        parts = [*parts, *(part for each in self._filters for part in each.formula.parts)]
        if self.published:
            rows = self.published.needs(parts, fields)
        else:
            tables = self._tables_of(parts, fields) or {next(iter(self._tables))}
            rows = self._joined(tables, path_between(tables, self._relationships))
            if len(tables) > 1 and not tables <= {end for each in self._relationships for end in each.ends}:
                gap = self.fields.unknown(f"{self.title} does not say how its tables are related")
                rows.reads.append(Read("join", Formula((gap,))))
        rows.add(Rows([each.key for each in self._extract], self._filters))
        return rows

    def is_read_by(self, parts: Iterable[Part], fields: Mapping[str, Field]) -> bool:
        return bool((self.published or self)._tables_of(parts, fields))

    def _tables_of(self, parts: Iterable[Part], fields: Mapping[str, Field]) -> set[str]:
        found = reached(parts, fields)
        datasets = {each.dataset for each in found if isinstance(each, Column)}
        datasets.update(*(fields[each.field].datasets[:1] for each in found if isinstance(each, FieldValue)))
        return {self._table_of[each] for each in datasets if each in self._table_of}

    def _joined(self, tables: set[str], path: Path) -> Rows:
        certain, possible = path
        rows, joined = Rows(), tables.union(*(each.ends for each in certain))
        passed = set().union(*(each.ends for each in possible)) - joined
        for name, table in self._tables.items():
            rows.add(table if name in joined else Rows())
            rows.reads += [each._replace(is_guess=True) for each in table.reads if name in passed]
        rows.reads += [Read("join", Formula(each.keys)) for each in certain]
        rows.reads += [Read("join", Formula(each.keys), is_guess=True) for each in possible]
        return rows

    def _logical_tables(self, connection: Element) -> Iterator[tuple[str, Rows]]:
        """Before relationships came, a data source had one. The extract has tables of its own, which are skipped."""
        objects = self.element.findall("object-graph/objects/object")
        whole = connection.findall("relation")
        listed = whole[-1].findall("relation") if whole and whole[-1].get("type") == "collection" else whole
        by_name = {each.get("name", ""): each for each in listed}
        if len(objects) == 1 == len(listed):
            yield objects[0].get("id", ""), self.relations.rows(listed[0])
            return
        for each in objects:
            own = [relation for kept in each.iterfind("properties") if not kept.get("context") for relation in kept]
            relation = next((one for one in own if one.tag == "relation"), by_name.get(each.get("caption", "")))
            if relation is not None:
                by_name.pop(relation.get("name", ""), None)
                yield each.get("id", ""), self.relations.rows(relation)
        yield from ((name, self.relations.rows(relation)) for name, relation in by_name.items())
        if not self.relations.datasets:
            yield "", self.relations.rows(Element("relation", name=self.title, type=connection.get("class", "none")))

    def _relationships_between_tables(self) -> Iterator[Relationship]:
        for each in self.element.iterfind("object-graph/relationships/relationship"):
            ends = frozenset(end.get("object-id", "") for end in each if end.tag.endswith("end-point"))
            keys = self.fields.all_parts(operands(each.iterfind("expression")))
            if len(self._tables) > 1:
                yield Relationship(ends, keys or (self.fields.unknown(f"a relationship of {self.title} has no keys"),))

    def _add_filters(self, filters: list[Element], fields: Mapping[str, Field]) -> None:
        """A filter is on every sheet, unless it is scoped to one logical table."""
        for each in filters:
            column = self.fields.all_parts(references_in(each.get("column", "")))
            read = Read("filter", Formula(tuple(dict.fromkeys([*column, *self.fields.members(each)]))))
            tables = self._tables_of(column, fields) if each.get("logical-table-scoped") == "true" else set()
            (self._tables[tables.pop()].reads if len(tables) == 1 else self._filters).append(read)

    def _extract_of(self, extract: Element) -> Dataset:
        """A refresh may fail for any column that it holds. The sheets then go on showing old rows."""
        hidden = {last_name(each.get("name")) for each in self.element.iterfind("column[@hidden='true']")}
        held = {last_name(each.text) for each in extract.iterfind(".//metadata-record/local-name")}
        held.update(last_name(each.get("increment-key")) for each in extract.iter("refresh"))
        reads = [
            Read("shown", Formula(parts), self.fields.caption((name,)), is_guess=True)
            for name in self.fields.mapped
            if (name in held or name not in hidden) and (parts := self.fields.parts((name,)))
        ]
        if not self.fields.mapped:
            gap = self.fields.unknown(f"{self.title} does not list the columns of its extract")
            reads.append(Read("filter", Formula((gap,)), is_guess=True))
        return Dataset(key=key_under(self.key, "extract", "rows"), name=f"Extract of {self.title}", reads=reads)
