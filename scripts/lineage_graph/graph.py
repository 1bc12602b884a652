"""The way out: ask a built graph. The package's own macros answer, so the report is the one that dbt would print."""

import json
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from lineage_graph.answers.answer import Answer
from lineage_graph.answers.arguments import Moment
from lineage_graph.answers.reading import Memory, Reading
from lineage_graph.errors import BadRequestError, LineageError, NoGraphError
from lineage_graph.names import checked_namespace
from lineage_graph.progress import silenced
from lineage_graph.report import Report
from lineage_graph.store.connection import Connections
from lineage_graph.store.destination import Destination
from lineage_graph.store.engines import Engine
from lineage_graph.store.macros import Macros

if TYPE_CHECKING:
    from lineage_graph.explorer.site import Site

AnyPath = str | os.PathLike[str]
Names = str | Iterable[str]
_Found = TypeVar("_Found")
_ATTEMPTS = 3
_DEFAULTS = {"select": None, "change": "drop", "delay": None, "direction": "downstream", "as_of": None}


class Graph:
    """A lineage graph in a warehouse or a DuckDB file. Make one with `Graph.open`.

    It only reads, and threads may share it. Each answer is from the newest whole build. Between calls it holds no lock
    on a DuckDB file.
    """

    def __init__(self, destination: Destination, is_quiet: bool = True, stand_in_reason: str | None = None) -> None:
        """`stand_in_reason` is for a graph that is not production's: it says what that cannot see."""
        self._variables, self._is_quiet = destination.variables, is_quiet
        self._project_dir, self._stand_in_reason = destination.named_project_dir, stand_in_reason
        self._connections = Connections(replace(destination, read_only=True), must_exist=True)
        self._memory = Memory()

    @classmethod
    def open(
        cls,
        *,
        duckdb: AnyPath | None = None,
        profile: str | None = None,
        target: str | None = None,
        profiles_dir: AnyPath | None = None,
        schema: str | None = None,
        project_dir: AnyPath | None = None,
    ) -> Self:
        """Find the graph as the `lineage` command does. Settings are read now; the first question connects.

        As in dbt, each variable may also be spelled DBT_ENGINE_*, or be in .env. It warns where dbt's releases differ.

        Args:
            duckdb: The file that holds the graph. It needs no profile.
            profile: A dbt profile. Default: DBT_PROFILE, else the one that dbt_project.yml names.
            target: Default: DBT_TARGET, else the profile's own.
            profiles_dir: The folder of profiles.yml. Default: DBT_PROFILES_DIR, else here, the project, or ~/.dbt.
            schema: `SCHEMA` or `DATABASE.SCHEMA`. Default: the `lineage_schema` setting.
            project_dir: The dbt project whose profile and vars apply. Default: DBT_PROJECT_DIR, else here.
        """
        destination = find_destination(duckdb, profile, target, profiles_dir, schema, project_dir)
        for notice in destination.notices:
            warnings.warn(notice, stacklevel=2)
        return cls(destination)

    def impact(
        self,
        select: str | Iterable[str | Mapping[str, str]],
        *,
        change: str = "drop",
        delay: str | timedelta | None = None,
        direction: Literal["downstream", "upstream"] = "downstream",
        depth: int | None = None,
        as_of: str | date | None = None,
        fail_on: Names | None = None,
        accept: Names = (),
    ) -> Report:
        """Report what a change affects, or where something comes from.

        Args:
            select: A name such as `fct_orders.net_revenue`, or several. One of several may be a mapping with its own
                `select`, `change` and `delay`.
            change: `drop`, `rename`, `retype`, `logic`, `add`, `rows` or `timing`.
            delay: For `timing`: how much later, such as `90m`.
            direction: `upstream` lists where it comes from, and what went wrong there.
            depth: List only what is this many hops away, and count the rest.
            as_of: Answer from the graph as it was then. A date means its end, and no zone means UTC.
            fail_on: Rules for `Report.gate`, such as `may_break` or `values_change:critical`. A failure does not raise.
            accept: Assets that the gate lets through.

        Raises:
            UnknownNameError, AmbiguousNameError, BadRequestError, NoGraphError, ConnectionFailedError, StatementError
        """
        if isinstance(delay, timedelta):
            delay = f"{delay.total_seconds() / 60:.2f}m"
        question = {"select": _listed(select), "change": change, "delay": delay, "direction": direction, "as_of": as_of}
        return self._report(question | _judging(depth, fail_on, accept))

    def diff(
        self,
        folder: AnyPath,
        *,
        base: AnyPath | None = None,
        namespace: str | None = None,
        depth: int | None = None,
        fail_on: Names | None = None,
        accept: Names = (),
        jobs: int | None = None,
        bind: bool = True,
    ) -> Report:
        """Report what a branch changes, column by column, and what that affects.

        Args:
            folder: dbt's target folder after `dbt compile`, from any target.
            base: The merge base, compiled alike. Default: the stored graph.
            namespace: The one with which the project was loaded, if any.
            depth, fail_on, accept: As for `impact`. A rule may also be `tag:pii`, or `tag` for any.
            jobs: How many processes parse SQL. Default: one per core.
            bind: Whether to ask the engine for the errors and types of edited SQL. That reads no data.
        """
        from lineage_graph.diff.find_proposal import find_proposal  # here, since `impact` needs none of it
        from lineage_graph.diff.stored_side import stored_settings, stored_side
        from lineage_graph.diff.tags.stored import StoredTags
        from lineage_graph.sql.workers import Workers

        namespace, jobs = checked_namespace(namespace), checked_jobs(jobs)

        def propose(engine: Engine, macros: Macros) -> dict[str, Any]:
            stored = partial(stored_side, engine, macros, namespace=namespace)
            settings, store = partial(stored_settings, engine, macros), None if self._stand_in_reason else engine
            with Workers(jobs) as workers, silenced() if self._is_quiet else nullcontext():
                proposal = find_proposal(
                    Path(folder),
                    _path(base),
                    namespace,
                    stored,
                    workers,
                    store,
                    bind,
                    settings,
                    self._project_dir,
                    macros.masks_literals(),
                    StoredTags(engine, macros),
                ).to_dict()
            if self._stand_in_reason:
                proposal["blind_spots"].insert(0, macros.blind_spot("no_graph", self._stand_in_reason))
            return proposal

        return self._report(_judging(depth, fail_on, accept), propose)

    def explain(
        self, name: str, *, depth: int | None = None, since: Moment | None = None, full: bool = False
    ) -> Answer:
        """Say how a column, a metric or what a dashboard shows is computed, step by step, back to its sources.

        Args:
            name: As for `impact`.
            depth: Follow only this many assets back, and say where the trail goes on.
            since: List what changed on the trail since then, as for `changes`. Default: 30 days.
            full: Leave nothing out of the text, however long.
        """
        from lineage_graph.answers.explain import explain

        return self._answer(explain, name, depth, since, full)

    def search(self, text: str, *, node_type: Names = (), limit: int | None = 20) -> Answer:
        """Find assets and columns by name, description, tag or owner, best first. Typos are forgiven.

        Args:
            text: One or more words.
            node_type: Only these, such as `model` or `column`.
            limit: List this many, and count the rest. None lists all.
        """
        from lineage_graph.answers.search import search

        return self._answer(search, text, _listed(node_type), limit)

    def show(self, name: str) -> Answer:
        """Describe one asset or column: what it is, who owns it, and its neighbours."""
        from lineage_graph.answers.show import show

        return self._answer(show, name)

    def changes(self, since: Moment = "7d", select: Names = (), *, limit: int | None = None) -> Answer:
        """List what changed in the graph, newest first. A feed's first load is no change.

        Args:
            since: A time, a date (from its start, in UTC), or an age such as `7d` or `12h`.
            select: Only these assets or columns.
            limit: List this many, and count the rest.
        """
        from lineage_graph.answers.changes import changes

        return self._answer(changes, since, _listed(select), limit)

    def tags(self, select: Names = (), *, limit: int | None = None) -> Answer:
        """List where tags end up, each with its origin.

        Args:
            select: Tags, or the columns on which tags are declared. Default: a summary of every tag.
            limit: List this many, and count the rest.
        """
        from lineage_graph.answers.tags import tags

        return self._answer(tags, _listed(select), limit)

    def unused(self, select: Names = (), *, limit: int | None = None) -> Answer:
        """List the tables and columns that lead to nothing that people use, with what keeps each from being safe.

        Args:
            select: Only these assets or columns. One that is no candidate is answered with what needs it.
            limit: List this many, and count the rest.
        """
        from lineage_graph.answers.unused import unused

        return self._answer(unused, _listed(select), limit)

    def explorer(self) -> "Site":
        """Make the explorer's static site. `graph.explorer().write("site")` puts it in a folder."""
        from lineage_graph.explorer.site import read_site

        return self._answer(partial(read_site, stand_in_reason=self._stand_in_reason))

    def require_built(self) -> None:
        """Connect now. Raises ConnectionFailedError, or NoGraphError if no graph was ever built there."""
        with self._connections.borrow() as engine, engine.snapshot():
            if not Macros(engine, self._variables).is_built("lineage_builds"):
                raise NoGraphError(f"No graph has been built in {engine.schema_name}.")

    def close(self) -> None:
        """End the connections that are kept to a server."""
        self._connections.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _report(self, arguments: dict[str, Any], propose: Callable[[Engine, Macros], object] | None = None) -> Report:
        arguments = _DEFAULTS | arguments | {"format": "json", "accept_unseen": False}

        def answer(engine: Engine, macros: Macros) -> Report:
            request = macros.checked_request(arguments, {})
            return Report(macros.answer(request, propose(engine, macros) if propose else None), self._variables)

        return self._read(answer, arguments)

    def _answer(self, question: Callable[..., _Found], *arguments: object) -> _Found:
        return self._read(lambda engine, macros: question(Reading(engine, macros, self._memory), *arguments), arguments)

    def _read(self, answer: Callable[[Engine, Macros], _Found], arguments: object) -> _Found:
        """Runs `answer` on one whole build. The user's `arguments` are only checked."""
        if self._connections.is_closed:
            raise LineageError("This Graph has been closed.")
        if re.search("[\ud800-\udfff]", json.dumps(arguments, ensure_ascii=False, default=str)):
            raise BadRequestError("An argument is not valid Unicode text.")
        for _ in range(_ATTEMPTS):
            with self._connections.borrow() as engine, engine.snapshot():
                macros = Macros(engine, self._variables)
                build, found = _build_seen(engine, macros), answer(engine, macros)
                if _build_seen(engine, macros) == build:
                    return found
        raise LineageError("The graph kept changing while the report was read. Ask again when its build has ended.")


def find_destination(
    duckdb: AnyPath | None = None,
    profile: str | None = None,
    target: str | None = None,
    profiles_dir: AnyPath | None = None,
    schema: str | None = None,
    project_dir: AnyPath | None = None,
    near: Path | None = None,
) -> Destination:
    return Destination.find(
        duckdb=_path(duckdb),
        profiles_dir=_path(profiles_dir),
        profile=profile,
        target=target,
        schema=schema,
        near=[near] if near else (),
        project_dir=_path(project_dir),
    )


def checked_jobs(jobs: int | None) -> int | None:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise BadRequestError(f"jobs must be a whole number from 1, not {jobs!r}.")
    return jobs


def _build_seen(engine: Engine, macros: Macros) -> object:
    """Where an engine has no snapshots, the ledger shows whether a build came between a report's queries."""
    if engine.has_snapshots or not macros.is_built("lineage_builds"):
        return None
    return sorted(engine.rows(f"select * from {macros.ledger()}"), key=repr)


def _judging(depth: int | None, fail_on: Names | None, accept: Names) -> dict[str, Any]:
    return {"depth": depth, "fail_on": _listed(fail_on) or None, "accept": _listed(accept)}


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping) else [value]


def _path(value: AnyPath | None) -> Path | None:
    return Path(value) if value else None
