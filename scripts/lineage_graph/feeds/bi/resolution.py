"""Resolve all that a tool holds, each record after those that it builds on, with its SQL in the workers."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from lineage_graph.feeds.bi import content as records
from lineage_graph.feeds.bi.connections import Connections
from lineage_graph.feeds.bi.content import Chart, Connection, Content, Dataset, Field, FieldValue, Sql, Unknown
from lineage_graph.feeds.bi.formulas import Value
from lineage_graph.feeds.bi.ids import Ids
from lineage_graph.feeds.bi.items import Items
from lineage_graph.feeds.bi.order import by_key, parts_in, without_cycles
from lineage_graph.feeds.bi.outputs import Resolved
from lineage_graph.feeds.bi.queries import Query, as_query
from lineage_graph.feeds.bi.reads import OUTPUT_NAMING
from lineage_graph.feeds.bi.relations import Relation
from lineage_graph.feeds.bi.tables import Tables
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.feeds.bi.uses import Rows, Uses
from lineage_graph.feeds.bi.warehouse import split_id
from lineage_graph.names import unquote
from lineage_graph.sql.scheduler import run_in_order
from lineage_graph.sql.units import Analysis, ParseUnit
from lineage_graph.sql.workers import Workers

Task = tuple[Any, ...]  # its kind, and what tells it from the others of that kind
_CIRCLE = "it is defined in a circle, by way of {}"


def is_only_tables(dataset: Dataset) -> bool:
    is_plain = not (dataset.queries or dataset.datasets or dataset.reads or isinstance(dataset, Chart))
    return is_plain and any(dataset.tables)


class Resolution:
    def __init__(
        self, content: Content, ids: Ids, connections: Connections, tables: Tables, texts: Texts, kept: Collection[str]
    ) -> None:
        """`kept` are the ids of nodes that stay from an earlier load, to which a record may still refer."""
        self._ids, self._connections, self._tables, self._texts, self._kept = ids, connections, tables, texts, kept
        self._datasets = by_key([*content.datasets, *content.charts])
        self._fields = by_key(content.fields)
        self._dashboards = by_key(content.dashboards)
        self._items = Items(self, texts)
        self._first_alike: dict[str, str] = {}  # datasets on the same tables share the analysis of an expression
        self._connection: dict[str, Connection | None] = {}
        self._relations: dict[str, Relation] = {}
        self._by_id: dict[str, tuple[Relation, str]] = {}  # with its name
        self._values: dict[str, Value] = {}
        self._running: dict[Task, tuple[Query, Uses, str]] = {}
        self._analysed: dict[Task, tuple[Resolved, str]] = {}
        self.nodes: dict[str, tuple[records.Item, Resolved]] = {}  # by id

    def run(self, workers: Workers) -> None:
        self._describe_tables()
        builds_on: dict[Task, list[Task]] = {}
        for key, dataset in self._datasets.items():
            if not is_only_tables(dataset):
                self._ids.of(dataset)  # in the reader's order, which the workers' is not
                queries = [self._query_task(dataset, sql) for sql in dataset.queries]
                builds_on |= {each: _datasets(dataset.inputs.values()) for each in queries}
                parts = [part for read in dataset.reads for part in read.formula.parts]
                builds_on["dataset", key] = [*queries, *_datasets(dataset.datasets), *self._tasks(parts, builds_on)]
        for key, field in self._fields.items():
            self._ids.of(field)
            builds_on["field", key] = [*_datasets(field.datasets), *self._tasks(field.formula.parts, builds_on)]
        for key, dashboard in self._dashboards.items():
            self._ids.of(dashboard)
            parts = [part for read in dashboard.reads for part in read.formula.parts]
            builds_on["dashboard", key] = [*_datasets(dashboard.charts), *self._tasks(parts, builds_on)]
        run_in_order(without_cycles(builds_on), self._units, self._finish, workers)

    def rows(self, dataset: str, uses: Uses) -> Rows:
        if dataset in self._relations:
            return (self._relations[dataset],)
        found = self._datasets.get(dataset)
        if found and any(found.tables):  # also for one that filters its own table
            rows = self.own_tables(found)
            for gap in found.gaps:
                uses.doubt(gap, rows)
            return rows
        if found:
            uses.blind_spots.add(_CIRCLE.format(found.name))
            uses.doubt(_CIRCLE.format(found.name))
            return ()
        for node_id in (self._ids.by_key(node_type, dataset) for node_type in ("chart", "bi_dataset")):
            if node_id in self._kept:
                uses.read(node_id)
                uses.doubt(f"it builds on {dataset}, which was not listed", rows := (Relation(node_id, OUTPUT_NAMING),))
                return rows
        uses.blind_spots.add(f"it refers to {dataset}, which is not among what was read")
        return ()

    def own_tables(self, dataset: Dataset) -> Rows:
        place = self._connections.place_of(dataset.connection)
        return tuple(dict.fromkeys(each for name in dataset.tables if name for each in self._tables.use(place, name)))

    def field(self, key: str, uses: Uses) -> Value | None:
        if key in self._fields and key not in self._values:
            uses.blind_spots.add(_CIRCLE.format(self._fields[key].name))
            uses.doubt(_CIRCLE.format(self._fields[key].name))
        elif key not in self._fields:
            uses.doubt(f"it uses the field {key}, which is not among what was read")
        return self._values.get(key)

    def expression(self, sql: Sql, uses: Uses) -> tuple[Resolved, str] | None:
        """With its engine."""
        return self._analysis(self._expression_task(sql), uses)

    def query(self, dataset: Dataset, sql: str, uses: Uses) -> Resolved | None:
        found = self._analysis(self._query_task(dataset, sql), uses)
        return found[0] if found else None

    def behind(self, asset_id: str) -> tuple[str, ...]:
        return self._by_id[asset_id][0].behind if asset_id in self._by_id else ()

    def name_of(self, asset_id: str) -> str:
        return self._by_id[asset_id][1] if asset_id in self._by_id else unquote(split_id(asset_id)[1][-1])

    def _analysis(self, task: Task, uses: Uses) -> tuple[Resolved, str] | None:
        if task not in self._analysed:
            uses.blind_spots.add(_CIRCLE.format("its SQL"))
            uses.doubt(_CIRCLE.format("its SQL"))
        return self._analysed.get(task)

    def _describe_tables(self) -> None:
        firsts: dict[object, str] = {}
        for key, dataset in self._datasets.items():
            self._connection[key] = dataset.connection
            if is_only_tables(dataset):
                place = self._connections.place_of(dataset.connection)
                names = tuple(tuple(name) for name in dataset.tables if name)
                self._first_alike[key] = firsts.setdefault((place, names, tuple(dataset.gaps)), key)
                for name in names:
                    self._tables.describe(place, name, dataset.columns)

    def _tasks(self, parts: Iterable[records.Part], builds_on: dict[Task, list[Task]]) -> Iterator[Task]:
        for part in parts_in(parts):
            if isinstance(part, Sql):
                builds_on[task := self._expression_task(part)] = _datasets(key for _, key in part.datasets)
                yield task
            elif isinstance(part, FieldValue):
                yield "field", part.field
            else:
                yield from _datasets(part.datasets if isinstance(part, Unknown) else [str(part[0])])

    def _expression_task(self, sql: Sql) -> Task:
        aliases = dict.fromkeys((alias, self._first_alike.get(key, key)) for alias, key in sql.datasets)
        return "expression", sql.text, tuple(aliases)

    def _query_task(self, dataset: Dataset, sql: str) -> Task:
        return "query", sql, tuple(dataset.inputs.items()), dataset.connection, tuple(dataset.columns)

    def _units(self, task: Task) -> list[ParseUnit]:
        if task[0] not in ("query", "expression"):
            return []
        kind, sql, named, connection, columns = (*task, None, ())[:5]
        uses, keys = Uses(), [key for _, key in named]
        place = self._connections.place_of(connection or self._connection_among(keys))
        names = [name for name, _ in named]
        if kind == "expression":
            sql, names = as_query(sql, names, place.dialect)
        inputs = {name: self.rows(key, uses) for name, key in zip(names, keys, strict=True)}
        query = Query(sql, place, inputs, self._tables, columns)
        self._running[task] = query, uses, place.dialect
        return [query.unit()]

    def _finish(self, task: Task, analyses: list[Analysis]) -> None:
        if analyses:
            query, uses, engine = self._running.pop(task)
            resolved = query.resolved(analyses[0], self._texts)
            resolved.uses.add(uses)
            self._analysed[task] = (resolved if task[0] == "query" else _as_expression(resolved, query)), engine
        elif task[0] == "dataset":
            self._finish_dataset(self._datasets[task[1]])
        elif task[0] == "field":
            self._finish_field(self._fields[task[1]])
        else:
            dashboard = self._dashboards[task[1]]
            self.nodes[self._ids.of(dashboard)] = dashboard, self._items.dashboard(dashboard)

    def _finish_dataset(self, dataset: Dataset) -> None:
        node_id, resolved = self._ids.of(dataset), self._items.dataset(dataset)
        relation = Relation(node_id, OUTPUT_NAMING, resolved.outputs, resolved.is_open)
        offered = resolved.behind if resolved.outputs or dataset.queries else resolved.uses.assets  # it only joins
        relation.behind = tuple(dict.fromkeys(each for one in offered for each in (one, *self.behind(one))))
        self._relations[dataset.key], self._by_id[node_id] = relation, (relation, dataset.name)
        parts = parts_in(part for read in dataset.reads for part in read.formula.parts)
        named = (part.dataset for part in parts if isinstance(part, records.Column | records.AllColumns))
        keys = [dataset.key, *dataset.datasets, *dataset.inputs.values(), *named]
        self._connection[dataset.key], self.nodes[node_id] = self._connection_among(keys), (dataset, resolved)

    def _finish_field(self, field: Field) -> None:
        self._values[field.key] = value = self._items.value_of(field)
        if field.is_node:
            self.nodes[self._ids.of(field)] = field, self._items.field(value)

    def _connection_among(self, keys: Iterable[str]) -> Connection | None:
        return next(filter(None, map(self._connection.get, keys)), None)


def _datasets(keys: Iterable[str]) -> list[Task]:
    return [("dataset", key) for key in keys]


def _as_expression(resolved: Resolved, query: Query) -> Resolved:
    """Of several datasets that it may use, it needs only those that it does use."""
    uses = resolved.uses
    used = uses.opaque.union(ref.asset_id for ref in uses.required)
    used.update(ref.asset_id for output in resolved.outputs.values() for ref in output.flows)
    if len(query.datasets) > 1:
        for relation in (each for rows in query.datasets.values() for each in rows if each.asset_id not in used):
            uses.assets.pop(relation.asset_id, None)
    return replace(resolved, steps=[])
