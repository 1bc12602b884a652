"""What could be deleted, in what order, and what keeps it from being safe."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.answers.arguments import checked_count
from lineage_graph.answers.reading import Reading, blind_spot
from lineage_graph.answers.unused.candidates import Candidates, keys_for
from lineage_graph.answers.unused.kept import why_kept
from lineage_graph.answers.unused.layout import lines


def unused(reading: Reading, select: Iterable[object], limit: int | None) -> Answer:
    checked_count("limit", limit)
    reading.table("deletion_candidates")
    found = list({(node["node_key"], node.get("unknown_column")): node for node in map(reading.find, select)}.values())
    candidates = Candidates(reading, keys_for(reading, found) if found else None)
    listed = candidates.described(limit)
    counts = Counter((row["confidence"], row["node_type"] == "column") for row in candidates.rows)
    content = {
        "counts": {
            confidence: {"tables": counts[confidence, False], "columns": counts[confidence, True]}
            for confidence in reading.macros.deletion_confidences()
            if counts[confidence, False] or counts[confidence, True]
        },
        "kept": [why_kept(reading, node) for node in found if not candidates.has(node)],
        "obstacles": candidates.general_obstacles(),
        "candidates": listed,
        "not_listed": len(candidates.rows) - len(listed),
        "blind_spots": [
            *(() if found else _unjudged(reading)),
            *reading.blind_spots("downstream", [node["asset_key"] for node in found]),
        ],
    }
    return Answer(content, partial(lines, is_whole=bool(found or limit)))


def _unjudged(reading: Reading) -> Iterator[Content]:
    """Where dead columns may lie that no list shows."""
    counted, keys = reading.macros.counted, reading.table("node_keys")
    (row,) = reading.rows(f"""
        select
            (
                select count(*) from {reading.table("used_assets")} as used
                inner join {reading.table("table_traits")} as traits on used.node_key = traits.node_key
                where traits.is_built_by_dbt
                    and used.node_key not in (select asset_key from {keys} where node_type = 'column')
            ) as table_count,
            (select count(*) from {reading.table("needed_columns")} where need = 'opaque') as column_count
    """)
    if row["table_count"]:
        reason = (
            f"the columns of {counted(row['table_count'], 'table')} are not known, so none of them is listed; "
            "load the artifacts of `dbt docs generate`"
        )
        yield blind_spot("unknown_column", reason)
    if row["column_count"]:
        reason = (
            f"readers that do not say which columns they use keep {counted(row['column_count'], 'column')}; "
            "lineage_coverage names them, and an exposure can list its own in meta.columns"
        )
        yield blind_spot("unknown_columns", reason)
