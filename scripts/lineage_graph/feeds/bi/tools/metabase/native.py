"""A SQL question, with each of its tags turned into SQL that reads what Metabase's would."""

import re
from collections.abc import Callable

from lineage_graph.feeds.bi.content import Connection, Dataset, Read
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.formats import clause_of
from lineage_graph.feeds.bi.tools.metabase.instance import Json, objects_in, text_of
from lineage_graph.feeds.bi.tools.metabase.template import Template

MAX_SQL_LENGTH, MAX_SNIPPET_DEPTH = 1_000_000, 30
_NOT_SQL = ("mongo", "druid", "googleanalytics")
_BACKTICKED = ("bigquery", "databricks", "spark", "mysql", "mariadb", "starrocks")
# Never a tag's default, which is a user's text and reads no column.
_VALUES = {"text": "''", "number": "1", "date": "'2000-01-01'", "boolean": "true"}
_CARD = re.compile(r"#\s*(\d{1,18})(?:-.*)?", re.DOTALL)


class _TooLongError(Exception):
    pass


class Native:
    def __init__(self, catalog: Catalog, dataset: Dataset, stage: Json, connection: Connection) -> None:
        self._catalog, self._instance, self._dataset, self._stage = catalog, catalog.instance, dataset, stage
        self._connection, self._tags = connection, _tags_in(stage.get("template-tags"))
        self._gaps: dict[str, None] = {}
        self._reads: dict[Read, None] = {}
        self._cards: dict[str, int] = {}  # by the name that the SQL is given for each
        self._snippets: dict[int, str] = {}
        self._length = self._depth = 0

    def fill(self, input_for: Callable[[int, str], str]) -> None:
        """`input_for` gives the key of the dataset that stands for a card in this SQL."""
        dataset, text = self._dataset, self._stage["native"]
        dataset.connection = self._connection
        if self._connection.engine in _NOT_SQL or not isinstance(text, str):
            collection = text_of(self._stage.get("collection"))
            dataset.tables = [((collection, True),)] if collection else []
            dataset.gaps = [f"its query is in the language of {self._connection.engine or 'its database'}, not SQL"]
            return
        if not _are_tags(self._stage.get("template-tags")):
            self._gaps["its tags have a shape that is not known"] = None
        try:
            dataset.queries = [self._rendered(text, keeps_optional=True)]
            if self._template.hides_sql:
                dataset.queries = [*dataset.queries, self._rendered(text, keeps_optional=False)]
        except _TooLongError:
            self._gaps[f"with its snippets, its SQL is over the limit of {MAX_SQL_LENGTH:,} characters"] = None
        dataset.inputs = {name: input_for(number, " ".join(dataset.queries)) for name, number in self._cards.items()}
        dataset.reads, dataset.gaps = list(self._reads), list(self._gaps)

    def _rendered(self, text: str, keeps_optional: bool) -> str:
        self._template, self._snippets, self._length = Template(self._value_of, keeps_optional), {}, 0
        return self._template.render(text)

    def _value_of(self, name: str, is_in_text: bool) -> str:
        tag = self._tags.get(_plain(name), {})
        kind, card = tag.get("type"), _CARD.fullmatch(name)
        if kind == "snippet" or _plain(name).startswith("snippet:"):
            return self._snippet(tag, name.partition(":")[2].strip())
        if is_in_text:
            return "1"
        if kind == "card" or card:
            number = tag["card-id"] if isinstance(tag.get("card-id"), int) else int(card[1] if card else "")
            self._cards[f"__card_{number}"] = number
            return f"(select * from __card_{number})"
        if kind == "dimension":
            return self._field_filter(tag)
        if kind == "temporal-unit":
            return self._time_grouping(tag)
        if kind == "table":
            return self._table(tag, name)
        if kind and kind not in _VALUES:
            self._gaps[f"its tag {name} is of a type that is not known"] = None
        return _VALUES.get(kind or "text", "null")

    def _snippet(self, tag: Json, name: str) -> str:
        named = (each for each in self._instance.all("snippet").values() if each.get("name") == name)
        snippet = self._instance.find("snippet", tag.get("snippet-id")) or next(named, None)
        if not snippet or not isinstance(snippet.get("content"), str):
            self._gaps[f"it uses the snippet {name}, which is deleted or hidden from this account"] = None
            self._dataset.datasets = [self._instance.key("snippet", tag.get("snippet-id") or name)]  # of any table
            return "null"
        if snippet["id"] not in self._snippets:
            if self._depth >= MAX_SNIPPET_DEPTH:
                self._gaps[f"its snippets form a circle, or nest deeper than the limit of {MAX_SNIPPET_DEPTH}"] = None
                return "null"
            self._tags = _tags_in(snippet.get("template_tags")) | self._tags
            self._depth += 1
            self._snippets[snippet["id"]] = self._template.render(snippet["content"])
            self._depth -= 1
        self._length += len(self._snippets[snippet["id"]])
        if self._length > MAX_SQL_LENGTH:
            raise _TooLongError
        return self._snippets[snippet["id"]]

    def _field_filter(self, tag: Json) -> str:
        """With an alias, the SQL says which column is filtered, and the field only offers the values."""
        alias, number = text_of(tag.get("alias")), _field_id(tag)
        if number is not None:
            self._read_field(number, is_guess=bool(alias))
        return f"({alias} is not null)" if alias else "(1 = 1)"

    def _time_grouping(self, tag: Json) -> str:
        column = text_of(tag.get("alias"))
        found = None if column else self._catalog.field(_field_id(tag))
        if found and (table := self._instance.find("table", found[0].table_id)):
            column = self._quoted(table["name"], (found[1].json_path or [found[1].name])[0])
        if not column:
            self._gaps[f"the field of its tag {tag.get('name')} is deleted or hidden from this account"] = None
        return f"cast({column or 'null'} as date)"

    def _table(self, tag: Json, name: str) -> str:
        table = self._instance.find("table", tag.get("table-id"))
        parts = [part for part, _ in self._catalog.name_of(table)] if table else []
        parts = parts or [each for each in (tag.get("table-schema"), tag.get("table-name")) if each]
        if not parts:
            self._gaps[f"the table of its tag {name} is deleted or hidden from this account"] = None
            self._dataset.datasets = [self._instance.key("table", tag.get("table-id"))]
            return "(select 1)"
        for each in objects_in(tag.get("source-filters")):
            self._read_field(each["field-id"])
        return self._quoted(*parts) + (f" as {self._quoted(name)}" if tag.get("emit-alias") else "")

    def _read_field(self, number: int, is_guess: bool = False) -> None:
        if found := self._catalog.field(number):
            rows, column = found
            self._reads[Read("named" if is_guess else "filter", rows.formula(column), column.name, is_guess)] = None
        elif not is_guess:
            self._gaps[f"it filters on field {number}, which is deleted or hidden from this account"] = None

    def _quoted(self, *parts: str) -> str:
        mark = "`" if self._connection.engine in _BACKTICKED else '"'
        return ".".join(mark + each.replace(mark, mark * 2) + mark for each in parts)


def cards_in_tags(stage: Json) -> list[int]:
    numbers = (each.get("card-id") for each in _tags_in(stage.get("template-tags")).values())
    return [each for each in numbers if isinstance(each, int)]


def _tags_in(tags: object) -> dict[str, Json]:
    """A map by name, or from 0.63 a list."""
    pairs = tags.items() if isinstance(tags, dict) else ((each.get("name"), each) for each in objects_in(tags))
    return {_plain(str(name)): each for name, each in pairs if isinstance(each, dict)}


def _are_tags(tags: object) -> bool:
    """One that is lost would pass for a plain value, although it may be a field filter."""
    if isinstance(tags, list):
        return all(isinstance(each, dict) and isinstance(each.get("name"), str) for each in tags)
    return not tags or (isinstance(tags, dict) and all(isinstance(each, dict) for each in tags.values()))


def _plain(name: str) -> str:
    return re.sub(r"^snippet:\s*", "snippet: ", name.strip(), flags=re.IGNORECASE)


def _field_id(tag: Json) -> int | None:
    """From 0.66 it is given bare."""
    number = tag.get("field-id") or (tag.get("dimension") and clause_of(tag["dimension"])[2])
    if number and not isinstance(number, int):
        raise TypeError(number)
    return number or None
