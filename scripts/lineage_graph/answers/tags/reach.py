"""What the chosen tags reach, by asset, and where they are cleared."""

from collections import defaultdict
from itertools import groupby

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading
from lineage_graph.answers.tags.selection import column_name

# All else is an end: what people use, or where the data leaves the warehouse.
_TABLES = ("model", "snapshot", "seed", "source", "external", "table", "view")
_MEANS = ("metric", "semantic_model", "saved_query", "job", "field", "bi_dataset")  # after the ends that people see
_LISTED_ORIGINS = 5
_IS_GUESS = "case when tagged.evidence = 'inferred' then 1 else 0 end"


def summary(reading: Reading) -> list[Content]:
    """The tags that reach most ends come first."""
    is_table = reading.among("node_type", _TABLES)
    kinds = {"columns": "node_type = 'column'", "tables": is_table, "ends": f"node_type != 'column' and not {is_table}"}
    counts = ", ".join(
        f"count(case when {condition} and is_guess = {guess} then 1 end) as {prefix}{name}_count"
        for guess, prefix in enumerate(("", "may_"))
        for name, condition in kinds.items()
    )
    query = f"""
        with nodes as (
            select tag, node_id, node_type, min({_IS_GUESS}) as is_guess
            from {reading.table("tags")} as tagged
            group by tag, node_id, node_type
        ),

        declared as (
            select tag, count(distinct node_id) as origins_count, count(case when kind = 'tag' then 1 end) as travelling
            from {reading.table("declared_tags_history")}
            where valid_to is null and kind != 'clears'
            group by tag
        )

        select nodes.tag, declared.travelling, declared.origins_count, {counts}
        from nodes
        inner join declared on nodes.tag = declared.tag
        group by nodes.tag, declared.travelling, declared.origins_count
    """
    rows = [
        {"tag": row.pop("tag"), "travels": bool(row.pop("travelling"))}
        | {name.removesuffix("_count"): int(count) for name, count in row.items()}
        for row in reading.rows(query)
    ]
    return sorted(
        rows, key=lambda row: (not row["travels"], -row["ends"] - row["may_ends"], -row["tables"], row["tag"])
    )


def reached(reading: Reading, condition: str) -> tuple[list[Content], list[Content], list[int]]:
    """The ends, the tables, and the keys of both. What is certain comes first; then the critical, or the nearest."""
    ends, tables, keys, columns = [], [], [], _columns(reading, condition)
    for node_id, group in groupby(_routes(reading, condition), lambda row: row["node_id"]):
        routes = list(group)
        best = routes[0]
        entry = {
            "name": best["full_name"],
            "node_id": node_id,
            "type": best["exposure_type"] or best["node_type"],
            "is_certain": not best["is_guess"],
            "hops": best["hops"],
            "via": best["via"],
            "origins": [{"name": _name(row), "tag": row["tag"], "is_certain": not row["is_guess"]} for row in routes],
            "origin_count": best["origin_count"],
            "owner": best["owner"],
            **columns.get(node_id, {}),
        }
        keys.append(best["node_key"])
        if best["node_type"] in _TABLES:
            tables.append(entry)
        else:
            ends.append(entry | {"criticality": best["criticality"]})
    levels = reading.macros.criticality_levels()
    ends.sort(key=lambda end: (levels.get(end["criticality"], len(levels)), end["name"]))
    ends.sort(key=lambda end: (not end["is_certain"], end["type"] in _MEANS))
    tables.sort(key=lambda table: (not table["is_certain"], table["hops"], table["name"]))
    return ends, tables, keys


def _routes(reading: Reading, condition: str) -> list[Content]:
    """For each asset, the best route from each of its nearest origins."""
    in_order = reading.macros.in_byte_order
    query = f"""
        with ranked as (
            select
                tagged.*,
                {_IS_GUESS} as is_guess,
                count(*) over (partition by node_id) as origin_count,
                row_number() over (
                    partition by node_id order by {_IS_GUESS}, hops, {in_order("origin_node_id")}, {in_order("tag")}
                ) as place
            from {reading.table("tags")} as tagged
            where node_type != 'column' and {condition}
        ),

        kinds as (
            select node_id, min(exposure_type) as exposure_type from {reading.table("resources")} group by node_id
        ),

        declared as (select distinct node_id, asset_id from {reading.table("tag_statements")})

        select
            ranked.node_id, ranked.tag, ranked.hops, ranked.is_guess, ranked.origin_count, ranked.place,
            asset.node_key, asset.node_type, asset.full_name, asset.owner, asset.criticality, kinds.exposure_type,
            coalesce(passed.full_name, ranked.previous_node_id) as via,
            declared.node_id as column_id, declared.asset_id as holder_id, holder.full_name as holder_name
        from ranked
        inner join {reading.table("assets")} as asset on ranked.node_id = asset.node_id
        inner join declared on ranked.origin_node_id = declared.node_id
        inner join {reading.table("assets")} as holder on declared.asset_id = holder.node_id
        left join kinds on ranked.node_id = kinds.node_id
        left join {reading.table("node_keys")} as passed on ranked.previous_node_id = passed.node_id
        where ranked.place <= {_LISTED_ORIGINS}
    """
    rows = reading.rows(query, "node_key, place")
    return [row | {"via": _name(row)} if row["via"] == row["column_id"] else row for row in rows]


def _name(row: Content) -> str:
    """The graph may not know a declared column, and then has no name for it."""
    return ".".join(filter(None, (row["holder_name"], column_name(row["column_id"], row["holder_id"]))))


def _columns(reading: Reading, condition: str) -> dict[str, dict[str, list[str]]]:
    query = f"""
        select asset_id, node_id, min({_IS_GUESS}) as is_guess
        from {reading.table("tags")} as tagged
        where node_type = 'column' and {condition}
        group by asset_id, node_id
    """
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for row in sorted(reading.rows(query), key=lambda row: (row["is_guess"], row["node_id"])):
        names = found[row["asset_id"]].setdefault("may_columns" if row["is_guess"] else "columns", [])
        names.append(str(column_name(row["node_id"], row["asset_id"])))
    return found


def cleared(reading: Reading, condition: str) -> list[Content]:
    """The columns and assets that clear a tag which would otherwise reach them."""
    now = reading.macros.end_of_time()
    query = f"""
        with arriving as (
            select distinct step.to_node_id, step.to_asset_id, step.step_type, tagged.tag
            from {reading.table("tags")} as tagged
            inner join {reading.table("tag_steps")} as step on tagged.node_id = step.from_node_id
            where step.valid_until = {now} and step.step_type != 'part' and {condition}
        )

        select distinct
            arriving.tag, clears.node_id as column_id, clears.asset_id as holder_id, holder.full_name as holder_name
        from {reading.table("tag_statements")} as clears
        inner join arriving on clears.asset_id = arriving.to_asset_id
        inner join {reading.table("assets")} as holder on clears.asset_id = holder.node_id
        where clears.kind = 'clears' and clears.valid_until = {now}
            and {reading.macros.means_tag("clears.tag", "arriving.tag")}
            and (clears.node_id in (arriving.to_node_id, clears.asset_id) or arriving.step_type = 'doubt')
    """
    found = sorted((_name(row), row["tag"]) for row in reading.rows(query))
    return [{"name": name, "tag": tag} for name, tag in found]
