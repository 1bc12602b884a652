"""What every reader gives: datasets, fields, charts and dashboards. It knows nothing of the warehouse or the graph.

A `key` names one record among those of its kind, in every load and wherever the tool is: it ends the node's id. So
where the tool's own ids are only numbers, or names, a key begins with the scope.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

TableName = tuple[tuple[str, bool], ...]  # one to three parts, each with whether its letter case is exact
Role = Literal["shown", "group", "filter", "join", "sort", "named"]  # named: in the SQL, but no output and no rows


class Source(NamedTuple):
    """What the user asked to load."""

    location: str  # a path or an address
    scope: str | None = None  # in place of the reader's own choice
    imports: Sequence[str] = ()  # other paths that it may refer to, such as an imported LookML project
    encoding: str | None = None  # of files that are not Unicode

    @property
    def is_address(self) -> bool:
        return "://" in self.location


class Connection(NamedTuple):
    """As far as the tool tells. Never a login."""

    name: str  # the tool's label, by which `--connection` maps it
    engine: str | None = None  # as dbt names its adapter. `file` is for a spreadsheet or an upload
    database: str | None = None
    schema: str | None = None  # of a name that has none


class Column(NamedTuple):
    """A column of a dataset, or of a chart that another builds on."""

    dataset: str
    name: str
    is_exact: bool = True  # whether it is spelled as the database stores it, or as bare SQL would write it


class AllColumns(NamedTuple):
    """As `select *` takes them: each is shown, and none is needed."""

    dataset: str


class FieldValue(NamedTuple):
    field: str


class Sql(NamedTuple):
    """An expression in the database's own SQL, with no template left in it. It may hold a subquery."""

    text: str
    datasets: tuple[tuple[str, str], ...]  # each alias that it may use, with its dataset. Bare names are of any


class OneOf(NamedTuple):
    """Branches of a template. What only some of them need may break, and what all of them need breaks."""

    branches: tuple[tuple["Part", ...], ...]


class Unknown(NamedTuple):
    """A shape that the reader does not know. It may use any column of these datasets, or of any that its holder has."""

    reason: str
    datasets: tuple[str, ...] = ()


Part = Column | AllColumns | FieldValue | Sql | OneOf | Unknown


class Formula(NamedTuple):
    """One value. Its parts are all that it is computed from."""

    parts: tuple[Part, ...]
    text: str | None = None  # as the tool shows it; None for a plain copy of its one part
    is_aggregate: bool = False


class Read(NamedTuple):
    """One thing that a query uses. What is shown or grouped by is an output, under its name."""

    role: Role
    formula: Formula
    name: str | None = None
    is_guess: bool = False  # the tool may not use it at all, as with a setting that another chart type left behind


class Person(NamedTuple):
    name: str | None
    email: str | None = None
    has_left: bool = False  # the account is switched off


@dataclass(kw_only=True, slots=True)
class Item:
    """What may become a node."""

    key: str
    name: str
    description: str | None = None
    url: str | None = None
    file_path: str | None = None
    owners: Sequence[Person] = ()
    view_count: int | None = None  # None where the tool does not tell, which is not 0
    last_used_at: datetime | None = None  # in UTC, without a zone
    state: Literal["live", "draft", "archived"] = "live"
    gaps: Sequence[str] = ()  # why some of it could not be read. It may then use any column of its datasets


@dataclass(kw_only=True, slots=True)
class Dataset(Item):
    """Rows, from `tables`, or from `queries`, or from `reads` over `datasets`.

    Several tables or queries are the branches of a template. One that is only tables is no node. Any other is inlined:
    all that it needs, all that builds on it needs too.
    """

    connection: Connection | None = None
    tables: Sequence[TableName] = ()
    columns: Sequence[str] = ()  # those that the tool knows its table or its query to have
    queries: Sequence[str] = ()  # SQL, with no template left in it
    inputs: Mapping[str, str] = field(default_factory=dict)  # the bare names in `queries` that stand for datasets
    datasets: Sequence[str] = ()  # each that it has in its FROM, even if it names no column of it
    reads: Sequence[Read] = ()


@dataclass(kw_only=True, slots=True)
class Chart(Dataset):
    """A dataset that people look at. Another may build on it, so charts and datasets share their keys."""


@dataclass(kw_only=True, slots=True)
class Field(Item):
    """A named formula. Only the charts that use it need what it needs."""

    formula: Formula
    datasets: Sequence[str] = ()
    is_node: bool = True  # False for one that nobody wrote, such as a column that the tool lists by itself


@dataclass(kw_only=True, slots=True)
class Dashboard(Item):
    charts: Sequence[str] = ()
    reads: Sequence[Read] = ()  # its filters
    other_urls: Sequence[str] = ()  # by which an exposure may know it


@dataclass(kw_only=True)
class Content:
    """All that one scope of a tool holds. A key that is referred to, but is not here, is a gap of its holder."""

    scope: str  # a server's host, or a file's or a folder's name
    datasets: list[Dataset] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    dashboards: list[Dashboard] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)  # why more may exist. The load then closes nothing
