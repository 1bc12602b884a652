"""Why an asset or a column is no candidate."""

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading

_USES = {
    "consumer": "counts as a use",
    "lookml": "is in a LookML project, where dashboards that the graph cannot see may use it",
    "public": "is a public model, which other projects may ref",
    "time_spine": "is the time spine of the semantic layer",
    "elsewhere": "lies in another system, where no feed watches who reads it",
    "final_table": "is taken to be used, since it is a final table and nothing in its project has a known use",
}
_NEEDS = {
    "shown": "is read by {}",
    "rows": "decides the rows of {}",
    "required": "is needed to build {}",
    "opaque": "may be read by {}, whose use of columns is not known",
    "part": "is a column of {}",
    "grain": "may decide the rows of {}, as a key of its distinct, grouping or union, or as a condition",
    "unread": "is a column of {}, whose code has not been read",
}


def why_kept(reading: Reading, node: Content) -> Content:
    """`leads_to_use` is null for what is never judged."""
    if "unknown_column" in node:
        reason = "the columns of its table are not known; load the artifacts of `dbt docs generate`"
        return {"name": f"{node['full_name']}.{node['unknown_column']}", "leads_to_use": "unknown", "reason": reason}
    nearest = reading.rows(f"""
        select nearest.is_sure, uses.use_type, node.node_key, node.full_name, node.node_type
        from {reading.table("nearest_uses")} as nearest
        inner join {reading.table("uses")} as uses on nearest.use_key = uses.node_key
        inner join {reading.table("node_keys")} as node on nearest.use_key = node.node_key
        where nearest.node_key = {node["node_key"]}
    """)
    if not nearest:
        return {"name": node["full_name"]} | _why_not_listed(reading, node)
    (use,) = nearest
    return {
        "name": node["full_name"],
        "leads_to_use": "yes" if use["is_sure"] else "unknown",
        "use": use["full_name"],
        "reason": _way(reading, node, use),
    }


def _way(reading: Reading, node: Content, use: Content) -> str:
    is_consumer = use["use_type"] == "consumer"
    if node["node_key"] == use["node_key"]:
        return f"it {_USES[use['use_type']]}"
    named = f"the {use['node_type'].replace('_', ' ')} {use['full_name']}" if is_consumer else use["full_name"]
    standing = "" if is_consumer else f"; {use['full_name']} {_USES[use['use_type']]}"
    if node["node_type"] != "column":
        return f"it {'leads' if use['is_sure'] or not is_consumer else 'may lead'} to {named}{standing}"
    need = _nearest_need(reading, node)
    subject = "it" if need["node_key"] == node["node_key"] else f"it feeds {need['column_name']}, which"
    if need["reader_key"] == use["node_key"]:
        return f"{subject} {_NEEDS[need['need']].format(named)}{standing}"
    return f"{subject} {_NEEDS[need['need']].format(need['reader_name'])}; that leads to {named}{standing}"


def _nearest_need(reading: Reading, column: Content) -> Content:
    macros, keys = reading.macros, reading.table("node_keys")
    way = macros.longer_way("needed.way", "fed.hops", f"fed.evidence_rank = {macros.evidence_ranks()['inferred']}")
    return reading.rows(
        f"""
        select
            needed.node_key, needed.reader_key, needed.need, {way} as way,
            node.full_name as column_name, reader.full_name as reader_name
        from (
            select {column["node_key"]} as node_key, 0 as hops, 0 as evidence_rank
            union all
            select node_key, hops, evidence_rank from {reading.table("value_closure")}
            where root_key = {column["node_key"]}
        ) as fed
        inner join {reading.table("needed_columns")} as needed on fed.node_key = needed.node_key
        inner join {keys} as node on needed.node_key = node.node_key
        inner join {keys} as reader on needed.reader_key = reader.node_key
        """,
        "way, node_key",
    )[0]


def _why_not_listed(reading: Reading, node: Content) -> Content:
    rows = reading.rows(f"""
        select node_key, action from {reading.table("dead_nodes")}
        where node_key in ({node["node_key"]}, {node["asset_key"]})
    """)
    actions = {row["node_key"]: row["action"] for row in rows}
    if node["node_type"] in reading.macros.bi_types():
        return {"leads_to_use": None, "reason": "it is no use in itself, and what lies in a BI tool is never listed"}
    if not actions or node["node_type"] == "analysis":
        return {"leads_to_use": None, "reason": "tests, analyses and the package's own seeds are not judged"}
    if actions.get(node["asset_key"]):
        return {"leads_to_use": "no", "reason": "it leads to no known use, and goes with its whole table"}
    return {"leads_to_use": "no", "reason": "it leads to no known use, but others make it, as they do a source"}
