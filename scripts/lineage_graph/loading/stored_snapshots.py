"""What earlier snapshots left in raw."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from lineage_graph.feeds.bi.warehouse import KnownTable
from lineage_graph.feeds.dbt.snapshot import LastLoad
from lineage_graph.records import Setting
from lineage_graph.store.raw import Raw


class StoredNode(NamedTuple):
    unique_id: str
    node_id: str
    node_type: str
    file_path: str | None


class _Load(NamedTuple):
    observed_at: datetime
    loaded_at: datetime
    feed: str
    project: str
    scope: str | None
    route: str
    resources_set: str
    analyses_set: str | None
    catalog_set: str | None
    adapter: str | None
    load_id: str


class StoredSnapshots:
    def __init__(self, raw: Raw) -> None:
        self._raw = raw
        loads = map(_Load._make, raw.stored("loads", *_Load._fields, where="resources_set is not null"))
        self._loads = sorted(loads, key=lambda load: (load.observed_at, load.loaded_at))

    def open_scopes(self, feed: str) -> set[str]:
        return {load.scope for load in self._current(feed) if load.scope}

    def nodes(self, feed: str, scope: str | None = None) -> list[StoredNode]:
        """As of the last load of each project, or of one scope."""
        return [node for load in self._current(feed) if scope in (None, load.scope) for node in self._nodes(load)]

    def hashes(self, feed: str, scope: str, name: str) -> dict[str, str]:
        """By unique_id, the members of one set of a scope's last load, such as `resources_set`."""
        table, rows = self._raw.table, self._raw.engine.rows
        query = f"""
            select listed.member_key, listed.member_hash
            from {table("sets")} as buckets
            inner join {table("sets")} as listed on buckets.member_hash = listed.set_hash
            where buckets.set_hash in (select {name} from {table("loads")} where load_id = ?)
        """
        last = (each for each in self._current(feed) if each.scope == scope)
        return {unique_id: digest for load in last for unique_id, digest in rows(query, load.load_id)}

    def tables(self, feed: str, own_engine: str) -> Iterator[KnownTable]:
        """Once for each project or scope that has one. As in the graph, parsed SQL overrules the catalog."""
        for load in self._current(feed):
            stream = [
                each
                for each in self._loads
                if (each.feed, each.project, each.scope) == (feed, load.project, load.scope)
            ]
            analyses = next((each.analyses_set for each in reversed(stream) if each.analyses_set), None)
            catalog = next((each.catalog_set for each in reversed(stream) if each.catalog_set), None)
            from_sql, catalogued = self._columns(analyses), self._columns(catalog)
            query = self._members("analyses", "analysis_hash", "status")
            parsed = {uid for uid, status in self._raw.engine.rows(query, analyses) if status == "parsed"}
            for unique_id, node_id, node_type, _ in self._nodes(load):
                if node_id != unique_id if feed == "dbt" else node_type in ("table", "view"):
                    is_parsed = unique_id in parsed and node_id in from_sql
                    columns = [*from_sql.get(node_id, ()), *(() if is_parsed else catalogued.get(node_id, ()))]
                    engine = load.adapter or own_engine
                    yield KnownTable(node_id, engine, tuple(columns), is_parsed or node_id in catalogued)

    def relations_near(self, project: str, moment: datetime) -> dict[str, str]:
        """The node id of each of a dbt project's relations, in the load nearest to that moment."""
        loads = (
            each for each in self._loads if (each.feed, each.project) == ("dbt", project) and each.route != "retire"
        )
        nearest = min(loads, key=lambda load: abs(load.observed_at - moment), default=None)
        nodes = self._nodes(nearest) if nearest else ()
        return {node.unique_id: node.node_id for node in nodes if node.node_id != node.unique_id}

    def last_load(self, project: str) -> LastLoad:
        """Of that project's artifacts."""
        last, table, rows = LastLoad(defaultdict(dict), {}), self._raw.table, self._raw.engine.rows
        query = f"""
            select settings_set, resources_set from {table("loads")}
            where project = ? and settings_set is not null and {self._raw.standing}
            order by loaded_at desc limit 1
        """
        for settings_set, resources_set in rows(query, project) if self._raw.has("settings") else ():
            columns = "setting, shown_value, value_hash"
            for unique_id, *values in rows(self._members("settings", "content_hash", columns), settings_set):
                last.settings[unique_id][values[0]] = Setting(*values)
            last.field_hashes.update(rows(self._members("resources", "resource_hash", "field_hashes"), resources_set))
        return last

    def retired_at(self, project: str) -> datetime | None:
        retirements = (load for load in self._loads if (load.project, load.route) == (project, "retire"))
        return max((load.observed_at for load in retirements), default=None)

    def _current(self, feed: str) -> list[_Load]:
        latest = {(load.project, load.scope): load for load in self._loads if load.feed == feed}
        return [load for load in latest.values() if load.route != "retire"]

    def _nodes(self, load: _Load) -> Iterator[StoredNode]:
        query = self._members("resources", "resource_hash", "node_id, node_type, file_path")
        return map(StoredNode._make, dict.fromkeys(map(tuple, self._raw.engine.rows(query, load.resources_set))))

    def _columns(self, set_hash: str | None) -> dict[str, list[str]]:
        """The last part of each one's id, by asset."""
        columns = defaultdict(list)
        query = self._members("columns", "content_hash", "asset_id, node_id") + " order by ordinal, node_id"
        for _, asset_id, node_id in self._raw.engine.rows(query, set_hash) if set_hash else ():
            columns[asset_id].append(node_id[len(asset_id) + 1 :])
        return columns

    def _members(self, name: str, key: str, columns: str) -> str:
        """A query for each unique_id of a set, with its content."""
        table = self._raw.table
        return f"""
            select listed.member_key, {columns}
            from {table("sets")} as buckets
            inner join {table("sets")} as listed on buckets.member_hash = listed.set_hash
            inner join {table(name)} as content on listed.member_hash = content.{key}
            where buckets.set_hash = ?
        """
