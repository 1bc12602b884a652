"""What a feed gives, and the writer stores. docs/tables.md says what the values mean.

A load is one Snapshot, Seed or Observations. Content is stored once, under its `hash`. Leave that out and the writer
derives it. A feed gives its own only to match `dbt run`, or what earlier releases stored.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from lineage_graph.times import utc_now


class Edge(NamedTuple):
    from_asset_id: str  # the asset that from_node_id is, or is a column of
    from_node_id: str
    to_node_id: str
    edge_type: str
    detail: str
    evidence: str
    is_star: bool = False
    drop_group: str | None = None
    is_via_ref: bool = False  # it holds only while dbt declares from_asset_id as a parent
    to_asset_id: str | None = None  # only an observation needs it

    @staticmethod
    def between_assets(source: str, target: str, edge_type: str, detail: str, evidence: str) -> "Edge":
        return Edge(source, source, target, edge_type, detail, evidence)


class Column(NamedTuple):
    asset_id: str
    node_id: str
    evidence: str
    data_type: str | None = None
    expression: str | None = None
    logic_hash: str | None = None
    ordinal: int | None = None


class Step(NamedTuple):
    """One expression on the way to a column, or one clause that decides an asset's rows."""

    column_name: str | None  # the last part of the column's id; None for the whole asset
    step_number: int
    step_type: str
    cte_name: str | None
    step_name: str | None
    expression: str | None
    inputs: str | None = None


class Owner(NamedTuple):
    origin: str
    person: str
    email: str | None = None
    has_left: bool | None = None  # the feed says that the account is switched off


class SeedRow(NamedTuple):
    """What a person wrote, in a seed or in an exposure's meta."""

    entry_hash: str
    asset: str | None
    target: str | None
    column_name: str | None
    description: str | None
    status: str | None
    kind: str | None
    person: str | None
    email: str | None
    contact: str | None
    team: str | None
    notice_days: int | None
    dated_on: datetime | None
    criticality: str | None
    cadence: str | None
    ready_by: str | None
    url: str | None

    @staticmethod
    def from_macro(values: Mapping[str, Any]) -> "SeedRow":
        """As macros/seeds/ returns it."""
        dated_on = datetime.fromisoformat(values["dated_on"]) if values.get("dated_on") else None
        return SeedRow._make(map(values.get, SeedRow._fields))._replace(dated_on=dated_on)


@dataclass(slots=True)
class Node:
    """An asset, with all that its feed declares of it."""

    node_id: str
    node_type: str
    name: str
    unique_id: str = ""  # the feed's own key for it. Default: node_id
    full_name: str = ""  # Default: name
    package_name: str | None = None
    is_latest_version: bool = True
    materialized: str | None = None
    file_path: str | None = None
    description: str | None = None
    code_hash: str | None = None
    exposure_type: str | None = None
    maturity: str | None = None
    url: str | None = None
    criticality: str | None = None
    ready_by: str | None = None
    parent_id: str | None = None
    placement: str | None = None
    field_hashes: str | None = None
    state: str | None = None  # draft or archived
    reader_id: str | None = None  # the node that Snowflake's history gives its queries, which then is this one
    edges: Sequence[Edge] = ()  # into it, from whole assets
    owners: Sequence[Owner] = ()
    columns: Sequence[Column] = ()  # only in an observation; a snapshot has Table and ColumnLineage
    seed_rows: Sequence[SeedRow] = ()
    hash: str | None = None

    def __post_init__(self) -> None:
        self.unique_id, self.full_name = self.unique_id or self.node_id, self.full_name or self.name


@dataclass(slots=True)
class ColumnLineage:
    """What a node's code says of columns. It holds while the node has this code_hash."""

    unique_id: str
    node_id: str
    code_hash: str
    status: str = "parsed"  # or partial, python, not_compiled or failed
    reason: str | None = None
    columns: Iterable[Column] = ()  # with a hash given, these two may be generators, and are read only if it is new
    edges: Iterable[Edge] = ()
    sql_hash: str | None = None
    macro_hash: str | None = None
    shortfall: str | None = None
    summary: str | None = None
    fingerprint: str | None = None
    masked_query: str | None = None
    steps: Iterable[Step] = ()
    hash: str | None = None


class Table(NamedTuple):
    """A relation's columns, as a catalog lists them."""

    unique_id: str
    columns: Iterable[Column]
    hash: str | None = None


class Setting(NamedTuple):
    setting: str  # such as `materialized` or `measures.revenue.agg`
    shown_value: str | None
    value_hash: str


class Definition(NamedTuple):
    """All the settings of one resource."""

    unique_id: str
    settings: Sequence[Setting]
    hash: str | None = None


class Annotation(NamedTuple):
    asset_id: str
    column_name: str | None  # as it was written; None for the whole asset
    kind: str  # tag, label, clears or description
    body: str


class Annotations(NamedTuple):
    """All the tags and column descriptions of one resource."""

    unique_id: str
    rows: Sequence[Annotation]
    hash: str | None = None


class Usage(NamedTuple):
    """How much people look at one resource. It is kept apart, so that a new count redefines nothing."""

    unique_id: str
    view_count: int | None  # None where the feed does not tell, which is not 0
    last_used_at: datetime | None
    hash: str | None = None


class Result(NamedTuple):
    """Of a build, a test or a freshness check."""

    unique_id: str
    status: str | None
    completed_at: datetime
    started_at: datetime | None


@dataclass(kw_only=True)
class Snapshot:
    """All that one scope of a feed holds now. It replaces that scope's last snapshot."""

    feed: str
    scope: str | None = None
    project: str | None = None  # a dbt project, which the writing target then claims
    route: str = "command"
    observed_at: datetime = field(default_factory=utc_now)
    nodes: Sequence[Node]
    lineages: Sequence[ColumnLineage] = ()
    stored_lineages: Mapping[str, str] = field(default_factory=dict)  # hashes by unique_id, of those that still hold
    drafts: Sequence[ColumnLineage] = ()  # no part of the graph, but kept so that they need not be made again
    tables: Sequence[Table] | None = None  # None is no news, and the last ones stay
    definitions: Sequence[Definition] | None = None  # likewise
    annotations: Sequence[Annotations] | None = None  # likewise
    usage: Sequence[Usage] | None = None  # likewise
    results: Sequence[Result] = ()
    sql_at: datetime | None = None
    catalog_at: datetime | None = None
    adapter: str | None = None
    dbt_version: str | None = None
    invocation_id: str | None = None


@dataclass(kw_only=True)
class Seed:
    name: str
    project: str
    rows: Sequence[SeedRow]
    hash: str
    nodes: Sequence[Node] | None = None  # of the one seed that defines assets


class Observation(NamedTuple):
    """One run of a job."""

    observation_id: str
    revision: int
    producer: str
    job_id: str
    batch_id: str
    replaces: bool
    model_id: str | None
    content_hash: str
    status: str | None
    started_at: datetime
    seen_at: datetime
    query_count: int = 1


class ObservedContent(NamedTuple):
    """What runs saw. Most runs of a job share one."""

    hash: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]


class Event(NamedTuple):
    """Kept so that a later load can complete its run."""

    observation_id: str
    event_type: str
    event_time: datetime
    batch_id: str
    body_hash: str


class Problem(NamedTuple):
    """A piece of input that was kept aside."""

    file_path: str
    line_number: int
    reason: str
    excerpt: str


@dataclass(kw_only=True)
class Observations:
    """What ran between two moments. It adds to earlier loads."""

    feed: str
    observed_since: datetime
    observed_at: datetime
    observations: Sequence[Observation]
    contents: Sequence[ObservedContent]
    events: Sequence[Event] = ()
    texts: Mapping[str, str] = field(default_factory=dict)  # new bodies and settings, by hash
    problems: Sequence[Problem] = ()
