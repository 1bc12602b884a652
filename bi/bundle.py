"""Pack the dashboard, for one warehouse, as the zip that Superset imports."""

import argparse
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import yaml

_SOURCE = Path(__file__).parent / "dashboard"


def write_bundle(path: Path, *, uri: str, schema: str, column: str, asset: str) -> None:
    settings = {"GRAPH_URI": uri, "GRAPH_SCHEMA": schema, "GRAPH_COLUMN": column, "GRAPH_ASSET": asset}
    with zipfile.ZipFile(path, "w") as bundle:
        for file in sorted(_SOURCE.rglob("*.yaml")):
            content = _fill(yaml.safe_load(file.read_text()), settings)
            bundle.writestr(file.relative_to(_SOURCE.parent).as_posix(), yaml.safe_dump(content))


def _fill(value: object, settings: Mapping[str, str]) -> object:
    """After parsing, so that no setting needs quoting for YAML."""
    if isinstance(value, dict):
        return {key: _fill(item, settings) for key, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, settings) for item in value]
    if isinstance(value, str):
        return re.sub("|".join(settings), lambda match: settings[match[0]], value)
    return value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", type=Path, help="The file to write.")
    parser.add_argument("--uri", required=True, help="The SQLAlchemy URI of the graph's database.")
    parser.add_argument("--schema", required=True, help="The graph's schema, such as prod_lineage.")
    parser.add_argument("--column", required=True, help="The column shown at first, such as fct_orders.net_revenue.")
    parser.add_argument("--asset", required=True, help="The asset shown at first, such as fct_orders.")
    args = parser.parse_args()
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", args.schema):
        parser.error("--schema must be one name that needs no quotes. The database goes in --uri.")
    try:
        write_bundle(args.zip, uri=args.uri, schema=args.schema.lower(), column=args.column, asset=args.asset)
    except OSError as error:
        parser.error(f"cannot write {args.zip}: {error.strerror}")


if __name__ == "__main__":
    main()
