"""Datasets, with their calculated columns and saved metrics, and what a name or an expression means in one."""

import re
from collections.abc import Iterator
from typing import Any

from lineage_graph.feeds.bi.content import (
    Column,
    Connection,
    Dataset,
    Field,
    FieldValue,
    Formula,
    OneOf,
    Part,
    Read,
    Sql,
    Unknown,
)
from lineage_graph.feeds.bi.tools.superset.assets import (
    ODD_SHAPE,
    Asset,
    Assets,
    Json,
    list_of,
    mapping_of,
    number_of,
    text_of,
)
from lineage_graph.feeds.bi.tools.superset.connections import connection_of
from lineage_graph.feeds.bi.tools.superset.templates import branches_of

_BARE_NAME = re.compile(r"[a-z_][a-z0-9_$]*")  # SQLAlchemy quotes any other


class Datasets:
    def __init__(self, assets: Assets) -> None:
        self.connections = {
            each.key: connection_of(
                each.name, text_of(each.body.get("sqlalchemy_uri")), text_of(each.body.get("backend"))
            )
            for each in assets.databases
        }
        self.by_key = {asset.key: SavedDataset(asset, self) for asset in assets.datasets}
        self.by_id = {each.asset.id: each for each in self.by_key.values() if each.asset.id is not None}
        self.selections: dict[str, Dataset] = {}  # what calls of dataset() select
        for rule in assets.row_rules:
            if guarded := self.by_id.get(rule.dataset_id):
                self._guard(guarded, Read("filter", guarded.sql(rule.clause), is_guess=rule.is_for_some_roles))

    def find(self, key: Any, number: Any = None) -> "SavedDataset | None":
        return self.by_key.get(str(key).lower()) or self.by_id.get(number_of(number) or -1)

    def records(self) -> list[Dataset]:
        saved = [dataset.record() for dataset in self.by_key.values()]
        return [*saved, *self.selections.values()]

    def _guard(self, guarded: "SavedDataset", read: Read) -> None:
        """Superset also puts a table's rules into the SQL of each virtual dataset that reads the table."""
        guarded.row_filters.append(read)
        named = re.compile(rf"\b{re.escape(guarded.asset.name)}\b", re.IGNORECASE)
        for other in self.by_key.values() if not guarded.query else ():
            if other.query and other.database_key == guarded.database_key and named.search(other.query):
                other.row_filters.append(read._replace(is_guess=True))


class SavedDataset:
    def __init__(self, asset: Asset, others: Datasets) -> None:
        self.asset, self.key, self.others = asset, asset.key, others
        self.query = self._text("sql")
        self.has_odd_query = bool(asset.body.get("sql")) and isinstance(asset.body["sql"], dict | list)
        self.database_key = str(asset.body.get("database_uuid")).lower()
        self.main_time_column = self._text("main_dttm_col")
        self.currency_column = self._text("currency_code_column")
        self.row_filters: list[Read] = []
        self.columns = self._named("columns", "column_name")
        self.metrics = self._named("metrics", "metric_name")
        self.time_columns = [name for name, column in self.columns.items() if column.get("is_dttm")]
        try:
            self._names = mapping_of(asset.body.get("template_params"))
        except ODD_SHAPE:
            self._names = {}

    def column(self, name: str) -> Formula:
        if text_of(self.columns.get(name, {}).get("expression")):
            return Formula((FieldValue(f"{self.key}.column.{name}"),))
        return Formula((Column(self.key, *_spelled(name)),))

    def metric(self, name: str) -> Formula:
        if name in self.metrics:
            return Formula((FieldValue(f"{self.key}.metric.{name}"),))
        return self.unknown(f"its dataset has no metric named {name!r}")

    def sql(self, template: str, *, is_aggregate: bool = False) -> Formula:
        aliases = (("virtual_table" if self.query else self.asset.name, self.key),)
        texts, gaps = branches_of(template, self._names, self._metric_macro)
        branches = tuple((Sql(text, aliases),) if text.strip() else () for text in texts)
        parts: tuple[Part, ...] = (OneOf(branches),) if len(branches) > 1 else sum(branches, ())
        return Formula((*parts, *(Unknown(gap, (self.key,)) for gap in gaps)), template, is_aggregate)

    def unknown(self, reason: str) -> Formula:
        return Formula((Unknown(reason, (self.key,)),))

    def fields(self) -> Iterator[Field]:
        for kind, named in (("column", self.columns), ("metric", self.metrics)):
            for name, saved in named.items():
                expression = text_of(saved.get("expression"))
                if kind == "column" and not expression:
                    continue
                yield Field(
                    key=f"{self.key}.{kind}.{name}",
                    name=name,
                    description=text_of(saved.get("description")),
                    url=self.asset.facts.get("url"),
                    file_path=self.asset.facts.get("file_path"),
                    owners=self.asset.facts.get("owners", ()),
                    formula=self.sql(expression, is_aggregate=kind == "metric")
                    if expression
                    else self.unknown("the metric has no expression"),
                    datasets=[self.key],
                    is_node=(name, str(expression).upper()) != ("count", "COUNT(*)"),  # Superset adds it by itself
                )

    def record(self) -> Dataset:
        default = self.others.connections.get(self.database_key) or Connection(self.database_key)
        catalog, schema = self._text("catalog"), self._text("schema")
        record = Dataset(
            **self.asset.item(),
            connection=default._replace(database=catalog or default.database, schema=schema or default.schema),
            columns=[name for name, column in self.columns.items() if not text_of(column.get("expression"))],
        )
        if self.query:
            inputs: dict[str, str] = {}
            record.queries, gaps = branches_of(self.query, self._names, lambda *call: self._macro(inputs, *call))
            record.inputs, record.gaps = inputs, [*record.gaps, *gaps]
        elif not self.has_odd_query:
            is_elsewhere = schema and default.database and catalog != default.database
            parts = (catalog if is_elsewhere else None, schema, self.asset.name)
            record.tables = [tuple(_spelled(part) for part in parts if part)]
        return record

    def _text(self, key: str) -> str | None:
        value = self.asset.body.get(key)
        if value and isinstance(value, dict | list):
            self.asset.gaps.append(f"the {key} of the dataset {self.asset.name} is not text")
        return text_of(value)

    def _named(self, key: str, name_key: str) -> dict[str, Json]:
        listed = list_of(self.asset.body.get(key))
        named = {name: each for each in listed if isinstance(each, dict) and (name := text_of(each.get(name_key)))}
        if len(named) < len(listed):
            self.asset.gaps.append(f"some {key} of the dataset {self.asset.name} have no name, or share one")
        for name, each in named.items():
            if each.get("expression") and isinstance(each["expression"], dict | list):
                self.asset.gaps.append(f"the expression of {self.asset.name}.{name} is not text")
        return named

    def _metric_macro(self, macro: str, arguments: list[Any], named: Json) -> str | None:
        """metric() pastes the expression, so its names are those of the place where it is called."""
        given = dict(zip(("metric_key", "dataset_id"), arguments, strict=False)) | named
        owner = self.others.find(None, given["dataset_id"]) if given.get("dataset_id") else self
        if macro != "metric" or owner is None:
            return None
        return text_of(owner.metrics.get(str(given.get("metric_key")), {}).get("expression"))

    def _macro(self, inputs: dict[str, str], macro: str, arguments: list[Any], named: Json) -> str | None:
        """dataset() selects each column by name, so it needs them all."""
        if macro == "metric":
            return self._metric_macro(macro, arguments, named)
        given = dict(zip(("dataset_id", "include_metrics", "columns"), arguments, strict=False)) | named
        other = self.others.find(None, given.get("dataset_id"))
        if other is None or not isinstance(columns := given.get("columns") or list(other.columns), list):
            return None
        reads = [Read("shown", other.column(str(name)), str(name)) for name in columns]
        reads += [Read("shown", other.metric(name), name) for name in other.metrics if given.get("include_metrics")]
        key = f"{other.key}.select"
        key += (
            f".{'+'.join(str(read.name) for read in reads)}"
            if any(map(given.get, ("columns", "include_metrics")))
            else ""
        )
        self.others.selections[key] = Dataset(
            key=key, name=f"dataset({other.asset.name})", datasets=[other.key], reads=[*reads, *other.row_filters]
        )
        alias = f"dataset_{other.asset.id}"
        if inputs.setdefault(alias, key) == key:
            return alias
        inputs[name := f"{alias}_{len(inputs)}"] = key
        return f"{name} AS {alias}"


def _spelled(name: str) -> tuple[str, bool]:
    return name, not _BARE_NAME.fullmatch(name)
