"""The baseline: sqlglot.lineage on every compiled model of an artifacts folder, all columns in one call."""

import json
import sys
from pathlib import Path
from typing import Any

from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage
from sqlglot.schema import MappingSchema


def main(folder: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_bytes())
    catalog = json.loads((folder / "catalog.json").read_bytes()) if (folder / "catalog.json").exists() else {}
    dialect = manifest["metadata"]["adapter_type"]
    tables: dict[str, Any] = {}
    for entry in (catalog.get("nodes", {}) | catalog.get("sources", {})).values():
        at = entry["metadata"]
        columns = {name: column["type"] for name, column in entry["columns"].items()}
        tables.setdefault(at["database"], {}).setdefault(at["schema"], {})[at["name"]] = columns
    schema = MappingSchema(tables, dialect=dialect)  # built once, not in each call
    for unique_id, node in manifest["nodes"].items():
        sql = node.get("compiled_code") or node.get("compiled_sql")
        if node["resource_type"] in ("model", "snapshot") and sql and node.get("language") != "python":
            try:
                columns = lineage(None, sql, schema=schema, dialect=dialect, trim_selects=False, copy=False)
            except (SqlglotError, RecursionError) as error:
                print(f"{unique_id}: {type(error).__name__}", file=sys.stderr)
                continue
            leaves = {
                name: [each.name for each in root.walk() if not each.downstream] for name, root in columns.items()
            }
            print(json.dumps({"unique_id": unique_id, "columns": leaves}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
