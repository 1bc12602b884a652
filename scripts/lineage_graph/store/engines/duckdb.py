"""DuckDB: a file, which one process may write or several may read."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lineage_graph.errors import ConnectionFailedError, NoGraphError, argument
from lineage_graph.store.engines.base import Engine

if TYPE_CHECKING:
    import pyarrow

_LOCK_WAIT_SECONDS = 2


class DuckDB(Engine):
    title = "DuckDB"
    placeholder = "?"
    locks_others_out = True

    @classmethod
    def check(cls, credentials: Any, must_exist: bool) -> None:
        if credentials.path == ":memory:":
            raise ConnectionFailedError(
                f"This profile's DuckDB is in memory, so a graph would not last. Use {argument('duckdb', 'FILE')}."
            )
        path = Path(credentials.path)
        if not is_local(credentials.path):
            return
        if path.is_file() and not _is_duckdb_file(path):  # DuckDB would open a CSV or JSON file, in memory
            raise ConnectionFailedError(f"{path} is not a DuckDB database.")
        if credentials.database.lower() in ("main", "temp", "system", f"{credentials.schema}_lineage"):
            raise ConnectionFailedError(
                f"DuckDB confuses a database named {credentials.database} with a schema. Rename {path}."
            )
        if not path.parent.is_dir():
            raise ConnectionFailedError(f"Cannot connect to DuckDB: the folder {path.parent} does not exist.")
        if must_exist and not path.exists():
            raise NoGraphError(f"{path} does not exist. Build a graph there first, with `lineage refresh DIR`.")

    @classmethod
    def explain(cls, credentials: Any, message: str) -> str:
        if "lock" in message.lower():
            return (
                f"DuckDB: {credentials.path} is locked by another process. Close that, or wait for it, and try again."
            )
        return super().explain(credentials, message)

    def errors(self) -> tuple[type[Exception], ...]:
        import duckdb

        return (duckdb.Error,)

    def append(self, table: str, rows: "pyarrow.Table") -> None:
        self.cursor.register("lineage_batch", rows)
        self.execute(f"insert into {table} by name select * from lineage_batch")
        self.cursor.unregister("lineage_batch")


def is_local(path: str) -> bool:
    """A file, as against memory, MotherDuck or another remote."""
    return ":" not in path[2:]


def open_file(path: str, read_only: bool) -> Any:
    """Waits a moment for another process's lock, since a question holds one only briefly."""
    import duckdb

    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while True:
        try:
            return duckdb.connect(path, read_only=read_only)
        except duckdb.ConnectionException:  # this process has it open for writing, and may only share that
            if not read_only:
                raise
            read_only = False
        except duckdb.IOException as error:
            if "lock" not in str(error).lower() or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _is_duckdb_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(12)[8:] == b"DUCK"
    except OSError:  # locked, or not ours to read: connecting will say which
        return True


def release_duckdb() -> None:
    """dbt-duckdb keeps its file open, and so locked, until the process ends."""
    if "dbt.adapters.duckdb" not in sys.modules:
        return
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    environment = DuckDBConnectionManager._ENV
    DuckDBConnectionManager.close_all_connections()
    if environment:
        environment.close()
