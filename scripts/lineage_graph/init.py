"""Set a host project up: the seeds, and the settings to add. Nothing that exists is changed."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import yaml

from lineage_graph.errors import LineageError
from lineage_graph.feeds.dbt.project import read_project
from lineage_graph.feeds.dbt.resources import RELATION_TYPES, Resource, owners
from lineage_graph.feeds.seeds.files import HOST_PREFIX
from lineage_graph.progress import counted, say
from lineage_graph.store.dbt_settings import read_yaml, target_folder
from lineage_graph.store.destination import seed_folders
from lineage_graph.store.macros import package_macros

_PREFILLED = 20  # of each: sources, and other assets


def init_project(folder: Path, write: Callable[[str], object]) -> None:
    if not (folder / "dbt_project.yml").is_file():
        raise LineageError(f"{folder.resolve()} holds no dbt_project.yml. Run this in a dbt project.")
    project = read_yaml(folder / "dbt_project.yml")
    seeds_dir = seed_folders(folder, project)[0] / "lineage"
    definitions = package_macros().seed_definitions()
    tables = {seed: [list(columns)] for seed, columns in definitions.items()}
    (headers,) = tables["owners"]
    headers.append("why")
    for row in _assets_without_owners(target_folder(folder)):
        tables["owners"].append([row.get(header, "") for header in headers])
    files = {f"{HOST_PREFIX}{seed}.csv": _csv(rows) for seed, rows in tables.items()}
    properties = [
        {"name": HOST_PREFIX + seed, "config": {"full_refresh": True, "quote_columns": True}} for seed in tables
    ]
    files["_lineage_seeds.yml"] = (
        "# Made anew by each `dbt seed`, so that a column may be added or change its type.\n"
        + yaml.safe_dump({"version": 2, "seeds": properties}, sort_keys=False)
    )
    for name, text in files.items():
        say(f"{'Wrote' if _create(seeds_dir / name, text) else 'Kept'} {seeds_dir / name}")
    settings = "".join(f"  lineage_{seed}_seed: {HOST_PREFIX}{seed}\n" for seed in tables)
    write(
        f"# Add to dbt_project.yml, fill in the owners, then run `dbt seed` and `dbt run`.\nvars:\n{settings.rstrip()}"
    )


def _assets_without_owners(target: Path) -> list[dict[str, str]]:
    """Those that most depends on, since their changes need most talk."""
    if not (target / "manifest.json").is_file():
        say(f"There is no {target / 'manifest.json'}, so the owners seed lists no assets. `dbt parse` writes one.")
        return []
    project = read_project(target)
    groups = {group["name"]: group for group in (project.artifacts.manifest.get("groups") or {}).values()}
    parents = (parent for each in project.resources.values() if each.kind != "test" for parent in each.parents)
    readers = Counter(project.producers.get(parent.node_id, parent) for parent in parents)
    unowned = [(each, count) for each, count in readers.most_common() if not owners(each, groups)]
    chosen = [pair for pair in unowned if pair[0].kind != "source"][:_PREFILLED]
    chosen += [pair for pair in unowned if pair[0].kind == "source"][:_PREFILLED]
    return [
        {
            "asset": _own_name(each, project.resources.values()),
            "why": f"{each.kind.replace('_', ' ')} with {counted(count, 'direct reader')}",
        }
        for each, count in chosen
    ]


def _own_name(asset: Resource, everything: Iterable[Resource]) -> str:
    """One that means it alone. A table's name beats those of its semantic model and its metric: see macros/names/."""
    name = asset.full_name.lower()
    is_shared = any(
        name in _spellings(each) for each in everything if each.kind in RELATION_TYPES and each.node_id != asset.node_id
    )
    # A spreadsheet would run a name such as =x or -x.
    return asset.full_name if asset.kind in RELATION_TYPES and name[0].isalnum() and not is_shared else asset.unique_id


def _spellings(table: Resource) -> set[str]:
    names = [table.full_name, ".".join(table.node_id.replace('"', "").split(".")[-2:])]
    if table.kind != "source":
        names += [table.node["name"], f"{table.node.get('package_name')}.{table.node['name']}"]
    return {each.lower() for each in names}


def _csv(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _create(path: Path, text: str) -> bool:
    if path.exists():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise LineageError(f"Cannot write {path}: {error.strerror}.") from error
    return True
