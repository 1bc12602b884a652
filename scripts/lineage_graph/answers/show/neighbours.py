"""What lies one edge away from a node, and how much lies beyond."""

from collections import defaultdict

from lineage_graph.answers.answer import Content
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading
from lineage_graph.answers.show.facts import last_runs

_UNKNOWN = "may read it"
_SIDES = ("upstream", "downstream")
_PASSED = ("pass", "success", None)


def neighbours_of(reading: Reading, node: Content) -> Content:
    directory = Directory.of(reading)
    sides: dict[str, dict[tuple[str, str], list[Content]]] = {side: defaultdict(list) for side in _SIDES}
    for edge in reading.rows(_edges(reading, node)):
        sides[edge["side"]][edge["node_id"], edge["node_type"]].append(edge)
    # A reader needs the column that it computes another from, which goes without saying.
    fed = {directory.asset_of(node_id).node_id for node_id, node_type in sides["downstream"] if node_type == "column"}
    ranks, listed = list(reading.macros.evidence_ranks()), {}
    for side, by_node in sides.items():
        neighbours = [
            {
                "name": directory.name_of(node_id),
                "node_id": node_id,
                "node_type": node_type,
                "via": _via(edges),
                "evidence": ranks[min(edge["evidence_rank"] for edge in edges)],
            }
            for (node_id, node_type), edges in by_node.items()
            if node_id not in fed or any(edge["edge_type"] != "required" for edge in edges)
        ]
        listed[side] = sorted(neighbours, key=lambda n: (n["via"] == _UNKNOWN, n["node_type"] != "column", n["name"]))
    (beyond,) = reading.rows(_beyond(reading, node))
    tests = [each for each in listed["downstream"] if each["node_type"] == "test"]
    return {
        "upstream": listed["upstream"],
        "upstream_beyond": int(beyond["upstream"]),
        "downstream": [each for each in listed["downstream"] if each["node_type"] != "test"],
        "downstream_beyond": int(beyond["downstream"]),
        "tests": _with_results(reading, [each for each in tests if each["via"] != _UNKNOWN]),
    }


def _edges(reading: Reading, node: Content) -> str:
    """A reader of a column's table that does not say which columns it uses may read this one."""
    key, is_column = node["node_key"], node["node_type"] == "column"
    inputs = "edge_type != 'required'" if is_column else "edge_type in ('depends_on', 'writes', 'runs')"
    is_doubt = f"from_key = {node['asset_key']} and is_opaque" if is_column else "false"
    return f"""
        select edge.side, edge.edge_type, edge.detail, edge.evidence_rank, other.node_id, other.node_type
        from (
            select
                case when to_key = {key} then 'upstream' else 'downstream' end as side,
                case when to_key = {key} then from_key else to_key end as other_key,
                case when {key} in (from_key, to_key) then edge_type else 'opaque' end as edge_type,
                detail,
                case when {key} in (from_key, to_key) then evidence_rank
                    else {reading.macros.evidence_ranks()["inferred"]} end as evidence_rank
            from {reading.table("keyed_edges")}
            where (to_key = {key} and {inputs}) or from_key = {key} or ({is_doubt})
        ) as edge
        inner join {reading.table("node_keys")} as other on edge.other_key = other.node_key
    """


def _via(edges: list[Content]) -> str:
    words = {"writes": "writes", "runs": "runs"}
    said = {words.get(e["edge_type"], e["detail"]) for e in edges if e["edge_type"] not in ("required", "opaque")}
    needs = {f"needs it ({edge['detail']})" for edge in edges if edge["edge_type"] == "required"}
    return ", ".join(sorted(filter(None, said)) or sorted(needs)) or _UNKNOWN


def _beyond(reading: Reading, node: Content) -> str:
    """Assets for an asset. For a column, the columns and the like that its values come from or go to."""
    closure = reading.table("value_closure" if node["node_type"] == "column" else "asset_closure")
    key = node["node_key"]
    return f"""
        select
            count(case when closure.node_key = {key} then 1 end) as upstream,
            count(case when closure.root_key = {key} and reached.node_type != 'test' then 1 end) as downstream
        from {closure} as closure
        inner join {reading.table("node_keys")} as reached on closure.node_key = reached.node_key
        where (closure.root_key = {key} or closure.node_key = {key})
            and closure.hops > 1 and closure.root_key != closure.node_key
    """


def _with_results(reading: Reading, tests: list[Content]) -> list[Content]:
    """Those that did not pass come first."""
    runs = last_runs(reading)
    judged = [{"name": test["name"], "status": runs.get(test["node_id"], {}).get("status")} for test in tests]
    return sorted(judged, key=lambda test: test["status"] in _PASSED)
