"""What the graph holds of one dbt project."""

from collections import defaultdict
from functools import cache, partial
from typing import Any

from lineage_graph.diff.state import Side, State
from lineage_graph.errors import LineageError, NoGraphError, argument
from lineage_graph.feeds.dbt.settings import Settings
from lineage_graph.records import Setting
from lineage_graph.sql.fingerprint import Fingerprint
from lineage_graph.sql.units import CatalogColumn, Query, Summary
from lineage_graph.store.engines import Engine
from lineage_graph.store.macros import Macros


def stored_side(engine: Engine, macros: Macros, project: str, namespace: str | None) -> Side:
    if not all(map(macros.is_built, ("lineage_resources", "lineage_nodes_history"))):
        remedy = f"Point {argument('schema')} at that of production."
        raise NoGraphError(f"No graph has been built in {engine.schema_name}. {remedy}")
    macros.built_graph()  # refuses a newer format, and half a build
    graph, prefix = f"{engine.schema}.lineage", f"{namespace}/" if namespace else ""

    def rows(columns: str, join: str, rest: str = "") -> list[tuple[Any, ...]]:
        ours = "r.project = ? and r.feed = 'dbt'"
        return engine.rows(f"select {columns} from {graph}_resources as r {join} where {ours} {rest}", project)

    catalogs: dict[str, list[CatalogColumn]] = defaultdict(list)
    for node_id, _, column_id, data_type in rows(
        "distinct r.node_id, c.ordinal, c.node_id, c.data_type",
        f"inner join {graph}_raw_columns as c on r.catalog_hash = c.content_hash and r.node_id = c.asset_id",
        "order by 1, 2",
    ):
        catalogs[node_id].append(CatalogColumn(column_id[len(node_id) + 1 :], data_type))

    def stored_query(analysis_hash: str) -> Query | None:
        found = engine.rows(
            f"select max(masked_query) from {graph}_raw_analyses where analysis_hash = ?", analysis_hash
        )
        return Query.from_json(found[0][0]) if found[0][0] else None

    side: Side = {}
    has_queries = macros.stored_format() > 1
    fields = _fields_since_load(engine, project) if has_queries else {}
    for unique_id, node_id, *declared, summary, analysis_hash, analysed_code, status, failure, fingerprint in rows(
        """distinct r.unique_id, r.node_id, r.node_type, r.full_name, r.code_hash, r.placement, r.resource_hash,
        a.macro_hash, a.summary, a.analysis_hash, a.code_hash, r.analysis_status, r.failure, a.fingerprint""",
        f"left join {graph}_raw_analyses as a on r.analysis_hash = a.analysis_hash",
        "order by 1",
    ):
        state = side[unique_id] = State(unique_id, node_id.removeprefix(prefix), *declared)
        state.own_id = state.node_id
        loaded, loaded_code, state.field_hashes = fields.get(unique_id, (None, None, None))
        if loaded and loaded == state.field_hashes and state.code_hash != loaded_code == analysed_code and not failure:
            state.code_hash = analysed_code  # a later run had only another comment, or its own id in a hook
        elif status == "out_of_date":
            fingerprint = None
        state.summary = Summary.from_json(summary) if summary else None
        state.fingerprint = Fingerprint.from_json(fingerprint) if fingerprint else None
        if fingerprint and has_queries:
            state.query = cache(partial(stored_query, analysis_hash))
        state.catalog = catalogs.get(node_id, [])
    if not side:
        raise LineageError(f"The graph in {engine.schema_name} does not know the project {project}. Load it first.")

    for unique_id, parent in rows(
        "distinct r.unique_id, e.from_node_id",
        f"inner join {graph}_raw_edges as e on r.resource_hash = e.content_hash",
    ):
        side[unique_id].parents.add(parent.removeprefix(prefix))
    for unique_id, node_id, column_id in rows(
        "r.unique_id, r.node_id, n.node_id",
        f"inner join {graph}_nodes_history as n on r.node_id = n.parent_node_id and n.valid_to is null",
        "and n.evidence = 'inferred' order by 3",
    ):
        side[unique_id].named_columns.append(column_id[len(node_id) + 1 :])
    return side


def stored_settings(engine: Engine, macros: Macros, project: str) -> dict[str, Settings]:
    """By unique_id, as of the last load of artifacts, less those that have changed since. Format 1 has none."""
    if macros.stored_format() < 2:
        return {}
    found: dict[str, Settings] = defaultdict(dict)
    columns = "content.setting, content.shown_value, content.value_hash"
    for unique_id, name, value, digest in _last_loaded(engine, project, "settings", "content_hash", columns):
        found[unique_id].update({name: Setting(name, value, digest)} if name else {})
    outdated = {uid for uid, (loaded, _, current) in _fields_since_load(engine, project).items() if loaded != current}
    return {unique_id: each for unique_id, each in found.items() if unique_id not in outdated}


def _fields_since_load(engine: Engine, project: str) -> dict[str, tuple[str | None, str | None, str]]:
    """`dbt run` records resources too. For each, the fields and code_hash that were last loaded, and the fields now."""
    query = f"""
        select resources.unique_id, stored.field_hashes
        from {engine.schema}.lineage_resources as resources
        inner join {engine.schema}.lineage_raw_resources as stored on resources.resource_hash = stored.resource_hash
        where resources.project = ? and resources.feed = 'dbt'
    """
    columns = "content.field_hashes, content.code_hash"
    loaded = {row[0]: row[1:] for row in _last_loaded(engine, project, "resources", "resource_hash", columns)}
    return {uid: (*loaded.get(uid, (None, None)), current) for uid, current in engine.rows(query, project)}


def _last_loaded(engine: Engine, project: str, table: str, key: str, columns: str) -> list[tuple[Any, ...]]:
    """Each unique_id, with its content in one raw table."""
    graph = f"{engine.schema}.lineage"
    query = f"""
        with latest as (
            select stored.{table}_set as set_hash
            from {graph}_loads as built
            inner join {graph}_raw_loads as stored on built.load_id = stored.load_id
            where built.project = ? and built.feed = 'dbt' and stored.settings_set is not null
            order by built.load_number desc
            limit 1
        )
        select listed.member_key, {columns}
        from latest
        inner join {graph}_raw_sets as buckets on latest.set_hash = buckets.set_hash
        inner join {graph}_raw_sets as listed on buckets.member_hash = listed.set_hash
        left join {graph}_raw_{table} as content on listed.member_hash = content.{key}
    """
    return engine.rows(query, project)
