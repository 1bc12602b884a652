"""Find, read and check the files in a dbt target folder."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from lineage_graph.errors import LineageError
from lineage_graph.store.dbt_settings import target_folder

Json = dict[str, Any]

MAX_FILE_BYTES = 2 * 1024**3
# File name: the kind in its schema URL, the versions that we read, and the type of each section.
_FILES: dict[str, tuple[str, range, dict[str, type]]] = {
    "manifest.json": ("manifest", range(4, 13), {"nodes": dict}),
    "catalog.json": ("catalog", range(1, 2), {"nodes": dict}),
    "run_results.json": ("run-results", range(1, 7), {"results": list}),
    "sources.json": ("sources", range(1, 4), {"results": list}),
}
_SCHEMA_URL = re.compile(r"/([\w-]+)/v(\d+)(?:\.json)?")
_FUSION_PREVIEW = 20  # early dbt v2 builds called manifest v12 this


@dataclass(frozen=True)
class Artifacts:
    folder: Path
    manifest_path: Path
    manifest: Json
    catalog: Json | None
    run_results: Json | None
    freshness: Json | None


def read_artifacts(path: Path, with_results: bool = True) -> Artifacts:
    """`path` is a target folder, its manifest.json, or the project folder above it."""
    manifest = _find_manifest(path)
    folder = manifest.parent
    present = {name for name in (_FILES if with_results else ["catalog.json"]) if (folder / name).exists()}
    others = (_read(folder / name, name) if name in present else None for name in list(_FILES)[1:])
    return Artifacts(folder, manifest, _read(manifest, "manifest.json"), *others)


def run_arguments(artifacts: Artifacts) -> Json:
    return dict(own_results(artifacts).get("args") or {})


def own_results(artifacts: Artifacts) -> Json:
    """Those of the command that wrote the manifest, if they lie beside it."""
    results, path = artifacts.run_results, artifacts.folder / "run_results.json"
    with suppress(LineageError):
        results = results or (_read(path, path.name) if path.exists() else None)
    invocations = {each["metadata"].get("invocation_id") for each in (results, artifacts.manifest) if each}
    return results if results and len(invocations) == 1 else {}


def _find_manifest(path: Path) -> Path:
    if not path.exists():
        raise LineageError(f"{path} does not exist. Give the folder that holds dbt's manifest.json, such as target/.")
    for candidate in (path, path / "manifest.json"):
        if candidate.is_file():
            return candidate
    inner = target_folder(path) if (path / "dbt_project.yml").is_file() else path / "target"
    # A folder outside the project would be the same for a branch and its base.
    if Path(os.path.abspath(inner)).is_relative_to(os.path.abspath(path)) and (inner / "manifest.json").is_file():
        return inner / "manifest.json"
    raise LineageError(f"{path} holds no manifest.json. Run `dbt docs generate`, then give its target folder.")


def _read(path: Path, role: str) -> Json:
    kind, versions, sections = _FILES[role]
    document = _parse(path)
    metadata = document.get("metadata") if isinstance(document, dict) else None
    found = _SCHEMA_URL.search(str(metadata.get("dbt_schema_version"))) if isinstance(metadata, dict) else None
    if not found:
        raise LineageError(f"{path} is not a dbt {role}: it has no metadata.dbt_schema_version.")
    if found[1] != kind:
        raise LineageError(f"{path} is a dbt {found[1]} file, not a {role}.")
    version = int(found[2])
    if version not in versions and (kind, version) != ("manifest", _FUSION_PREVIEW):
        remedy = "Upgrade dbt-lineage-graph." if version > versions[-1] else "Write it again with dbt 1.0 or later."
        raise LineageError(f"{path} is {kind} v{version}; v{versions[0]} to v{versions[-1]} can be read. {remedy}")
    for section, expected in sections.items():
        if not isinstance(document.get(section), expected):
            raise LineageError(f"{path} is damaged: its `{section}` section is missing or malformed.")
    return dict(document)


def _parse(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LineageError(f"{path} is over the limit of {MAX_FILE_BYTES // 1024**3} GB.")
        data = path.read_bytes()
    except OSError as error:
        raise LineageError(f"{path} cannot be read: {error.strerror}.") from error
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    try:  # slower, but takes a byte order mark, UTF-16 and NaN
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        cause = "it is empty" if not data.strip() else f"it is cut short or is not JSON ({error})"
        raise LineageError(f"{path} cannot be read: {cause}.") from error
