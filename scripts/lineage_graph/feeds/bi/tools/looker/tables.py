"""Where a view's rows come from: a table, SQL, or a query on an explore. Also the SQL that triggers a rebuild."""

import re
from collections.abc import Iterator

from lineage_graph.feeds.bi.content import AllColumns, Column, Dataset, Formula, Read, TableName
from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.explores import Explores
from lineage_graph.feeds.bi.tools.looker.expressions import NO_ROWS, Place, has_rows
from lineage_graph.feeds.bi.tools.looker.fields import referred_to
from lineage_graph.feeds.bi.tools.looker.liquid import UNKNOWN
from lineage_graph.feeds.bi.tools.looker.model import Model, View
from lineage_graph.feeds.bi.tools.looker.queries import Query
from lineage_graph.feeds.bi.tools.looker.templates import REFERENCE, sql_texts
from lineage_graph.names import split_name, without_brackets

_QUERY_START = re.compile(r"\b(select\b|with\s+(recursive\s+)?\w+\s+as\b)", re.IGNORECASE)
_CREATES_ITSELF = re.compile(r"create\b[\w\s]*\$\{SQL_TABLE_NAME\}\s*(?![\s(])", re.IGNORECASE)
_READS_NOTHING = re.compile(r"(create\s+(unique\s+)?index|alter|analyze|vacuum|grant|drop|comment)\b", re.IGNORECASE)
_STAR = re.compile(r"(\bselect|\bdistinct|[,.])\s*\*", re.IGNORECASE)
_TABLE_KEYS = ("indexes", "sortkeys", "distribution", "cluster_keys", "partition_keys")


def view_datasets(explores: Explores, model: Model, view: View) -> Iterator[Dataset]:
    if not has_rows(view):
        return
    place = Place(explores.fields.keys, model, view)
    dataset = _dataset(place, place.keys.view(model, view), view.name, view.block)
    dataset.gaps = view.block.gaps
    derived = view.block.child("derived_table")
    if derived is None:
        _fill_from_table(dataset, place)
    elif source := derived.child("explore_source"):
        yield from _fill_from_explore(dataset, source, explores, place)
    elif "sql" in derived.values:
        yield from _fill_from_query(dataset, derived, place)
    else:
        _fill_from_steps(dataset, derived, place)
    yield dataset
    if derived:
        template = derived.values.get("sql_trigger_value", "")
        yield from trigger(place, f"{dataset.key}.trigger", f"{view.name} (sql_trigger_value)", derived, template)


def trigger(place: Place, key: str, name: str, block: Block, template: str) -> Iterator[Dataset]:
    """When it fails, tables go stale but charts still run. So nothing builds on it."""
    if re.search(r"\bfrom\b", template, re.IGNORECASE):
        dataset = _dataset(place, key, name, block)
        _fill_from_sql(dataset, _texts(dataset, template, place), place)
        yield dataset


def _dataset(place: Place, key: str, name: str, block: Block) -> Dataset:
    return Dataset(key=key, name=name, file_path=block.file_path, connection=place.model.connection)


def _texts(dataset: Dataset, template: str, place: Place) -> list[str]:
    texts, gaps = sql_texts(template, place.find)
    dataset.gaps = [*dataset.gaps, *gaps]
    return texts


def _fill_from_table(dataset: Dataset, place: Place) -> None:
    if place.view.own_joins:
        explore, alias = place.view.own_joins[0]
        clauses = _texts(dataset, explore.joins[alias].values["sql"], place)
        # The fields in its ON are the join's to read.
        clauses = [REFERENCE.sub(lambda found: found[0] if found[2].isupper() else "NULL", each) for each in clauses]
        _fill_from_sql(dataset, [f"SELECT {alias}.* FROM {NO_ROWS} {each}" for each in clauses], place)
        return
    texts = _texts(dataset, place.view.block.values.get("sql_table_name", place.view.name), place)
    names = [_table_name(each) for each in texts]
    if texts and all(names):
        dataset.tables = [name for name in names if name and UNKNOWN not in name[-1][0]]
    else:
        _fill_from_sql(dataset, [f"SELECT * FROM {each}" for each in texts], place)


def _fill_from_query(dataset: Dataset, derived: Block, place: Place) -> Iterator[Dataset]:
    """Gives a second dataset where an index may need a column that only a `*` brings. Not every database has one."""
    template, names = derived.values["sql"], [name for key in _TABLE_KEYS for name in derived.names(key)]
    holder = dataset
    if names and _STAR.search(template):
        holder = _dataset(place, f"{dataset.key}.source", f"{dataset.name} (sql)", derived)
        dataset.reads = [Read("shown", Formula((AllColumns(holder.key),)))]
        for word in (word for name in names for word in re.findall(r"\w+(?![\w(])", name)):  # as in DATE(day)
            dataset.reads.append(Read("shown", Formula((Column(holder.key, word, False),)), word, is_guess=True))
    _fill_from_sql(holder, _texts(holder, template, place), place)
    yield from [holder] if holder is not dataset else []


def _table_name(text: str) -> TableName | None:
    """BigQuery quotes a whole dotted name at once."""
    text = re.sub(r"`[^`]+`", lambda found: found[0].replace(".", "`.`"), without_brackets(text))
    parts = None if "${" in text else split_name(re.sub(r"\s+", " ", text).replace(" .", ".").replace(". ", "."))
    return tuple(parts) if parts and len(parts) <= 3 else None


def _fill_from_sql(dataset: Dataset, texts: list[str], place: Place) -> None:
    inputs: dict[str, str] = {}
    gaps = [*dataset.gaps] if texts else [*dataset.gaps, "it has no SQL"]
    whole = "\n".join(texts)

    def replaced(found: re.Match[str]) -> str:
        alias, name = found[1], found[2]
        if alias and name == "SQL_TABLE_NAME":
            input_name = _input_name(alias, whole)
            inputs[input_name] = place.keys.view(place.model, place.model.view(alias))
            return input_name
        if name == "SQL_TABLE_NAME" and dataset.key != (own := place.keys.view(place.model, place.view)):
            inputs["looker_own_table"] = own
            return "looker_own_table"
        if name == "TABLE":
            return place.view.name
        gaps.append(f"its SQL refers to {found[0]}, which is not a table")
        return "NULL"

    dataset.queries = [REFERENCE.sub(replaced, each) for each in texts]
    dataset.inputs, dataset.gaps = inputs, list(dict.fromkeys(gaps))


def _input_name(view: str, sql: str) -> str:
    """The view's own name if the SQL qualifies columns with it, unless that is also a table or a CTE there."""
    qualifies = re.search(rf"(?<![\w.{{]){view}\.", sql, re.IGNORECASE)
    is_taken = re.search(rf"\b(from|join)\s+{view}\b|\b{view}\s+as\s*\(", sql, re.IGNORECASE)
    return view if qualifies and not is_taken else f"{view}__view"


def _fill_from_steps(dataset: Dataset, derived: Block, place: Place) -> None:
    """Exact where one step creates the table from a query. Otherwise each query is a branch, with a gap."""
    process = derived.child("create_process")
    templates = process.names("sql_step") if process else derived.names("sql_create")
    steps = [[each for each in _texts(dataset, step, place) if not _READS_NOTHING.match(each)] for step in templates]
    texts = [text for step in steps for text in step]
    if sum(map(bool, steps)) != 1 or not all(_CREATES_ITSELF.match(each) for each in texts):
        dataset.gaps = [*dataset.gaps, "it is built in steps, of which only the queries are read"]
    queries = []
    for text in texts:
        if start := _QUERY_START.search(text):
            before = text[: start.start()]
            queries.append("(" * (before.count("(") - before.count(")")) + text[start.start() :])
    _fill_from_sql(dataset, queries, place)


def _fill_from_explore(dataset: Dataset, source: Block, explores: Explores, place: Place) -> Iterator[Dataset]:
    """Gives a second dataset where derived columns are computed from the query's own."""
    explore = place.model.explores.get(source.name)
    if explore is None:
        dataset.gaps = [*dataset.gaps, f"the explore {source.name} is in no file that was read"]
        return
    query = Query(explores.joins(place.model, explore))
    for column in source.children("column"):
        query.show(column.values.get("field", column.name), column.name)
    for name in (*source.names("filters"), *referred_to(source.values.get("expression_custom_filter", ""))):
        query.filter(name)
    for name in (name for each in source.children("bind_filters") for name in each.names("to_field")):
        query.filter(name)
    for name in (*source.names("sorts"), *source.names("sort")):
        query.add("sort", query.joins.place.field(name))
    derived_columns = source.children("derived_column")
    inner = _dataset(place, f"{dataset.key}.source", f"{dataset.name} (explore_source)", source)
    holder = inner if derived_columns else dataset
    holder.datasets, holder.reads = query.finished()
    if derived_columns:
        added = "".join(f", {each.values.get('sql', 'NULL')}\nAS {each.name}" for each in derived_columns)
        template = f"SELECT *{added} FROM looker_source".replace("${TABLE}", "looker_source")
        texts = [re.sub(r"\$\{(\w+)\}", r"\1", each) for each in _texts(dataset, template, place)]
        _fill_from_sql(dataset, texts, place)
        dataset.inputs = {**dataset.inputs, "looker_source": inner.key}
        yield inner
