"""The raw tables: create them from models/raw/_raw.yml, ask what they hold, and append one load."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import pyarrow

from lineage_graph.errors import LineageError
from lineage_graph.package import PACKAGE_DIR, package_yaml
from lineage_graph.store.engines import Engine
from lineage_graph.times import utc_now

Row = Sequence[Any]  # in the order of the table's definition, after load_id
_REPORTS = ("loads", "sightings", "events", "problems")  # the other tables hold content, by its hash
_BATCH_ROWS = 200_000
_LISTED_HASHES = 10_000  # a statement of 360 KB
_ARROW_TYPES = {
    "varchar": pyarrow.string(),
    "integer": pyarrow.int32(),
    "bigint": pyarrow.int64(),
    "boolean": pyarrow.bool_(),
    "timestamp": pyarrow.timestamp("us"),
}


@cache
def _definitions() -> dict[str, Any]:
    (source,) = package_yaml(PACKAGE_DIR / "models" / "raw" / "_raw.yml")["sources"]
    return {table["name"]: table for table in source["tables"]}


@cache
def column_types(table: str) -> dict[str, str]:
    return {column["name"]: column["data_type"] for column in _definitions()[table]["columns"]}


def format_version() -> int:
    return int(_definitions()["loads"]["config"]["meta"]["format_version"])


class Raw:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._existing: dict[str, set[str]] = defaultdict(set)
        for table, column in engine.existing_columns():
            self._existing[table].add(column)
        self.exists = bool(self._existing["lineage_raw_loads"])
        newest = engine.rows(f"select max(format_version) from {self.table('loads')}")[0][0] if self.exists else None
        if newest and newest > format_version():
            raise LineageError(
                f"The graph in {engine.schema_name} has format {newest}, but this release knows only "
                f"{format_version()}. Upgrade dbt-lineage-graph."
            )

    def require_writing_target(self, project: str | None = None) -> None:
        """Only the target that last wrote that project may write, as in macros/build/. Without one, that of any."""
        if not self.exists or self.engine.target is None:
            return
        query = f"select project, target from {self.table('loads')} where target is not null and {self.standing}"
        query += " order by loaded_at"
        targets = {name: target for name, target in self.engine.rows(query) if project in (None, name)}
        if targets and self.engine.target not in targets.values():
            name, target = min(targets.items())
            raise LineageError(
                f"{name} in {self.engine.schema_name} belongs to target {target}, not {self.engine.target}. "
                "Use that target, or --force."
            )

    def has(self, table: str) -> bool:
        return self.exists and bool(self._existing[f"lineage_raw_{table}"])

    @property
    def completed(self) -> str:
        return f"load_id in (select load_id from {self.table('loads')})"

    @property
    def standing(self) -> str:
        """Whether a row is of a completed load that is not withdrawn, as in macros/raw/withdraw.sql."""
        loads = self.table("loads")
        withdrawn = f"select scope from {loads} where route = 'withdraw'"
        return f"load_id in (select load_id from {loads} where route != 'withdraw' and load_id not in ({withdrawn}))"

    def stored(self, table: str, *columns: str, where: str = "true") -> list[tuple[Any, ...]]:
        """From completed loads only. Of a withdrawn one, only content is left, on which later loads may rely."""
        counts = self.standing if table in _REPORTS else self.completed
        query = f"select distinct {', '.join(columns)} from {self.table(table)} where {counts} and {where}"
        return self.engine.rows(query) if self.has(table) else []

    def matching(self, table: str, columns: str, key: str, hashes: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        """The stored rows whose key is one of these hashes."""
        remaining = iter(hashes)
        while self.has(table) and (some := "', '".join(islice(remaining, _LISTED_HASHES))):
            yield from self.stored(table, columns, where=f"{key} in ('{some}')")

    def append(self, rows: Mapping[str, Iterable[Row]], load: dict[str, Any]) -> None:
        """For writer.py. The load's own row goes last: until it exists, none of the others count."""
        self._create_tables()
        load_id = uuid.uuid4().hex
        load = {"format_version": format_version(), "loaded_at": utc_now(), **load}
        tables = {**rows, "loads": [[load.get(name) for name in list(column_types("loads"))[1:]]]}
        self.engine.append_all(batch for table, each in tables.items() for batch in _batches(table, each, load_id))

    def _create_tables(self) -> None:
        """Also adds the columns that a later release defines, which is the only kind of migration."""
        missing = [name for name in _definitions() if column_types(name).keys() - self._existing[f"lineage_raw_{name}"]]
        if not missing:
            return
        with self.engine.transaction():
            self.engine.create_schema()
            for name in missing:
                existing = self._existing[f"lineage_raw_{name}"]
                types = column_types(name).items()
                columns = [f"{c} {self.engine.types.get(kind, kind)}" for c, kind in types if c not in existing]
                if not existing:
                    self.engine.execute(f"create table if not exists {self.table(name)} ({', '.join(columns)})")
                for column in columns if existing else ():
                    self.engine.execute(f"alter table {self.table(name)} add column if not exists {column}")
        for name in missing:
            self._existing[f"lineage_raw_{name}"] |= column_types(name).keys()
        self.exists = True

    def table(self, name: str) -> str:
        return f"{self.engine.schema}.lineage_raw_{name}"


def _batches(table: str, rows: Iterable[Row], load_id: str) -> Iterator[tuple[str, pyarrow.Table]]:
    types, remaining = column_types(table), iter(rows)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        columns = [[load_id] * len(batch), *zip(*batch, strict=True)]
        arrays = [_array(values, kind) for values, kind in zip(columns, types.values(), strict=True)]
        yield f"lineage_raw_{table}", pyarrow.table(arrays, names=list(types))


def _array(values: Sequence[Any], kind: str) -> pyarrow.Array:
    """Postgres cannot store NUL, and no engine half a surrogate pair."""
    if kind != "varchar":
        return pyarrow.array(values, _ARROW_TYPES[kind])
    try:
        array = pyarrow.array(values, pyarrow.string())
        if b"\0" not in (array.buffers()[2] or pyarrow.py_buffer(b"")).to_pybytes():
            return array
    except (UnicodeEncodeError, pyarrow.ArrowTypeError):
        pass
    cleaned = [
        None if each is None else str(each).replace("\0", "").encode(errors="replace").decode() for each in values
    ]
    return pyarrow.array(cleaned, pyarrow.string())
