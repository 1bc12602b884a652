"""What changed, as `lineage changes` words it: lately, and for each node."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from lineage_graph.answers.answer import Content
from lineage_graph.answers.arguments import start_of
from lineage_graph.answers.changes.entries import entries_of, news
from lineage_graph.answers.changes.text import summary
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading
from lineage_graph.explorer.drawing import Drawing

_DAYS, _MOST_RECENT, _MOST_OF_A_NODE = 90, 12, 8


class History:
    def __init__(self, reading: Reading, drawing: Drawing) -> None:
        since = reading.macros.timestamp_literal(start_of(timedelta(days=_DAYS)))
        self._rows = news(reading, f"changed_at >= {since}")
        self._numbers, self._directory = drawing.numbers, Directory.of(reading)

    def recent(self) -> Content:
        entries = [each for each in entries_of(self._rows, self._directory) if each["node_type"] != "test"]
        listed = [
            {"node": self._numbers.get(each["node_id"]), "name": each["name"]} | _worded(each)
            for each in entries[:_MOST_RECENT]
        ]
        return {"days": _DAYS, "total": len(entries), "changes": listed}

    def of_nodes(self) -> Iterator[tuple[int, Content]]:
        rows = defaultdict(list)
        for row in self._rows:
            for node_id in {row["asset_id"], row["node_id"]} & self._numbers.keys():
                rows[node_id].append(row)
        for node_id, own in rows.items():
            entries = entries_of(own, self._directory)[:_MOST_OF_A_NODE]
            yield self._numbers[node_id], {"history": [_worded(entry) for entry in entries]}


def _worded(entry: Content) -> Content:
    return {"at": entry["at"], "summary": summary(entry)}
