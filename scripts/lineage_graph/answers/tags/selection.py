"""Which tags, from which origins, a question is about."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lineage_graph.answers.arguments import checked_text
from lineage_graph.answers.reading import Reading
from lineage_graph.errors import UnknownNameError
from lineage_graph.names import unquote


class Origin(NamedTuple):
    tag: str
    name: str
    node_id: str
    column: str | None
    travels: bool
    is_known: bool


class Selection(NamedTuple):
    origins: list[Origin]
    condition: str  # SQL for the rows of lineage_tags, as `tagged`
    notes: list[str]  # for each name that is no tag and declares none


def origins_of(reading: Reading) -> list[Origin]:
    """Those that travel come first."""
    query = f"""
        select declared.node_id, declared.asset_id, declared.tag, declared.kind, asset.full_name, node.node_key
        from {reading.table("declared_tags_history")} as declared
        inner join {reading.table("assets")} as asset on declared.asset_id = asset.node_id
        left join {reading.table("node_keys")} as node on declared.node_id = node.node_id
        where declared.valid_to is null and declared.kind != 'clears'
    """
    found = {}
    for row in reading.rows(query, "kind"):  # so that a tag replaces a label of its name
        column = column_name(row["node_id"], row["asset_id"])
        name = f"{row['full_name']}.{column}" if column else row["full_name"]
        found[row["tag"], row["node_id"]] = Origin(
            row["tag"], name, row["node_id"], column, row["kind"] == "tag", row["node_key"] is not None
        )
    return sorted(found.values(), key=lambda each: (not each.travels, each))


def column_name(node_id: str, asset_id: str) -> str | None:
    return unquote(node_id[len(asset_id) + 1 :]) or None


def chosen(reading: Reading, origins: list[Origin], select: Sequence[str]) -> Selection:
    wanted: set[Origin] = set()
    notes = []
    for text in select:
        name = checked_text(text, "a tag such as pii, or a column that has one")
        found = _named(origins, name)
        if not found:
            found, note = _of_node(reading, origins, name)
            notes += [note] if note else []
        wanted.update(found)
    return Selection([each for each in origins if each in wanted], _condition(reading, origins, wanted), notes)


def _named(origins: list[Origin], name: str) -> list[Origin]:
    """By tag, where `classification` also means classification:secret; or else by a tagged column's name."""
    word = " ".join(name.lower().split())
    return [each for each in origins if word in (each.tag, each.tag.partition(":")[0])] or [
        each for each in origins if each.column and word in (each.name.lower(), each.column.lower())
    ]


def _of_node(reading: Reading, origins: list[Origin], name: str) -> tuple[list[Origin], str | None]:
    """The origins of the tags that a node has, and a note unless it declares them all."""
    try:
        node = reading.find(name)
    except UnknownNameError as error:
        if "." in name and not any("." in each.tag for each in origins):
            raise
        names = {each.tag for each in origins} | {each.column for each in origins if each.column}
        nearest = reading.macros.nearest(name, sorted(names))
        said = reading.macros.plain(name)
        raise UnknownNameError(f"No tag, table or tagged column is named {said}.{nearest}") from error
    column = node.get("unknown_column")
    query = f"""
        select tag, origin_node_id, hops from {reading.table("tags")} where node_id = {reading.literal(node["node_id"])}
    """
    hops = {(row["tag"], row["origin_node_id"]): row["hops"] for row in reading.rows(query)}
    found = [each for each in origins if (each.tag, each.node_id) in hops]
    if column:
        if own := [each for each in found if not hops[each.tag, each.node_id] and _is(each.column, column)]:
            return own, None
        unknown = f"The graph does not know the columns of {node['full_name']}, so this is for the whole table."
        return found, unknown
    if not found:
        return [], f"No tag reaches {node['full_name']}. `lineage impact` follows a column that has none."
    if any(hops.values()):
        return found, f"{node['full_name']} gets tags from upstream. This is all that their origins reach."
    return found, None


def _is(column: str | None, name: str) -> bool:
    return column is not None and column.lower() == name.lower()


def _condition(reading: Reading, origins: list[Origin], wanted: set[Origin]) -> str:
    """A tag that is wanted whole needs no list of its origins."""
    in_part = {each.tag for each in origins if each not in wanted}
    by_tag = defaultdict(list)
    for each in sorted(wanted):
        by_tag[each.tag].append(each.node_id)
    parts = [
        f"(tagged.tag = {reading.literal(tag)} and {reading.among('tagged.origin_node_id', ids)})"
        for tag, ids in by_tag.items()
        if tag in in_part
    ]
    return f"({' or '.join([reading.among('tagged.tag', sorted(by_tag.keys() - in_part)), *parts])})"
