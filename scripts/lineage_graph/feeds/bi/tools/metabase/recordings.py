"""Answers of the API that were saved as JSON files. Each thing is known by its keys, whatever its file is called."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File, files_in, files_in_zip
from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.metabase.instance import Json, Kind
from lineage_graph.progress import progress_bar

_MARKS: list[tuple[set[str], Kind]] = [
    ({"dataset_query"}, "card"),
    ({"dashcards"}, "dashboard"),
    ({"ordered_cards"}, "dashboard"),
    ({"parameters", "enable_embedding"}, "dashboard"),  # as a list has it, without its cards
    ({"engine"}, "database"),
    ({"definition"}, "segment"),
    ({"db_id", "name"}, "table"),
    ({"table_id", "base_type"}, "field"),
    ({"content", "name"}, "snippet"),
    ({"email"}, "user"),
]
_MODELS: dict[str, Kind] = {"card": "card", "dataset": "card", "metric": "card", "dashboard": "dashboard"}
_MAX_DEPTH = 4  # of lists and objects around a thing


class Recordings:
    def __init__(self, source: Source) -> None:
        path, self._encoding = Path(source.location), source.encoding
        is_zip = path.suffix.lower() == ".zip" and path.is_file()
        self._files = files_in_zip(path, (".json",), str(path)) if is_zip else files_in(path, (".json",))
        self.scope = path.stem if path.is_file() else path.resolve().name
        self.address: str | None = None
        self.unlisted: list[str] = []
        self.has_nothing = f"{path} holds no question or dashboard as Metabase's API gives them, in JSON."
        self._mentioned: list[tuple[Kind, Json]] = []
        self._pages: dict[tuple[str, int], set[tuple[str, str]]] = {}  # by folder and total

    def listed(self) -> Iterator[tuple[Kind, Json]]:
        found: list[tuple[Kind, Json]] = []
        with progress_bar("Reading recordings", len(self._files)) as advance:
            for file in self._files:
                found += self._things(self._parsed(file), str(file.path), 0)
                advance()
        for (folder, total), seen in self._pages.items():
            if len(seen) < total:
                self.unlisted.append(f"a list in {folder or 'the recording'} has only {len(seen)} of its {total} items")
        # What a collection names exists, even if its own answer was not saved.
        yield from self._mentioned if found else ()
        yield from found

    def one(self, kind: Kind, number: int) -> Json | None:
        return None

    def _parsed(self, file: File) -> Any:
        try:
            try:
                return orjson.loads(file.read())
            except orjson.JSONDecodeError:
                return orjson.loads(file.text(self._encoding).rstrip("\0\x1a"))
        except orjson.JSONDecodeError as error:
            self.unlisted.append(f"{file.path} is not valid JSON at line {error.lineno}")
        except LineageError as error:
            self.unlisted.append(str(error))
        return None

    def _things(self, value: Any, place: str, depth: int) -> Iterator[tuple[Kind, Json]]:
        if depth > _MAX_DEPTH:
            return
        if isinstance(value, list):
            for each in value:
                yield from self._things(each, place, depth + 1)
        elif isinstance(value, dict):
            kind = next((kind for marks, kind in _MARKS if marks <= value.keys()), None)
            if "id" in value and "model" in value:
                if mentioned := _MODELS.get(str(value["model"])):
                    self._mentioned.append((mentioned, {"id": value["id"], "name": value.get("name")}))
            elif kind and ("id" in value or kind in ("card", "dashboard")):
                yield (_defined(value, place) if kind == "segment" else kind), value
            elif "id" not in value:
                self._note(value, place)
                for key, each in value.items():
                    yield from self._things(each, f"{place}/{key}", depth + 1)
        elif depth == 0 and value is not None:  # Metabase refuses with a bare text
            self.unlisted.append(f"{place} holds no list or object")

    def _note(self, answer: Json, place: str) -> None:
        address, total, rows = answer.get("site-url"), answer.get("total"), answer.get("data")
        if isinstance(address, str) and re.fullmatch(r"https?://[^\s@?#]+", address):
            self.address = address.rstrip("/")
        if isinstance(total, int) and isinstance(rows, list):
            seen = self._pages.setdefault((place.rpartition("/")[0], total), set())
            seen.update((str(each.get("model")), str(each.get("id"))) for each in rows if isinstance(each, dict))
        if isinstance(answer.get("message"), str) or "errors" in answer:
            self.unlisted.append(f"{place} holds an error in place of an answer")


def _defined(found: Json, place: str) -> Kind:
    """Segments, measures and the metrics of before 0.51 have the same keys."""
    definition = found["definition"] if isinstance(found["definition"], dict) else {}
    if b'"aggregation":[[' not in orjson.dumps(definition):
        return "segment"
    return "measure" if "stages" in definition or "measure" in place else "metric"
