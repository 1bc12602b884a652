"""One asset or column: what it is, who owns it, and its neighbours."""

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.answers.changes.selection import removed_nodes
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading, blind_spot
from lineage_graph.answers.show.facts import Facts
from lineage_graph.answers.show.neighbours import neighbours_of
from lineage_graph.answers.show.text import lines_of
from lineage_graph.errors import UnknownNameError


def show(reading: Reading, name: str) -> Answer:
    node = _found(reading, name)
    facts = Facts(reading, node)
    content = {
        **facts.identity(),
        **facts.description(),
        "tags": facts.tags(),
        "owners": facts.owners(),
        **facts.usage(),
        "columns": facts.columns(),
        **neighbours_of(reading, node),
        "last_change": facts.last_change(),
        "last_run": facts.last_run(),
    }
    spots = facts.gaps() + reading.blind_spots("downstream", [node["asset_key"]])
    if "unknown_column" in node:
        reason = f"the graph does not know its columns, so this shows the whole table, not {node['unknown_column']}"
        spots.insert(0, blind_spot("unknown_column", reason, node["node_id"], content["name"]))
    return Answer(content | {"blind_spots": spots}, lines_of)


def _found(reading: Reading, name: str) -> Content:
    try:
        return reading.find(name)
    except UnknownNameError as error:
        if not (removed := removed_nodes(reading, name)):
            raise
        old_name = reading.macros.plain(Directory.of(reading).name_of(removed[0]))
        raise UnknownNameError(f"{old_name} has been removed; `changes` says when. {error}") from None
