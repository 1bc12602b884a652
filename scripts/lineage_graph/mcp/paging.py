"""Cut an answer into pages of a given size. Each has the whole's totals, and every kind of blind spot."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from lineage_graph.answers.answer import Content
from lineage_graph.errors import BadRequestError
from lineage_graph.hashing import content_hash

_LEAST_ITEM_BYTES = 4
_SHORT_KEYS = {"node_type": "type", "file_path": "file", "old_value": "old", "new_value": "new"}
_NEVER_CUT = ("name", "file", "full_refresh", "blind_spots", "obstacles", "tags")


@dataclass(frozen=True)
class Listing:
    """A list that pages, worst first. It adds `share` items in each round; with 0, it waits for the others to end."""

    items: list[Any]
    share: int = 1
    is_main: bool = False  # then it is there even when empty, and has an item on each page until it ends


def compact_json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


def page_of(answer: Content, shape: type, cursor: str | None, max_bytes: int) -> Content:
    """`answer` has a Listing for each list that pages, and the graph's own `blind_spots`."""
    kinds, others = _blind_spots(answer["blind_spots"])
    answer = {_short(key): value for key, value in answer.items()}
    answer |= {"blind_spots": kinds, "other_blind_spots": Listing(others, share=0)}
    listings = {key: value for key, value in answer.items() if isinstance(value, Listing)}
    digest = content_hash([compact_json([each.items for each in listings.values()])])[:6]
    starts = dict(zip(listings, _starts(cursor, digest, len(listings)), strict=True))
    may_fit = {key: each.items[starts[key] :][: max_bytes // _LEAST_ITEM_BYTES] for key, each in listings.items()}
    rest = _adapter(shape).validate_python(_trimmed(answer | may_fit, max_bytes, listings))
    taken = dict.fromkeys(listings, 0)

    def page() -> Content:
        content = {key: rest[key][: taken[key]] if key in listings else rest[key] for key in answer if key in rest}
        shown = {
            key: value
            for key, value in content.items()
            if key not in listings or value or (listings[key].is_main and not listings[key].items)
        }
        if more := {key: n for key, each in listings.items() if (n := len(each.items) - starts[key] - taken[key]) > 0}:
            places = ".".join(str(starts[key] + taken[key]) for key in listings)
            shown |= {"more": more, "next_cursor": f"{digest}-{places}"}
        return shown

    def take(key: str, is_forced: bool = False) -> bool:
        if taken[key] >= len(rest[key]):
            return False
        taken[key] += 1
        if is_forced or len(compact_json(page()).encode()) <= max_bytes:
            return True
        taken[key] -= 1
        return False

    if not sum(take(key, is_forced=True) for key, each in listings.items() if each.is_main):
        any(take(key, is_forced=True) for key in listings)
    while sum(take(key) for key, each in listings.items() for _ in range(each.share)):
        pass
    for key in listings:
        while take(key):
            pass
        if taken[key] < len(rest[key]):
            break
    return page()


@cache
def _adapter(shape: type) -> TypeAdapter[Content]:
    return TypeAdapter(shape)


def _starts(cursor: str | None, digest: str, count: int) -> list[int]:
    if not cursor:
        return [0] * count
    if not re.fullmatch(r"[0-9a-f]{6}-[0-9]{1,9}" + r"\.[0-9]{1,9}" * (count - 1), cursor):
        raise BadRequestError("cursor must be the next_cursor of this tool's last answer.")
    if not cursor.startswith(digest):
        raise BadRequestError(
            "This cursor is of another answer: the arguments, the branch or the graph have changed. Ask without it."
        )
    return [int(place) for place in cursor[7:].split(".")]


def _blind_spots(spots: list[Content]) -> tuple[list[str], list[str]]:
    """The first of each kind, with a count, and then all the others."""
    by_gap = defaultdict(list)
    for spot in spots:
        by_gap[spot["gap"]].append(f"{spot['name']}: {spot['reason']}" if spot["name"] else spot["reason"])
    kinds = [first + (f" (and {len(rest)} more of this kind)" if rest else "") for first, *rest in by_gap.values()]
    return kinds, [text for texts in by_gap.values() for text in texts[1:]]


def _trimmed(answer: Content, max_bytes: int, listings: dict[str, Listing]) -> Content:
    """Without what is empty. Long texts and inner lists are cut, less so on larger pages."""
    most_characters, most_items = max_bytes // 4, max(max_bytes // 250, 8)

    def trim(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            pairs = ((_short(name), each) for name, each in value.items() if _says_something(name, each))
            return {name: trim(each, name) for name, each in pairs}
        if key in _NEVER_CUT:
            return value
        if isinstance(value, list):
            cut = [f"(and {len(value) - most_items} more: raise max_bytes)"] if len(value) > most_items else []
            return [trim(each, key) for each in value[:most_items]] + cut
        if isinstance(value, str) and len(value) > most_characters:
            return value[:most_characters] + "... (cut: raise max_bytes)"
        return value

    head: Content = trim({key: value for key, value in answer.items() if key not in listings}, "")
    always = {key: answer[key] for key in ("blind_spots", "totals") if key in answer}
    return always | head | {key: [trim(item, key) for item in answer[key]] for key in listings}


def _says_something(key: str, value: object) -> bool:
    return value not in (None, "", [], {}) and not (value is False and key.startswith(("is_", "has_")))


def _short(key: str) -> str:
    return _SHORT_KEYS.get(key, key)
