"""The types of the tools' answers. A key that is not named here is left out, and so is one without a value."""

from typing import Required

from typing_extensions import TypedDict  # pydantic cannot read the standard one before Python 3.12


class Page(TypedDict, total=False):
    blind_spots: Required[list[str]]
    other_blind_spots: list[str]
    more: dict[str, int]
    next_cursor: str


class Change(TypedDict, total=False):
    name: Required[str]
    change: str
    detail: str
    old: str
    new: str
    file: str


class Impact(TypedDict, total=False):
    name: Required[str]
    type: Required[str]
    verdict: Required[str]
    reason: str
    file: str
    criticality: str
    state: str
    is_blocked: bool
    is_guess: bool


class Cause(TypedDict, total=False):
    name: Required[str]
    detail: str
    at: str


class NewTag(TypedDict, total=False):
    name: Required[str]
    tag: Required[str]
    is_guess: bool
    columns: list[str]
    origins: list[str]


class Gate(TypedDict, total=False):
    status: Required[str]
    reason: str


class ReportPage(Page, total=False):
    risk: str
    totals: Required[dict[str, int]]
    unlisted_tests: dict[str, int]
    gate: Gate
    changes: list[Change]
    causes: list[Cause]
    impacts: list[Impact]
    new_tags: list[NewTag]
    full_refresh: list[str]
    notify: list[str]


class Hit(TypedDict, total=False):
    name: Required[str]
    type: Required[str]
    matched: list[str]
    copy_of: str
    description: str


class SearchPage(Page, total=False):
    total: Required[int]
    hits: list[Hit]
    tests_left_out: int
    nearest: list[str]
    searched: dict[str, int]


class Neighbour(TypedDict, total=False):
    name: Required[str]
    type: str
    via: str
    is_guess: bool


class ShowPage(Page, total=False):
    name: Required[str]
    type: Required[str]
    node_id: str
    kind: str
    data_type: str
    file: str
    url: str
    description: str
    description_inherited_from: str
    expression: str
    tags: list[str]
    owners: list[str]
    criticality: str
    usage: str
    usage_doubt: str
    leads_to_use: str
    last_change: str
    last_run: str
    columns: list[str]
    upstream: list[Neighbour]
    upstream_beyond: int
    downstream: list[Neighbour]
    downstream_beyond: int
    tests: list[str]


class Event(TypedDict, total=False):
    at: Required[str]
    name: Required[str]
    type: str
    what: list[str]


class ChangesPage(Page, total=False):
    since: Required[str]
    total: Required[int]
    note: str
    history_begins: str
    last_heard: str
    changes: list[Event]


class Stage(TypedDict, total=False):
    name: Required[str]
    how: str
    file: str
    steps: list[str]
    through: list[str]
    inputs: list[str]
    guessed: list[str]
    tables: list[str]
    same_as: str
    note: str
    is_continued: bool


class ExplainPage(Page, total=False):
    name: Required[str]
    type: str
    formula: str
    copy_of: str
    trail: list[Stage]
    rows: list[Stage]
    sources: list[str]
    row_sources: list[str]
    beyond: list[str]
    changes: list[Event]


class TagTotal(TypedDict, total=False):
    tag: Required[str]
    travels: bool
    origins: int
    columns: int
    tables: int
    ends: int
    may_columns: int
    may_tables: int
    may_ends: int


class Carrier(TypedDict, total=False):
    name: Required[str]
    type: str
    is_guess: bool
    via: str
    columns: list[str]
    may_columns: list[str]
    owner: str


class TagsPage(Page, total=False):
    selected: list[str]
    notes: list[str]
    totals: dict[str, int]
    tags: list[TagTotal]
    ends: list[Carrier]
    tables: list[Carrier]
    origins: list[str]
    cleared: list[str]


class Candidate(TypedDict, total=False):
    name: Required[str]
    type: str
    action: str
    confidence: str
    file: str
    risks: list[str]
    after: list[str]
    copies: list[str]
    tests: list[str]
    edits: list[str]
    has_yaml: bool


class Kept(TypedDict, total=False):
    name: Required[str]
    leads_to_use: str
    reason: str


class UnusedPage(Page, total=False):
    counts: dict[str, dict[str, int]]
    obstacles: list[str]
    kept: list[Kept]
    candidates: list[Candidate]
