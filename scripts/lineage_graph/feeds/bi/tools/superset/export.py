"""Find the assets in an export: a zip, or a folder in any layout. A file's keys say what it is."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File, files_in, files_in_zip
from lineage_graph.feeds.bi.tools.superset.assets import Asset, Assets, Json, number_of, text_of
from lineage_graph.progress import progress_bar

MAX_DEPTH = 100
MAX_VALUES = 2_000_000  # of one file, with its aliases written out
_SMALL = 10_000  # characters, which cannot nest deep enough to overflow the stack of the parser in C
_ALIAS = re.compile(r"[\s\[,:{]\*[\w-]")
_HAS_SQL = re.compile(r"""^sql:(?! *(null|''|"")? *\r?\n\S)""", re.MULTILINE)
_YAML = (".yaml", ".yml")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NAME_KEYS = {
    "charts": "slice_name",
    "dashboards": "dashboard_title",
    "datasets": "table_name",
    "databases": "database_name",
}


def read_export(path: Path, encoding: str | None) -> Assets:
    assets = Assets(scope=path.resolve().name)
    found: dict[str, dict[str, Asset]] = {kind: {} for kind in _NAME_KEYS}
    files = list(_files(path, assets.unlisted))
    with progress_bar("Reading files", len(files)) as advance:
        for file in files:
            body, gaps = _body(file, encoding)
            kind = next((kind for kind, key in _NAME_KEYS.items() if key in body), None)
            if kind and (key := text_of(body.get("uuid"))):
                name = text_of(body[_NAME_KEYS[kind]]) or key
                facts = {"file_path": str(file.path)}
                found[kind][key.lower()] = Asset(key.lower(), name, body, _id_in(file, name), facts, gaps)
            elif kind or gaps:
                assets.unlisted += gaps or [f"{file.path} has no uuid."]
            advance()
    assets.charts, assets.dashboards, assets.datasets, assets.databases = (list(of.values()) for of in found.values())
    if not (assets.charts or assets.dashboards or assets.datasets):
        why = assets.unlisted[0] if assets.unlisted else "Give the zip that Superset exports, or that zip unpacked."
        raise LineageError(f"{path} holds no chart, dashboard or dataset of Superset. {why}")
    _number_charts(assets)
    for numbered in (assets.charts, assets.datasets):
        _forget_shared_ids(numbered)
    return assets


def _files(path: Path, unlisted: list[str]) -> Iterator[File]:
    if path.is_file() and not path.name.lower().endswith(_YAML):
        yield from files_in_zip(path, _YAML, str(path))
        return
    for file in files_in(path, (*_YAML, ".zip")):
        if file.path.suffix.lower() != ".zip":
            yield file
            continue
        try:
            members = files_in_zip(path / file.path, _YAML, str(file.path))
        except LineageError as error:
            unlisted.append(str(error))
        else:
            yield from (File(file.path / member.path, member.read) for member in members)


def _body(file: File, encoding: str | None) -> tuple[Json, list[str]]:
    """Of a broken file, what names it. The parser's own message may quote a password, so it is left out."""
    text = ""
    try:
        text = file.text(encoding)
        body = _parsed(text)
    except LineageError as error:
        return {}, [str(error)]
    except (yaml.YAMLError, ValueError, RecursionError):
        named = re.findall(
            rf"^(uuid|dataset_uuid|database_uuid|schema|{'|'.join(_NAME_KEYS.values())}): +(.*\S)", text, re.MULTILINE
        )
        named = [] if _HAS_SQL.search(text) else named  # a virtual dataset would pass for the table of its name
        return {key: value.strip("'\"") for key, value in named}, [f"{file.path} is not YAML, or is over a limit."]
    body = body if isinstance(body, dict) else {}
    should_be_one = file.path.parent.name in _NAME_KEYS and file.path.stem != "metadata"
    return body, [f"{file.path} names no asset."] if should_be_one and not body.keys() & _NAME_KEYS.values() else []


def _parsed(text: str) -> Any:
    if len(text) > _SMALL or _ALIAS.search(text):
        _check_size(text)
    return yaml.load(text, _Loader)


def _check_size(text: str) -> None:
    total, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = MAX_VALUES  # until it ends, since it must not hold itself
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        if total > MAX_VALUES or len(opened) > MAX_DEPTH:
            raise ValueError("too large")


def _id_in(file: File, name: str) -> int | None:
    """Superset names a file after its asset and then its id. Older releases left the id out."""
    stem, _, number = file.path.stem.rpartition("_")
    letters = [re.sub(r"[^a-z0-9]", "", each.lower()) for each in (stem, name)]
    return number_of(number) if letters[0] == letters[1] else None


def _number_charts(assets: Assets) -> None:
    """A dashboard's layout gives the id of each chart on it."""
    unnumbered = {chart.key: chart for chart in assets.charts if chart.id is None}
    for dashboard in assets.dashboards:
        position = dashboard.body.get("position")
        for box in position.values() if isinstance(position, dict) else ():
            meta = box.get("meta") if isinstance(box, dict) else None
            if isinstance(meta, dict) and (chart := unnumbered.get(str(meta.get("uuid")))):
                chart.id = number_of(meta.get("chartId"))


def _forget_shared_ids(assets: list[Asset]) -> None:
    """Exports of two servers may lie in one folder."""
    first: dict[int | None, Asset] = {}
    for asset in assets:
        other = first.setdefault(asset.id, asset)
        if other is not asset:
            other.id = asset.id = None
