"""What a branch does to a project. macros/impact/proposal.sql lays this over the stored graph."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

Effect = Literal["drop", "rename", "retype", "logic", "add", "rows"]
Verdict = Literal[  # strongest first
    "breaks",
    "may_break",
    "loses_column",
    "blocked",
    "rows_change",
    "values_change",
    "may_change",
    "type_changes",
    "gains_column",
]


@dataclass(frozen=True, kw_only=True)
class Change:
    """To a table that production has."""

    node_id: str
    name: str
    change: Effect | Literal["edit"]  # what the report shows; `edit` is of no known kind
    effect: Effect | Literal["reorder"] | None  # what the graph follows
    detail: str | None
    old_value: str | None = None
    new_value: str | None = None
    edited_file: str | None = None  # where that is not the asset's own, as with its YAML or a macro
    reason: str | None = None  # for the readers that its effect hits
    is_hidden: bool = False  # followed, but not listed
    is_unsure: bool = False  # its effect gives only `may_` verdicts


@dataclass(frozen=True, kw_only=True)
class ColumnChange(Change):
    asset_id: str
    keeps_values: bool = False  # of a rename: each table that gets the new name has the old values under it


@dataclass(frozen=True, kw_only=True)
class NodelessChange(Change):
    """To a macro, a unit test, a hook of the run or the project."""

    unique_id: str
    node_type: str


@dataclass(frozen=True, kw_only=True)
class Asset:
    """Enough to list one that the graph does not know."""

    node_id: str
    unique_id: str
    name: str
    node_type: str
    file_path: str | None


@dataclass(frozen=True, kw_only=True)
class NewAsset(Asset):
    change: Literal["new"] = "new"


@dataclass(frozen=True, kw_only=True)
class Finding(Asset):
    """A verdict that reading the branch's own SQL gave."""

    verdict: Verdict
    reason: str


@dataclass(frozen=True)
class Gap:
    """Something that the comparison could not see."""

    gap: str
    node_id: str
    name: str
    reason: str


@dataclass(frozen=True)
class Dependency:
    reader: str  # its name
    node_id: str


@dataclass(frozen=True, kw_only=True)
class NewTag:
    """A tag that reaches an asset on the branch, by a column or from an origin that it did not before."""

    node_id: str
    unique_id: str | None
    name: str
    node_type: str
    tag: str
    is_certain: bool
    columns: list[str]
    origins: list[str]
    owner: str | None


@dataclass
class Proposal:
    """Each plain text in a list is a node id of production."""

    project: str
    changes: list[Change | NewAsset] = field(default_factory=list)
    found: list[Finding] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)  # for these, `found` stands in for the graph's verdicts
    reread: list[str] = field(default_factory=list)  # and for these, where a column is new
    lost: list[str] = field(default_factory=list)  # the columns that are really gone
    removed: list[str] = field(default_factory=list)
    recontracted: list[str] = field(default_factory=list)  # assets whose contract has a new type
    bound: list[str] = field(default_factory=list)  # for these, the engine stands in for guesses about a new type
    retyped: list[str] = field(default_factory=list)  # the columns whose type the engine saw change
    freed: list[tuple[str, str]] = field(default_factory=list)  # a table that goes, and a reader that can do without
    full_refresh: list[Asset] = field(default_factory=list)  # whose table in production cannot take the change
    new_dependencies: list[Dependency] = field(default_factory=list)
    unanalysed: list[Gap] = field(default_factory=list)  # these keep a gate from passing
    blind_spots: list[Gap] = field(default_factory=list)
    new_tags: list[NewTag] = field(default_factory=list)
    known_tags: list[str] = field(default_factory=list)  # names, on either side

    def with_ids(self, new_id: Callable[[str], str]) -> "Proposal":
        def moved(item: Any) -> Any:
            if isinstance(item, str):
                return new_id(item)
            if isinstance(item, tuple):
                return tuple(map(new_id, item))
            ids = (name for name in ("node_id", "asset_id") if hasattr(item, name))
            return replace(item, **{name: new_id(getattr(item, name)) for name in ids})

        lists = (each.name for each in fields(self) if each.name != "project")
        return Proposal(self.project, **{name: list(map(moved, getattr(self, name))) for name in lists})

    def to_dict(self) -> dict[str, Any]:
        """As the macro `impact` takes it."""
        return asdict(self)
