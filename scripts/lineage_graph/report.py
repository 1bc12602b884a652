"""The answer to one question, as typed values, JSON, text, Markdown or HTML. See docs/report.schema.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, TypeVar

from lineage_graph.store.macros import Macros

Format = Literal["text", "markdown", "json"]
_Record = TypeVar("_Record", "Change", "Impact", "Person", "Command", "NewTag", "BlindSpot", "Gate")


@dataclass(frozen=True)
class Change:
    """What was asked about, or what a branch does to one thing. `file_path` is the file that was edited."""

    node_id: str
    unique_id: str | None
    name: str
    node_type: str
    change: str | None
    detail: str | None
    delay_minutes: int | None
    file_path: str | None
    old_value: str | None
    new_value: str | None


@dataclass(frozen=True)
class Impact:
    """One affected asset, with its strongest verdict and the route that leads to it."""

    node_id: str
    unique_id: str | None
    name: str
    node_type: str
    verdict: str
    reason: str | None
    is_blocked: bool
    hops: int
    criticality: str
    owner: str | None
    evidence: str
    file_path: str | None
    findings: tuple[str, ...]
    route: tuple[str, ...]
    route_names: tuple[str, ...]
    url: str | None = None
    state: str | None = None  # draft or archived


@dataclass(frozen=True)
class Person:
    """Someone to tell."""

    person: str
    email: str | None
    contact: str | None
    status: str
    notice_days: int | None
    assets: tuple[str, ...]
    message: str | None


@dataclass(frozen=True)
class Command:
    """A dbt command to run in one project."""

    project: str
    select: tuple[str, ...]
    command: str


@dataclass(frozen=True)
class NewTag:
    """An asset to which a branch takes a tag. `origins` are the columns that declare it."""

    node_id: str
    name: str
    node_type: str
    tag: str
    is_certain: bool
    columns: tuple[str, ...]
    origins: tuple[str, ...]
    owner: str | None


@dataclass(frozen=True)
class BlindSpot:
    """A reason why the answer may be short."""

    gap: str
    node_id: str | None
    name: str | None
    reason: str


@dataclass(frozen=True)
class Gate:
    """How the change fares against `fail_on`. With `no_answer`, the graph may be behind the truth."""

    fail_on: str
    status: Literal["passed", "failed", "no_answer"]
    reason: str | None
    hits: tuple[str, ...]
    accepted: tuple[str, ...]
    may_break: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.status == "passed"


class Report:
    """What `Graph.impact` and `Graph.diff` return. It holds no connection, and outlives its Graph."""

    def __init__(self, content: dict[str, Any], variables: Mapping[str, Any]) -> None:
        self._content, self._variables = content, variables

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(_typed(Change, each) for each in self._content["changes"])

    @cached_property
    def impacts(self) -> tuple[Impact, ...]:
        """Worst first."""
        return tuple(_typed(Impact, each) for each in self._content["impacts"])

    @cached_property
    def notify(self) -> tuple[Person, ...]:
        return tuple(_typed(Person, each) for each in self._content["notify"])

    @cached_property
    def full_refresh(self) -> tuple[Command, ...]:
        """What rebuilds the tables in production that cannot take the change."""
        return tuple(_typed(Command, each) for each in self._content["full_refresh"])

    @cached_property
    def new_tags(self) -> tuple[NewTag, ...]:
        return tuple(_typed(NewTag, each) for each in self._content["new_tags"])

    @cached_property
    def blind_spots(self) -> tuple[BlindSpot, ...]:
        return tuple(_typed(BlindSpot, each) for each in self._content["blind_spots"])

    @cached_property
    def gate(self) -> Gate | None:
        """None without `fail_on`."""
        return _typed(Gate, self._content["gate"]) if self._content["gate"] else None

    @property
    def risk(self) -> str | None:
        """critical, high, medium or low, by the rule in docs/impact.md. None upstream."""
        risk: str | None = self._content["risk"]
        return risk

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints, as a copy of your own."""
        content: dict[str, Any] = json.loads(self.to_json())
        return content

    def to_json(self) -> str:
        return self._formatted("json")

    def to_text(self) -> str:
        return self._formatted("text")

    def to_markdown(self) -> str:
        """For a comment on a pull request."""
        return self._formatted("markdown")

    def to_html(self) -> str:
        """A page with the explorer's picture of this report, which needs no other file."""
        from lineage_graph.explorer.report_page import report_page

        return report_page(self.to_dict(), Macros(variables=self._variables))

    def _formatted(self, format: Format) -> str:
        return str(Macros(variables=self._variables).formatted(self._content, format))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        gate = f", gate {self.gate.status}" if self.gate else ""
        return f"<Report: {len(self._content['impacts'])} impacts, risk {self.risk}{gate}>"

    def _repr_markdown_(self) -> str:
        """How a notebook shows it."""
        return self.to_markdown()


def _typed(kind: type[_Record], content: Mapping[str, Any]) -> _Record:
    values = (content[each.name] for each in fields(kind))
    frozen: list[Any] = [tuple(value) if isinstance(value, list) else value for value in values]
    return kind(*frozen)
