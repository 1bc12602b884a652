"""Read any profile, and connect with it, by dbt's own code. dbt's flags and shared connections stay as they are."""

import contextvars
import logging
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from lineage_graph.errors import ProfileError, argument
from lineage_graph.store.engines import ENGINES
from lineage_graph.store.masking import one_line

_READING = threading.Lock()
_DUCKDB_IN_USE = threading.RLock()


def read(profiles: dict[str, Any], name: str, target: str | None, environment: Mapping[str, str]) -> tuple[str, Any]:
    """The target's name and its credentials."""
    with _READING, _logging_kept():
        profile = contextvars.Context().run(_read, profiles, name, target, environment)
    if profile.credentials.type not in ENGINES:
        raise ProfileError(f"Profile {name} cannot be used: {_unsupported(profile.credentials.type)}")
    return profile.target_name, profile.credentials


def _read(profiles: dict[str, Any], name: str, target: str | None, environment: Mapping[str, str]) -> Any:
    from dbt.config.profile import Profile
    from dbt.config.renderer import ProfileRenderer
    from dbt_common.context import set_invocation_context
    from dbt_common.exceptions import DbtBaseException

    class Unbuilt(Profile):  # type: ignore[misc]
        from_credentials = SimpleNamespace  # a whole Profile would need dbt's global flags to be set

    set_invocation_context(environment)
    try:
        with _unheard():
            return Unbuilt.from_raw_profiles(profiles, name, ProfileRenderer({}), target)
    except DbtBaseException as error:
        raise ProfileError(f"Profile {name} cannot be used: {_fault(error, environment)}") from None


@contextmanager
def _logging_kept() -> Iterator[None]:
    """Importing dbt calls logging.basicConfig, which would make the program's own call do nothing."""
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        yield
    finally:
        logging.root.removeHandler(placeholder)


@contextmanager
def _unheard() -> Iterator[None]:
    """dbt prints its remarks on a profile. Those of this thread are dropped meanwhile; another's dbt run goes on."""
    from dbt_common.events.event_manager_client import get_event_manager

    manager, reader = get_event_manager(), threading.get_ident()
    fire = manager.fire_event
    manager.fire_event = lambda *event, **named: None if threading.get_ident() == reader else fire(*event, **named)
    try:
        yield
    finally:
        del manager.fire_event


def _fault(error: Exception, environment: Mapping[str, str]) -> str:
    text = one_line(error, environment=environment)
    if missing := re.search(r"Could not find adapter type (\w+)", text):
        if missing[1] not in ENGINES:
            return _unsupported(missing[1])
        return f"its adapter is not installed. Install dbt-lineage-graph with the `{missing[1]}` extra."
    return re.sub(r"(invalid: ).* (is not (?:of type|valid under))", r"\1a value \2", text)


def _unsupported(adapter: str) -> str:
    local = argument("duckdb", "FILE")
    return f"the graph can live on DuckDB, Postgres or Snowflake, not on {adapter}. Use {local} for a local one."


def open_handle(credentials: Any) -> Any:
    if credentials.type == "duckdb":
        return _OwnDuckDB(credentials)
    from dbt.adapters.contracts.connection import Connection, Identifier
    from dbt.adapters.factory import get_adapter_class_by_name

    manager = get_adapter_class_by_name(credentials.type).ConnectionManager
    return manager.open(Connection(Identifier(credentials.type), "lineage", credentials)).handle


class _OwnDuckDB:
    """With the profile's attachments, extensions, secrets and plugins, apart from the one that dbt-duckdb keeps open.

    One thread at a time has one: connections to a file share its attachments, and a second ATTACH would fail.
    """

    def __init__(self, credentials: Any) -> None:
        from dbt.adapters.duckdb import environments

        self._environment = environments.create(credentials)
        _DUCKDB_IN_USE.acquire()
        try:
            self._handle = self._environment.handle()
        except BaseException:
            self._release()
            raise

    def cursor(self) -> Any:
        return self._handle.cursor()

    def close(self) -> None:
        try:
            self._handle.close()
        finally:
            self._release()

    def _release(self) -> None:
        try:
            self._environment.close()
        finally:
            _DUCKDB_IN_USE.release()
