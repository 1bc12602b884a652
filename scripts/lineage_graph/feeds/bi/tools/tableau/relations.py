"""A data source's physical layer: tables and custom SQL, and the joins, unions and pivots over them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Column, Connection, Dataset, Formula, Part, Read, Unknown
from lineage_graph.feeds.bi.tools.tableau.connections import connection_of, custom_sql, initial_sql, table_name
from lineage_graph.feeds.bi.tools.tableau.document import key_under
from lineage_graph.feeds.bi.tools.tableau.syntax import Reference, calculation_of, last_name, references_in

_ADDED_BY_A_UNION = ("Table Name", "Sheet", "Path", "File Paths")
_KEPT_ON_THE_SERVER = ("sqlproxy", "publishedConnection")


@dataclass
class Rows:
    """What a query needs before it names any field."""

    datasets: list[str] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)

    def add(self, other: "Rows") -> None:
        self.datasets += other.datasets
        self.reads += other.reads


def operands(condition: Iterable[Element]) -> list[Reference]:
    """Of a join or a relationship, whose condition is a tree of operators with a formula at each leaf."""
    texts = [each.get("op", "") for element in condition for each in element.iter("expression")]
    return [reference for text in texts if "[" in text for reference in calculation_of(text).references]


class Relations:
    def __init__(self, connection: Element, key: str, title: str, parameters: Mapping[str, str]) -> None:
        self.datasets: dict[str, Dataset] = {}
        self.aliases: dict[str, str] = {}  # of tables and custom SQL, with the key of each
        self._key, self._title, self._parameters = key, title, parameters
        self._parts_of: dict[str, Callable[[str], tuple[Part, ...]]] = {}
        self._connections: dict[str | None, tuple[Element, str | None]] = {
            named.get("name"): (inner, named.get("caption"))
            for named in connection.iterfind("named-connections/named-connection")
            for inner in named.iterfind("connection")
        }
        only = len(self._connections) == 1
        self._connections[None] = next(iter(self._connections.values())) if only else (connection, None)
        self._columns: dict[str, list[str]] = defaultdict(list)
        for record in connection.iterfind("metadata-records/metadata-record"):
            if name := record.findtext("remote-name"):
                self._columns[last_name(record.findtext("parent-name"))].append(name)

    def column(self, alias: str, name: str) -> tuple[Part, ...]:
        if alias in self._parts_of:
            return self._parts_of[alias](name)
        return (self.unknown(f"the column {name} is of {alias}, which is no table of {self._title}"),)

    def unknown(self, reason: str) -> Unknown:
        return Unknown(reason, tuple(self.aliases.values()))

    def rows(self, relation: Element) -> Rows:
        kind, alias = relation.get("type", "table"), relation.get("name") or last_name(relation.get("table"))
        children = relation.findall("relation")
        if not children or kind == "batch-union":
            return self._leaf(relation, kind, alias)
        rows = Rows()
        for child in children:
            rows.add(self.rows(child))
        if kind == "join":
            keys = [each for each in operands(relation.iterfind("clause")) if each[0] != "Parameters"]
            rows.reads += [Read("join", Formula(self._operand(each))) for each in keys]
        elif kind == "union":
            self._parts_of[alias] = self._united(children)
        elif kind == "pivot":
            rows.reads += self._pivot(relation, alias, children[0].get("name", ""))
        else:
            gap = Unknown(f"{alias or self._title} is a relation of the unknown type {kind}", tuple(rows.datasets))
            self._parts_of[alias] = lambda _: (gap,)
            rows.reads.append(Read("join", Formula((gap,))))
        return rows

    def _leaf(self, relation: Element, kind: str, alias: str) -> Rows:
        element, label = self._connections.get(relation.get("connection"), self._connections[None])
        connection = connection_of(element, label)
        key = key_under(self._key, "table", alias)
        while key in self.datasets:  # the members of two unions may share a name
            key = f"{key}+{len(self.datasets)}"
        columns = self._columns.get(alias) or _listed_columns(relation)
        dataset = Dataset(key=key, name=f"{alias} ({self._title})", connection=connection, columns=columns)
        if element.get("class") in _KEPT_ON_THE_SERVER:
            dataset.gaps = [f"{alias} is read through a virtual connection or another data source on the server"]
        elif connection.engine == "file":
            dataset.tables = [((last_name(relation.get("table")) or alias or connection.name, True),)]
        elif kind == "table" and (name := table_name(relation.get("table") or alias, connection)):
            dataset.tables = [name]
        elif kind == "text" and (sql := custom_sql(relation.text or "", self._parameters)):
            dataset.queries = [sql]
        elif kind == "stored-proc":
            dataset.gaps = [f"the body of the stored procedure {last_name(relation.get('stored-proc'))} is not known"]
        elif kind == "batch-union":
            dataset.gaps = [f"{alias} is a union of whichever tables match a pattern"]
        else:
            dataset.gaps = [f"{alias} is a relation of the type {kind}, with no table that can be read"]
        self.datasets[key], self.aliases[alias] = dataset, key
        self._parts_of[alias] = lambda name: (Column(key, name),)
        return Rows([key, *self._initial_sql(element, connection)])

    def _initial_sql(self, element: Element, connection: Connection) -> list[str]:
        """If it fails, so does the connection."""
        sql = initial_sql(element, self._parameters)
        if sql is None:
            return []
        number = [each for each, _ in self._connections.values()].index(element)
        key = key_under(self._key, "initial_sql", str(number + 1))
        self.datasets[key] = Dataset(key=key, name=f"Initial SQL ({self._title})", connection=connection, queries=[sql])
        return [key]

    def _operand(self, reference: Reference) -> tuple[Part, ...]:
        if len(reference) > 1:
            return self.column(*reference[-2:])
        return (self.unknown(f"a join of {self._title} does not say which table has {reference[0]}"),)

    def _united(self, members: list[Element]) -> Callable[[str], tuple[Part, ...]]:
        """Columns are matched by name, and a member that lacks one gives nulls."""
        known = [(self._parts_of.get(each.get("name", "")), set(_listed_columns(each))) for each in members]

        def parts_of(name: str) -> tuple[Part, ...]:
            if name in _ADDED_BY_A_UNION and not any(name in columns for _, columns in known):
                return ()
            holders = [of for of, columns in known if name in columns or not columns] or [of for of, _ in known]
            gap = (self.unknown(f"a member of a union of {self._title} has no name"),)
            return tuple(part for of in holders for part in (of(name) if of else gap))

        return parts_of

    def _pivot(self, relation: Element, alias: str, inner: str) -> list[Read]:
        """Each pivoted column makes rows, whatever a sheet shows."""
        below = self._parts_of.get(inner) or (lambda name: self._operand((name,)))
        made: dict[str, tuple[Part, ...]] = {tag.get("name", ""): () for tag in relation.iterfind("tag")}
        for group in relation.iterfind("groups/group"):
            fields = [each for element in group for each in references_in(element.get("name", ""))]
            found = [self._operand(each) if len(each) > 1 else below(each[0]) for each in fields]
            made[group.get("name", "")] = tuple(part for parts in found for part in parts)
        self._parts_of[alias] = lambda name: made[name] if name in made else below(name)
        return [Read("join", Formula(parts)) for parts in made.values() if parts]


def _listed_columns(relation: Element) -> list[str]:
    return [last_name(each.get("name")) for each in relation.iterfind("columns/column")]
