"""Open the store, and turn each driver's errors into ours."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace
from typing import Any

from lineage_graph.errors import ConnectionFailedError, StatementError
from lineage_graph.progress import say
from lineage_graph.store.attachment import Attachment
from lineage_graph.store.destination import Destination
from lineage_graph.store.engines import ENGINES, Engine
from lineage_graph.store.masking import one_line
from lineage_graph.store.profile import read_profile

_READER_WAIT_SECONDS = 60
_HELD_BY_READERS = "you would be able to open this database in read-only mode"  # DuckDB's words


@contextmanager
def connect(destination: Destination, must_exist: bool = False) -> Iterator[Engine]:
    with closing(Connections(destination, must_exist)) as connections, connections.borrow() as engine:
        yield engine


class Connections:
    """Lends each thread its own. One to a server is kept, since logging in may be slow or need a person."""

    def __init__(self, destination: Destination, must_exist: bool) -> None:
        self._profile, self._must_exist = read_profile(destination), must_exist
        self._schema = destination.variables.get("lineage_schema")
        self._environment = destination.environment
        self._kind = ENGINES[self._profile.credentials.type]
        self._idle: list[Engine] = []
        self.is_closed = False
        credentials = self._profile.credentials
        # A profile that dbt had to read may have attachments and extensions of its own.
        is_plain_file = credentials.type == "duckdb" and isinstance(credentials, SimpleNamespace)
        is_shared = is_plain_file and destination.read_only
        self._attachment = Attachment.of(credentials.path, credentials.database) if is_shared else None
        self._check()

    @contextmanager
    def borrow(self) -> Iterator[Engine]:
        engine = self._kept() or self._open()
        try:
            yield engine
        except engine.errors() as error:
            reason = one_line(error, self._profile.credentials, self._environment)
            raise StatementError(f"{engine.title} refused a statement: {reason}") from None
        finally:
            if engine.locks_others_out or self.is_closed:
                engine.close()
            else:
                self._idle.append(engine)

    def close(self) -> None:
        self.is_closed, self._attachment = True, None
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _kept(self) -> Engine | None:
        with suppress(IndexError):  # no test of the length first, since another thread may take the last one
            while not (engine := self._idle.pop()).is_alive():
                with suppress(*engine.errors()):
                    engine.close()
            return engine
        return None

    def _open(self) -> Engine:
        credentials = self._profile.credentials
        self._check()
        try:
            handle = (self._attachment and self._attachment.open()) or self._open_after_readers()
        except Exception as error:  # each driver has its own
            reason = self._kind.explain(credentials, one_line(error, credentials, self._environment))
            raise ConnectionFailedError(f"Cannot connect to {reason}") from None
        try:
            return self._kind(handle, credentials, self._schema, self._profile.label)
        except BaseException:
            handle.close()
            raise

    def _check(self) -> None:
        """Not while another thread reads the file: looking into it would end that thread's lock."""
        if not (self._attachment and self._attachment.readers):
            self._kind.check(self._profile.credentials, self._must_exist)

    def _open_after_readers(self) -> Any:
        """A write to a DuckDB file outwaits a question that another process is answering, such as a long diff."""
        deadline, is_told = time.monotonic() + _READER_WAIT_SECONDS, False
        while True:
            try:
                return self._profile.open()
            except Exception as error:
                if _HELD_BY_READERS not in str(error) or time.monotonic() > deadline:
                    raise
            if not is_told:
                say(f"Waiting up to {_READER_WAIT_SECONDS} seconds for another process to finish reading the file.")
            is_told = True
            time.sleep(0.05)
