"""The rows of lineage_column_impact, of which there are millions, in a form that is small enough for a site."""

from collections import defaultdict
from collections.abc import Iterator
from operator import sub

from lineage_graph.answers.answer import Content
from lineage_graph.answers.reading import Reading
from lineage_graph.explorer.drawing import Drawing, Numbering
from lineage_graph.explorer.site.outline import ASSET_ORDER

Outcomes = Numbering[tuple[str, bool, str | None]]  # on_drop, is_blocked and on_change


def of_columns(reading: Reading, drawing: Drawing, outcomes: Outcomes) -> Iterator[tuple[int, Content]]:
    """Each column's effects: an outcome's number, and the assets that have it, each as its distance from the last."""
    query = f"""
        select
            impact.root_node_id, impact.on_drop, impact.is_blocked, impact.on_change,
            {reading.macros.listed_in_any_order("cast(numbered.place as varchar)")} as places
        from {reading.table("column_impact")} as impact
        inner join (
            select node_id, row_number() over (order by {ASSET_ORDER}) - 1 as place from {reading.table("assets")}
        ) as numbered on impact.node_id = numbered.node_id
        group by impact.root_node_id, impact.on_drop, impact.is_blocked, impact.on_change
    """
    effects = defaultdict(list)
    for node_id, on_drop, is_blocked, on_change, places in reading.tuples(query, "1, 2, 3, 4"):
        assets = sorted(map(int, places.split(",")))
        gaps = list(map(sub, assets, [0, *assets]))
        effects[drawing.numbers[node_id]].append((outcomes((on_drop, bool(is_blocked), on_change)), gaps))
    return ((node, {"effects": found}) for node, found in effects.items())
