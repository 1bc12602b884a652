"""The exposures and the seeded assets in raw that a BI tool's dashboard may be."""

from typing import NamedTuple

from lineage_graph.store.raw import Raw


class Declared(NamedTuple):
    node_id: str
    kind: str
    name: str
    label: str = ""
    url: str = ""
    is_taken: bool = False  # a dashboard of another scope is one node with it


def declared_dashboards(raw: Raw, tool: str, scope: str | None) -> list[Declared]:
    """As of the last load of each project. `tool` and `scope` are of the load that asks."""
    if not raw.exists:
        return []
    columns = "latest.feed, latest.scope, content.node_id, content.exposure_type, content.name, content.url"
    query = _current(raw, "resources", "resource_hash", columns)
    rows = raw.engine.rows(f"{query} and (content.exposure_type is not null or content.node_type = 'dashboard')")
    query = _current(raw, "annotations", "content_hash", "content.asset_id, content.body")
    labels = dict(raw.engine.rows(f"{query} and content.kind = 'title'")) if raw.has("annotations") else {}
    taken = {row[2] for row in rows if row[0] not in ("dbt", "seeds") and (row[0], row[1]) != (tool, scope)}
    return [
        Declared(node_id, kind, name, labels.get(node_id, ""), (url or "").strip(), node_id in taken)
        for feed, _, node_id, kind, name, url in rows
        if feed in ("dbt", "seeds")
    ]


def _current(raw: Raw, table: str, key: str, columns: str) -> str:
    return f"""
        select distinct {columns}
        from (
            select
                feed, scope, {table}_set as set_hash,
                row_number() over (partition by project, feed, scope order by observed_at desc, loaded_at desc) as place
            from {raw.table("loads")}
            where {table}_set is not null and {raw.standing}
        ) as latest
        inner join {raw.table("sets")} as buckets on latest.set_hash = buckets.set_hash
        inner join {raw.table("sets")} as listed on buckets.member_hash = listed.set_hash
        inner join {raw.table(table)} as content on listed.member_hash = content.{key}
        where latest.place = 1
    """
