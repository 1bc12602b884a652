"""Read a DuckDB file through an engine that stays up, since starting one takes longer than most answers do.

The file is attached only while some thread reads it, so that it holds no lock between questions.
"""

import threading
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from lineage_graph.names import quote

# A lock belongs to the process, and ends when any of its handles on the file is closed. So all Graphs share one.
_BY_PATH: "WeakValueDictionary[str, Attachment]" = WeakValueDictionary()
_FINDING = threading.Lock()


class Attachment:
    def __init__(self, path: str, database: str) -> None:
        self._path, self._database = path, quote(database)
        self._lock = threading.Lock()
        self._host: Any = None
        self.readers = 0

    @classmethod
    def of(cls, path: str, database: str) -> "Attachment":
        with _FINDING:
            return _BY_PATH.setdefault(path, cls(path, database))

    def open(self) -> "_Handle | None":
        """None where the file cannot be attached, as when it is locked or this process has it open for writing."""
        import duckdb

        with self._lock:
            if not self.readers:
                self._host = self._host or duckdb.connect()
                path = self._path.replace("'", "''")
                try:
                    self._host.execute(f"attach '{path}' as {self._database} (type duckdb, read_only); reset threads")
                except duckdb.Error:
                    self._host = None
                    return None
            cursor = self._host.cursor().execute(f"use {self._database}")
            self.readers += 1
        return _Handle(self, cursor)

    def release(self) -> None:
        import duckdb

        with self._lock:
            self.readers -= 1
            if not self.readers:
                host, self._host = self._host, None  # dropping it also frees the file
                with suppress(duckdb.Error):
                    host.execute(f"detach {self._database}; set threads = 1")  # no idle threads, so a fork is safe
                    self._host = host


class _Handle:
    def __init__(self, attachment: Attachment, cursor: Any) -> None:
        self._attachment, self._cursor = attachment, cursor

    def cursor(self) -> Any:
        return self._cursor

    def close(self) -> None:
        try:
            self._cursor.close()
        finally:
            self._attachment.release()
