"""Find assets and columns by name, description, tag or owner."""

from collections.abc import Iterator
from typing import Any

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.answers.arguments import checked_count, checked_text
from lineage_graph.answers.reading import Reading, blind_spot
from lineage_graph.answers.search.index import Index
from lineage_graph.answers.search.ranking import Hit, nearest, ranked_hits
from lineage_graph.answers.search.words import Fit, words_of
from lineage_graph.answers.wording import clipped, first_few, with_type
from lineage_graph.errors import BadRequestError
from lineage_graph.progress import counted

_EXCERPT_WIDTH = 100


def search(reading: Reading, text: str, node_types: list[Any], limit: int | None) -> Answer:
    text, limit = checked_text(text, "some words to search for"), checked_count("limit", limit)
    index = reading.kept("search", lambda: Index(reading))
    types = _checked_types(index, node_types)
    wanted = _keys_of(index, types) if types else None
    every_hit = ranked_hits(index, text, wanted)
    # A test is named after what it tests, so it would repeat each hit.
    hits = [hit for hit in every_hit if types or hit.is_whole or index.nodes[hit.key].node_type != "test"] or every_hit
    content = {
        "text": text,
        "total": len(hits),
        "hits": [_described(index, hit) for hit in hits[:limit]],
        "tests_left_out": len(every_hit) - len(hits),
        "nearest": [] if hits else [index.name_of(key) for key in nearest(index, text, wanted)],
        "searched": {"types": types} | reading.kept("search_sizes", lambda: _sizes(index)),
        "blind_spots": _blind_spots(reading),
    }
    return Answer(content, _lines)


def _checked_types(index: Index, node_types: list[Any]) -> list[str]:
    types = [checked_text(each, "a type, such as model").lower().replace(" ", "_") for each in node_types]
    for unknown in sorted(set(types) - index.types):
        known = ", ".join(sorted(index.types)) or "nothing"
        raise BadRequestError(f"Nothing in the graph has the type {clipped(unknown, 60)!r}. It has: {known}.")
    return types


def _keys_of(index: Index, types: list[str]) -> set[int]:
    keys = {key for key, node in index.nodes.items() if node.node_type in types}
    return keys | {key for key, exposure_type in index.exposure_types.items() if exposure_type in types}


def _sizes(index: Index) -> Content:
    assets = len(index.criticality)
    return {"assets": assets, "columns": len(index.nodes) - assets, "descriptions": len(index.descriptions)}


def _described(index: Index, hit: Hit) -> Content:
    node, matched = index.nodes[hit.key], []
    for match in hit.matches:
        field, text = match.text
        is_shown = field.endswith("tag") or field == "owner" or (field == "name" and text != node.own_name)
        matched.append(
            (f"{field} {text}" if is_shown else field) + (f" ~{match.word}" if match.fit >= Fit.TYPO else "")
        )
    in_description = [match.word for match in hit.matches if match.text.field.endswith("description")]
    description = index.descriptions.get(hit.key)
    return {
        "name": index.name_of(hit.key),
        "node_id": node.node_id,
        "node_type": node.node_type,
        "matched": list(dict.fromkeys(matched)),
        "copy_of": None if hit.copy_of is None else index.name_of(hit.copy_of),
        "description": description and _excerpt(description, in_description),
    }


def _excerpt(description: str, words: list[str]) -> str:
    """Its start, or the part in which a word was found."""
    parts = description.split()
    place = next((place for place, part in enumerate(parts) if words and words[0] in words_of(part)), 0)
    is_far = len(" ".join(parts[: place + 1])) > _EXCERPT_WIDTH - 3
    return clipped("..." + " ".join(parts[max(place - 4, 0) :]) if is_far else description, _EXCERPT_WIDTH)


def _blind_spots(reading: Reading) -> list[Content]:
    spots = [spot for spot in reading.blind_spots("upstream") if spot["gap"] != "outside_dbt"]
    if names := reading.kept("unlisted_tables", lambda: _tables_with_unknown_columns(reading)):
        reason = f"not every column is known of {counted(len(names), 'table')}, such as {first_few(names[:2])}"
        spots.append(blind_spot("unknown_columns", reason))
    return [*spots, blind_spot("not_searched", "only what a feed has loaded is searched, and no SQL or data")]


def _tables_with_unknown_columns(reading: Reading) -> list[str]:
    query = f"""
        select assets.full_name
        from {reading.table("assets")} as assets
        left join {reading.table("resources")} as resources
            on assets.node_id = resources.node_id and (lists_all_columns or catalog_hash is not null)
        where assets.node_type in ('model', 'snapshot', 'seed', 'source', 'external') and resources.node_id is null
    """
    return sorted(row["full_name"] for row in reading.rows(query))


def _lines(content: Content) -> Iterator[str]:
    hits, searched, text = content["hits"], content["searched"], clipped(content["text"], 80)
    if not hits:
        of_type = f" of the type {' or '.join(searched['types'])}" if searched["types"] else ""
        yield f'Nothing{of_type} in the graph matches "{text}".'
        yield (
            f"Searched the names, tags and owners of {counted(searched['assets'], 'asset')} and "
            f"{counted(searched['columns'], 'column')}, and {counted(searched['descriptions'], 'description')}."
        )
        yield from [f"Nearest: {', '.join(content['nearest'])}."] if content["nearest"] else []
        return
    yield from (f'{counted(content["total"], "hit")} for "{text}", best first.', "")
    shown = set()
    for hit in hits:
        copy = f"  copy of {hit['copy_of']}" if hit["copy_of"] else ""
        yield f"  {with_type(hit['name'], hit['node_type'])}  [{', '.join(hit['matched'])}]{copy}"
        if hit["description"] and not (hit["copy_of"] and hit["description"] in shown):
            yield f"      {hit['description']}"
        shown.add(hit["description"])
    notes = []
    if content["total"] > len(hits):
        notes.append(f"And {content['total'] - len(hits):,} more: add a word, --type or --limit.")
    if content["tests_left_out"]:
        notes.append(f"Left out: {counted(content['tests_left_out'], 'test')}, which --type test lists.")
    yield from ["", " ".join(notes)] if notes else []
