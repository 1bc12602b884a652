"""What the panel says of one node, apart from its verdicts and its history."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from lineage_graph.answers.answer import Content
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading, iso_time
from lineage_graph.explorer.drawing import Drawing

_COLUMNS = {
    "assets": "file_path, url, cadence, ready_by",
    "bi_assets": "view_count, last_used_at",
    "nodes": "expression",
    "descriptions": "description, case when is_inherited then origin_node_id end as described_by",
    "usage": "usage, blind_spot as usage_doubt, leads_to_use, last_read_at as last_used_at",
}


def require_relations(reading: Reading) -> None:
    """An earlier release's graph lacks some. That gives a clearer error than the columns that it lacks too."""
    for table in _COLUMNS:
        reading.table(table)


def of_nodes(reading: Reading, drawing: Drawing) -> Iterator[tuple[int, Content]]:
    numbers = drawing.numbers
    for table, columns in _COLUMNS.items():
        for row in reading.rows(f"select node_id, {columns} from {reading.table(table)}"):
            if (node := numbers.get(row.pop("node_id"))) is not None:
                row["described_by"] = numbers.get(row.get("described_by", ""))
                yield node, {key: _plain(value) for key, value in row.items() if value is not None}
    for asset in Directory.of(reading).assets.values():
        if asset.name != asset.full_name and asset.node_id in numbers:
            yield numbers[asset.node_id], {"is_name_ambiguous": True}
    steps = defaultdict(list)
    query = f"select node_id, step_number, step_type, cte_name, step_name, expression from {reading.table('steps')}"
    for node_id, _, *step in reading.tuples(query, "step_number"):
        steps[node_id].append(step)
    yield from ((numbers[node_id], {"steps": own}) for node_id, own in steps.items() if node_id in numbers)


def _plain(value: object) -> object:
    return iso_time(value) if isinstance(value, datetime) else value
