"""Where tags end up. lineage_tags has the facts."""

from collections.abc import Sequence
from functools import partial

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.answers.arguments import checked_count
from lineage_graph.answers.reading import Reading, blind_spot
from lineage_graph.answers.tags.reach import cleared, reached, summary
from lineage_graph.answers.tags.selection import Origin, chosen, origins_of
from lineage_graph.answers.tags.text import reach_lines, summary_lines

_TEXT_ROWS = 30


def tags(reading: Reading, select: Sequence[str], limit: int | None) -> Answer:
    limit = checked_count("limit", limit)
    origins = reading.kept("tags.origins", lambda: origins_of(reading))
    if select and origins:
        selection = chosen(reading, origins, select)
        origins, (ends, tables, asset_keys) = selection.origins, reached(reading, selection.condition)
        content: Content = {"selected": sorted({each.tag for each in origins}), "notes": selection.notes}
        lists = {
            "origins": [{"name": each.name, "tag": each.tag, "travels": each.travels} for each in origins],
            "ends": ends,
            "tables": tables,
            "cleared": cleared(reading, selection.condition),
        }
        doubts, layout = _doubts(reading, [*ends, *tables]), reach_lines
    else:
        content, lists = {}, {"tags": reading.kept("tags.summary", lambda: summary(reading))}
        asset_keys, doubts, layout = _carriers(reading), [], summary_lines
    content |= {name: rows[:limit] for name, rows in lists.items()}
    content["totals"] = {name: len(rows) for name, rows in lists.items()}
    content["blind_spots"] = [
        *_unread_declarations(reading, origins),
        *doubts,
        *reading.blind_spots("downstream", asset_keys),
    ]
    return Answer(content, partial(layout, most=limit or _TEXT_ROWS))


def _carriers(reading: Reading) -> list[int]:
    query = f"""
        select node_key from {reading.table("assets")}
        where node_id in (select asset_id from {reading.table("tag_walks")} where {_is_current(reading)})
    """
    return [row["node_key"] for row in reading.kept("tags.carriers", lambda: reading.rows(query))]


def _is_current(reading: Reading) -> str:
    return f"valid_until = {reading.macros.end_of_time()}"


def _doubts(reading: Reading, assets: list[Content]) -> list[Content]:
    """Why each reader that may carry a tag is in doubt."""
    doubted = {each["node_id"] for each in assets if not each["is_certain"] or each.get("may_columns")}
    query = f"select gap, reason, node_id, name from {reading.table('asset_gaps')}"
    gaps = reading.kept("tags.gaps", lambda: reading.rows(query))
    return sorted((blind_spot(**gap) for gap in gaps if gap["node_id"] in doubted), key=lambda gap: gap["name"])


def _unread_declarations(reading: Reading, origins: list[Origin]) -> list[Content]:
    """What may have been declared, and yet tags nothing."""
    query = f"""
        select project as name, 'tags_not_loaded' as gap from {reading.table("loads")}
        where feed = 'dbt' and not is_retired
        group by project
        having count(annotations_set) = 0
        union all
        select name, gap from {reading.table("feed_gaps")} where reason like 'the tags seed %'
    """
    reasons = {
        "tags_not_loaded": "it was last loaded by a release that read no tags; `dbt run` or `lineage refresh DIR` will",
        "unmatched_name": "the tags seed names it, but nothing in the graph has that name",
    }
    found = reading.kept("tags.unread", lambda: reading.rows(query, "gap, name"))
    spots = {row["name"]: blind_spot(row["gap"], reasons[row["gap"]], None, row["name"]) for row in found}
    reason = "the graph does not know this column; check its name, or load the artifacts of `dbt docs generate`"
    unknown = {
        each.name: blind_spot("unknown_column", reason, each.node_id, each.name)
        for each in origins
        if not each.is_known
    }
    return list((unknown | spots).values())
