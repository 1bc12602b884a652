"""How a column, a metric or what a dashboard shows is computed, from lineage_steps and the edges."""

from functools import partial

from lineage_graph.answers.answer import Answer
from lineage_graph.answers.arguments import Moment, checked_count, start_of
from lineage_graph.answers.explain.doubts import blind_spots, cycle_spots
from lineage_graph.answers.explain.facts import Facts
from lineage_graph.answers.explain.recent import history_start, recent_changes
from lineage_graph.answers.explain.rows import Rows
from lineage_graph.answers.explain.subject import subject_of
from lineage_graph.answers.explain.text import Text
from lineage_graph.answers.explain.trail import Trail
from lineage_graph.answers.reading import Reading


def explain(reading: Reading, name: str, depth: int | None, since: Moment | None, full: bool) -> Answer:
    depth, start = checked_count("depth", depth), start_of("30d" if since is None else since)
    facts = Facts(reading)
    subject = subject_of(name, reading, facts)
    trail = Trail(subject, facts, depth)
    rows = Rows(subject, trail, facts, depth)
    assets = [*trail.assets, *rows.assets]
    content = {
        "name": subject.name,
        "node_id": subject.node.node_id,
        "node_type": "column" if subject.node.is_column else subject.node.asset.node_type,
        **trail.formula(),
        "sources": trail.sources,
        "row_sources": rows.sources,
        "trail": trail.entries,
        "rows": rows.entries,
        "beyond": [*trail.beyond, *rows.beyond],
        "since": f"{start[:19].replace(' ', 'T')}Z",
        "history_from": history_start(reading),
        "changes": recent_changes(reading, facts, start, trail.columns, assets),
        "blind_spots": [
            *blind_spots(subject, assets, trail.guessing, facts),
            *cycle_spots(trail.cycle()),
            *reading.blind_spots("upstream"),
        ],
    }
    return Answer(content, partial(Text.lines_of, is_full=full))
