"""A made-up estate as a real dbt project that installs the package."""

import json
import sys
from pathlib import Path

from lineage_graph.demo import install_package
from support.estate import write_estate

DBT = Path(sys.executable).with_name("dbt")


def write_host(folder: Path, models: int) -> list[str | Path]:
    """Returns the options that point dbt at it."""
    write_estate(folder / "artifacts", models)
    manifest = json.loads((folder / "artifacts/manifest.json").read_text())
    calls = {each["relation_name"]: f"source('raw', '{each['name']}')" for each in manifest["sources"].values()}
    calls |= {each["relation_name"]: f"ref('{each['name']}')" for each in manifest["nodes"].values()}
    (folder / "models").mkdir()
    for node in manifest["nodes"].values():
        sql = node["compiled_code"]
        for parent in node["depends_on"]["nodes"]:
            name = (manifest["nodes"].get(parent) or manifest["sources"][parent])["relation_name"]
            sql = sql.replace(name, "{{ " + calls[name] + " }}")
        (folder / f"models/{node['name']}.sql").write_text(sql)
    tables = [{"name": each["name"]} for each in manifest["sources"].values()]
    output = {"type": "duckdb", "path": str(folder / "wh.duckdb"), "schema": "marts", "threads": 2}
    files = {
        "models/sources.yml": {"sources": [{"name": "raw", "tables": tables}]},
        "dbt_project.yml": {"name": "estate", "profile": "estate"},
        "profiles.yml": {"estate": {"target": "prod", "outputs": {"prod": output}}},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    install_package(folder)
    return ["--project-dir", folder, "--profiles-dir", folder]
