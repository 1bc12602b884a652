"""Load column-lineage cases, analyse one query in this process, and compare the two."""

import re
import tempfile
from pathlib import Path

import duckdb
import yaml

from lineage_graph.feeds.dbt.parse_output import listing
from lineage_graph.feeds.dbt.project import read_project
from lineage_graph.feeds.dbt.project_analysis import analyse_project
from lineage_graph.sql.analyse import analyse
from support.artifacts import Artifacts

CASES = Path(__file__).parents[1] / "cases"
SCHEMA = "db.sch"


def load(name):
    """Cases in the long form of column_lineage.yml, whichever form the file has."""
    content = yaml.load((CASES / name).read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    if isinstance(content, list):
        return content
    return [
        _long_form(case, dialect, content["tables"]) for dialect, cases in content["cases"].items() for case in cases
    ]


def _long_form(case, dialect, tables):
    def columns(text):
        groups = re.findall(r"(\w+)\(([^)]*)\)", text or "")
        return [f"{SCHEMA}.{table}.{name}" for table, names in groups for name in names.split()]

    values = {name: columns(text) for name, text in case["values"].items()}
    rows = columns(case.get("rows"))
    used = set(rows).union(*values.values())
    return {
        "id": f"{dialect}-{case['id']}",
        "dialect": dialect,
        "tables": {f"{SCHEMA}.{name}": each for name, each in tables.items() if name in case["sql"].lower()},
        "sql": case["sql"],
        "values": values,
        "rows": rows,
        "required": columns(case["required"]) if "required" in case else sorted(used),
        "status": case.get("status", "parsed"),
    }


class _InProcess:
    """Stands in for Workers, so that an internal error fails the test."""

    def __init__(self):
        self.done = []

    def submit(self, name, unit):
        self.done.append((name, analyse(unit)))

    def collect(self):
        done, self.done = self.done, []
        return done


def write_project(folder, dialect, tables, queries):
    project = Artifacts("cases", dialect)
    parents = [project.source("_".join(name.split(".")[:2]), name.split("."), each) for name, each in tables.items()]
    for name, sql in queries.items():
        project.model((*SCHEMA.split("."), name), sql, parents)
    project.write(folder)


def analysed(dialect, tables, sql):
    """The line that `lineage parse` prints for the query, with its edges and steps."""
    with tempfile.TemporaryDirectory() as folder:
        write_project(folder, dialect, tables, {"tested": sql})
        project = read_project(Path(folder))
    results = analyse_project(project, _InProcess())
    (line,) = listing(project, results)
    analysis = results.fresh[results.hashes[line["unique_id"]]][1]
    return line | {"edges": analysis.edges, "steps": analysis.steps}


def plain(name, dialect):
    name = name.replace('"', "")
    return name.lower() if dialect in ("duckdb", "bigquery") else name


def differences(case, result):
    """One line for each place where the result and the case disagree."""

    def compare(place, want, got, ignored=()):
        want, got, ignored = ({plain(name, case["dialect"]) for name in names} for names in (want, got, ignored))
        missing, extra = sorted(want - got - ignored), sorted(got - want - ignored)
        return [f"{place}: missing {missing}, extra {extra}"] if missing or extra else []

    def debatable(place):
        return case.get("either", []) if place in case.get("either_in", [place]) else []

    columns = {plain(name, case["dialect"]): sources for name, sources in result["columns"].items()}
    found = compare("outputs", case["values"], columns)
    for name, want in case["values"].items():
        found += compare(f"values of {name}", want, columns.get(plain(name, case["dialect"]), []), debatable(name))
    found += compare("rows", case["rows"], result["rows"], debatable("rows"))
    return found + compare("required", case["required"], result["required"], case.get("required_either", []))


def connect():
    """An empty DuckDB whose current schema is SCHEMA."""
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    return connection.execute(f"attach ':memory:' as db; create schema {SCHEMA}; use {SCHEMA}")


def output_names(connection, sql):
    """The columns of a table built from the query, or None if it does not compile."""
    try:
        return [column[0] for column in connection.execute(f"select * from ({sql}\n) limit 0").description]
    except duckdb.Error:
        return None
