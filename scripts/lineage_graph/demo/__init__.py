"""Build the sample retail project, as its own team would, and ask it one question."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from lineage_graph.demo.outside_dbt import load_other_feeds
from lineage_graph.demo.run_dbt import run_dbt
from lineage_graph.errors import LineageError
from lineage_graph.graph import Graph
from lineage_graph.loading.dbt import load_artifacts
from lineage_graph.package import DEMO_DIR, PACKAGE_DIR, PACKAGE_NAME
from lineage_graph.progress import say
from lineage_graph.sql.workers import Workers
from lineage_graph.store.destination import Destination

_MARKER = ".lineage_demo"
_QUESTION = "fct_orders.net_revenue"
_MORE_QUESTIONS = (
    ("explore", "the picture, in your browser"),
    ("impact legacy_orders", "a view that dbt does not know"),
    ("impact rpt_product_sales", "one consumer in dbt, three in truth"),
    ("impact shop.public.orders.status --change logic", "from Postgres, through Airflow and dbt, to the CRM"),
    ("impact shop_nightly --change timing --delay 8h", "which deadlines a late DAG misses"),
    ("explain fct_orders.net_revenue", "how it is computed"),
    ("tags pii", "where the email ends up"),
    ("unused", "what could be deleted"),
    ("search revnue", "typos are forgiven"),
    ("show dim_customers.email", "what it is, and who owns it"),
    ("changes --since 1d", "the edit that took refunds out of net revenue"),
)


def run_demo(folder: Path, write: Callable[[str], object]) -> None:
    folder = folder.resolve()
    copy_demo(folder)
    say(f"Building the retail project in {folder}")
    run_dbt(folder, "seed")
    earlier = _compiled_before_the_edit(folder)
    run_dbt(folder, "run", "--exclude", f"package:{PACKAGE_NAME}")
    run_dbt(folder, "snapshot")
    run_dbt(folder, "docs", "generate", "--exclude", f"package:{PACKAGE_NAME}")
    destination = Destination.find(profiles_dir=folder, profile="retail", target="prod", project_dir=folder)
    with Workers() as workers:
        load_artifacts([earlier, folder / "target"], destination, workers)
        load_other_feeds(folder, destination, workers)
    run_dbt(folder, "run", "--select", "tag:lineage", "--no-write-json")
    with Graph(destination) as graph:
        write(graph.impact(_QUESTION).to_text())
    say(f"\nAsk more, from {folder}:")
    for question, answer in _MORE_QUESTIONS:
        say(f"  lineage {question:48} # {answer}")


def _compiled_before_the_edit(folder: Path) -> Path:
    """So that the graph has a past."""
    model, target = folder / "models/marts/fct_orders.sql", folder / "earlier/target"
    current = model.read_bytes()
    shutil.copy(folder / "earlier" / model.name, model)
    run_dbt(folder, "compile", "--exclude", f"package:{PACKAGE_NAME}")
    model.write_bytes(current)
    target.mkdir()
    shutil.copy(folder / "target/manifest.json", target)
    return target


def copy_demo(folder: Path) -> None:
    """With the package in place as `dbt deps` would leave it, so that no network or git is needed."""
    if folder.exists() and not (folder / _MARKER).exists() and (folder.is_file() or any(folder.iterdir())):
        raise LineageError(f"{folder} exists and is not an earlier demo. Choose another folder with --dir.")
    try:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(
            DEMO_DIR,
            folder,
            ignore=shutil.ignore_patterns("target", "logs", "dbt_packages", "*.duckdb", "package-lock.yml"),
        )
        (folder / _MARKER).touch()
    except OSError as error:
        raise LineageError(f"Cannot write to {folder}: {error.strerror}.") from error
    install_package(folder)
    profiles = folder / "profiles.yml"
    profiles.write_text(profiles.read_text().replace("retail.duckdb", json.dumps(str(folder / "retail.duckdb"))))


def install_package(project: Path) -> None:
    installed = project / "dbt_packages" / PACKAGE_NAME
    for name in ("macros", "models"):
        shutil.copytree(PACKAGE_DIR / name, installed / name)
    shutil.copy(PACKAGE_DIR / "dbt_project.yml", installed)
    (project / "packages.yml").write_text(f"packages:\n  - local: {json.dumps(str(PACKAGE_DIR))}\n")
