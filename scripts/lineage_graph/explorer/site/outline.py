"""What the page holds of the whole graph from the start: nodes, edges, owners, tags and hubs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading
from lineage_graph.explorer.drawing import Asset, Column, Drawing, EdgeKind

_HUBS = 12
ASSET_ORDER = "node_key"  # which is that of the ids, so that a part holds neighbours


def drawing_of(reading: Reading) -> Drawing:
    assets = reading.tuples(
        f"""
        select
            assets.node_id, assets.full_name, assets.node_type,
            coalesce(assets.bi_tool, nodes.materialized, exposures.exposure_type) as kind,
            assets.criticality, assets.owner, assets.owner_gap, assets.state, assets.node_key
        from {reading.table("assets")} as assets
        inner join {reading.table("nodes")} as nodes on assets.node_id = nodes.node_id and nodes.node_type != 'column'
        left join (
            select node_id, min(exposure_type) as exposure_type from {reading.table("resources")} group by node_id
        ) as exposures on assets.node_id = exposures.node_id
        """,
        ASSET_ORDER,
    )
    places, columns = _places_in_tables(reading), defaultdict(list)
    query = f"select parent_node_id, node_id, name, data_type from {reading.table('nodes')} where node_type = 'column'"
    for asset_id, *column in sorted(reading.tuples(query), key=lambda row: (places.get(row[1], math.inf), row[1])):
        columns[asset_id].append(Column(*column))
    return Drawing([Asset(*row[:-1]) for row in assets], columns)


def _places_in_tables(reading: Reading) -> dict[str, int]:
    query = f"""
        select listed.node_id, min(listed.ordinal) as ordinal
        from {reading.macros.raw_table("columns")} as listed
        inner join {reading.table("resources")} as resources on listed.content_hash = resources.catalog_hash
        where listed.ordinal is not null
        group by listed.node_id
    """
    return dict(reading.tuples(query))


def edges_of(reading: Reading, drawing: Drawing) -> Iterator[tuple[int, int, EdgeKind]]:
    """Less each `required` edge that only repeats what another says."""
    numbers, opaque = drawing.numbers, _opaque_pairs(reading)
    query = f"select from_node_id, to_node_id, edge_type, detail, evidence from {reading.table('edges')}"
    used, required = set(), []
    for source_id, target_id, edge_type, detail, evidence in reading.tuples(query):
        if source_id not in numbers or target_id not in numbers:
            continue
        source, target = numbers[source_id], numbers[target_id]
        kind = EdgeKind(edge_type, detail, evidence, edge_type == "depends_on" and (source_id, target_id) in opaque)
        if edge_type == "required":
            required.append((source, target, kind))
        else:
            used.add((source, drawing.asset_of[target]))
            yield source, target, kind
    yield from (edge for edge in required if edge[:2] not in used)


def _opaque_pairs(reading: Reading) -> set[tuple[Any, ...]]:
    query = f"""
        select parent.node_id as parent_id, reader.node_id as reader_id
        from {reading.table("keyed_edges")} as edges
        inner join {reading.table("node_keys")} as parent on edges.from_key = parent.node_key
        inner join {reading.table("node_keys")} as reader on edges.to_key = reader.node_key
        where edges.is_opaque
    """
    return set(reading.tuples(query))


def owners_of(reading: Reading, drawing: Drawing) -> list[Content]:
    """Each person as they are named, with the assets for which they are named so."""
    fields = ("person", "email", "contact", "team", "role", "status", "notice_days")
    assets = defaultdict(list)
    for node_id, *person in reading.tuples(f"select node_id, {', '.join(fields)} from {reading.table('owners')}"):
        if node_id in drawing.numbers:
            assets[tuple(person)].append(drawing.numbers[node_id])
    people = (dict(zip(fields, person, strict=True), assets=sorted(owned)) for person, owned in assets.items())
    return sorted(people, key=lambda each: (each["assets"], each["person"]))


def tags_of(reading: Reading, drawing: Drawing) -> dict[str, list[tuple[int, int | None, bool]]]:
    """For each tag: a node that carries it, the node from which it came, and whether that is a guess."""
    query = f"""
        select tag, node_id, previous_node_id, min(case when evidence = 'inferred' then 1 else 0 end) as is_guess
        from {reading.table("tags")}
        group by tag, node_id, previous_node_id
    """
    tags = defaultdict(list)
    for tag, node_id, previous_id, is_guess in reading.tuples(query, "tag, node_id, previous_node_id"):
        if node_id in drawing.numbers:
            tags[tag].append((drawing.numbers[node_id], drawing.numbers.get(previous_id), bool(is_guess)))
    return tags


def hubs_of(reading: Reading, drawing: Drawing) -> list[Content]:
    query = f"select * from {reading.table('hubs')} where hub_rank <= {_HUBS}"
    return [
        {"node": drawing.numbers[hub["node_id"]], "direct": hub["direct_dependents"], "total": hub["total_dependents"]}
        for hub in reading.rows(query, "hub_rank")
    ]
