"""The whole graph as a static site: one page, the graph's outline, and each asset's details in parts."""

import os
import shutil
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from lineage_graph.answers.reading import Reading, iso_time
from lineage_graph.errors import LineageError
from lineage_graph.explorer.page import MARK, data_script, page
from lineage_graph.explorer.site import blind_spots, details, outline, verdicts
from lineage_graph.explorer.site.history import History
from lineage_graph.times import utc_now

INDEX, _DATA = "index.html", "lineage-data"
_ASSETS_PER_PART = 32


class Site:
    """What `Graph.explorer` returns. `files` has each file's content, by its path in the site."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files

    def write(self, folder: str | os.PathLike[str]) -> Path:
        """Replaces an earlier site there, leaves other files alone, and gives the page's path."""
        folder = Path(folder)
        check_folder(folder)
        try:
            earlier = set((folder / _DATA).glob("*/"))
            for name in sorted(self.files, key=lambda name: name == INDEX):  # the page last, so that it is never short
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(self.files[name])
            for old in earlier - {(folder / name).parent for name in self.files}:
                if (old / "graph.js").exists():
                    shutil.rmtree(old)
        except OSError as error:
            raise LineageError(f"Cannot write to {folder}: {error.strerror}.") from error
        return folder / INDEX


def check_folder(folder: Path) -> None:
    if folder.is_file():
        raise LineageError(f"{folder} is a file. Name a folder for the site.")
    if (folder / INDEX).is_file() and MARK.encode() not in (folder / INDEX).read_bytes():
        raise LineageError(f"{folder / INDEX} is not an explorer's page, and would be lost. Name another folder.")


def read_site(reading: Reading, stand_in_reason: str | None) -> Site:
    details.require_relations(reading)
    drawing = outline.drawing_of(reading)
    history, outcomes = History(reading, drawing), verdicts.Outcomes()
    parts: dict[int, dict[int, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for facts in (
        details.of_nodes(reading, drawing),
        history.of_nodes(),
        verdicts.of_columns(reading, drawing, outcomes),
    ):
        for node, found in facts:
            parts[drawing.asset_of[node] // _ASSETS_PER_PART][node] |= found
    feeds = reading.feeds()
    graph = drawing.content(outline.edges_of(reading, drawing), reading.macros)
    site = {
        "assets_per_part": _ASSETS_PER_PART,
        "outcomes": outcomes.values,
        "owners": outline.owners_of(reading, drawing),
        "tags": outline.tags_of(reading, drawing),
        "hubs": outline.hubs_of(reading, drawing),
        "recent": history.recent(),
        "coverage": blind_spots.coverage(reading, drawing),
        "blind_spots": blind_spots.general(reading, stand_in_reason),
        "asset_blind_spots": blind_spots.of_assets(reading, drawing),
    }
    scripts = {"graph": data_script("graph", {"graph": graph, "site": site})}
    for part in range(len(drawing.assets) // _ASSETS_PER_PART + 1):
        scripts[str(part)] = data_script(str(part), parts.pop(part, {}))
    # Nodes are known by number, so a page that a browser kept must never meet another build's data.
    folder = f"{_DATA}/{sha256(b''.join(scripts.values())).hexdigest()[:12]}"
    projects = sorted({feed["project"] for feed in feeds if feed["feed"] == "dbt"})
    title = ", ".join(projects[:3]) or "Lineage"
    start = {"folder": folder, "title": title, "written_at": iso_time(utc_now()), "feeds": feeds}
    files = {f"{folder}/{name}.js": script for name, script in scripts.items()}
    return Site(files | {INDEX: page(title, start).encode()})
