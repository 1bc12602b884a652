"""The blind spots that `impact` names, from its own macros, filed so that the page can find those of any answer."""

from collections import defaultdict
from collections.abc import Iterator

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading, blind_spot
from lineage_graph.explorer.drawing import Drawing


def general(reading: Reading, stand_in_reason: str | None) -> list[Content]:
    """Those of every answer. A feed goes stale while a site stands, so the page judges ages itself."""
    spots = [spot for spot in reading.blind_spots("downstream") if spot["gap"] != "stale_feed"]
    return [blind_spot("no_graph", stand_in_reason), *spots] if stand_in_reason else spots


def coverage(reading: Reading, drawing: Drawing) -> list[Content]:
    query = f"select node_id, name, gap, reason, may_touch from {reading.table('coverage')} where gap != 'stale_feed'"
    return [row | {"node": drawing.numbers.get(row.pop("node_id"))} for row in reading.rows(query, "gap, name, reason")]


def of_assets(reading: Reading, drawing: Drawing) -> dict[int, list[Content]]:
    """Those that hold for an answer which touches the asset, beside the asset's own row of `coverage`."""
    spots = defaultdict(list)
    for find in (_unseen_readers, _namesakes, _guessed_uses):
        for node_id, spot in find(reading):
            if node_id in drawing.numbers:
                spots[drawing.numbers[node_id]].append(spot)
    return spots


def _unseen_readers(reading: Reading) -> Iterator[tuple[str, Content]]:
    macros, tables = reading.macros, reading.tables
    for row in reading.rows(macros.unmapped_tables(tables), "system_name"):
        yield row["node_id"], macros.unmapped_system_spot(row["system_name"], [])  # the page adds the tables' names
    for row in reading.rows(macros.dangling_links(tables), "reader"):
        yield row["node_id"], macros.unknown_reader_spot(row)


def _namesakes(reading: Reading) -> Iterator[tuple[str, Content]]:
    gaps = reading.rows(f"select * from {reading.table('asset_gaps')} where gap = 'unmatched_table'")
    by_word = defaultdict(list)
    for gap in gaps:
        by_word[gap["name"].rpartition(".")[2].lower()].append(gap)
    for asset in reading.rows(f"select node_id, node_type from {reading.table('assets')}") if gaps else ():
        if alike := by_word.get(asset["node_id"].replace('"', "").lower().rpartition(".")[2]):
            spots = reading.macros.unmatched_blind_spots(alike, [asset])
            yield from ((asset["node_id"], spot) for spot in spots if spot["node_id"])


def _guessed_uses(reading: Reading) -> Iterator[tuple[str, Content]]:
    query = f"""
        select distinct reader.node_id, reader.full_name, reader.node_type, edges.detail
        from {reading.table("edges")} as edges
        inner join {reading.table("assets")} as reader on edges.to_node_id = reader.node_id
        where edges.edge_type = 'required' and edges.evidence = 'inferred'
    """
    for need in reading.rows(query, "node_id, detail"):
        yield need["node_id"], reading.macros.guessed_use_spot(need)
