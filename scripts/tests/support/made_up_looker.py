"""A LookML project of any size: for every 20 charts a dashboard, an explore and a view of 20 columns."""

from pathlib import Path

COLUMNS = 20
CHARTS_PER_DASHBOARD = 20


def write(folder: Path, charts: int) -> Path:
    project = folder / "made_up"
    project.mkdir(parents=True, exist_ok=True)
    tables = -(-charts // CHARTS_PER_DASHBOARD)
    model = ['connection: "warehouse"', 'include: "*.view"', 'include: "*.dashboard"']
    for table in range(tables):
        join = f"from: t{(table + 1) % tables} sql_on: ${{t{table}.c0}} = ${{other.c0}} ;;"
        model.append(f"explore: t{table} {{ join: other {{ {join} }} }}")
        (project / f"t{table}.view.lkml").write_text(_view(table))
        first = table * CHARTS_PER_DASHBOARD
        elements = "".join(_element(table, each) for each in range(first, min(charts, first + CHARTS_PER_DASHBOARD)))
        (project / f"d{table}.dashboard.lookml").write_text(f"- dashboard: d{table}\n  elements:\n{elements}")
    (project / "made_up.model.lkml").write_text("\n".join(model))
    return project


def _view(table: int) -> str:
    fields = [f"dimension: c{each} {{\n    sql: ${{TABLE}}.c{each} ;;\n  }}" for each in range(COLUMNS)]
    fields += [f"measure: m{each} {{\n    type: sum\n    sql: ${{c{each}}} * 2 ;;\n  }}" for each in range(5)]
    return f"view: t{table} {{\n  sql_table_name: db.s.t{table} ;;\n  " + "\n  ".join(fields) + "\n}\n"


def _element(table: int, number: int) -> str:
    grouped = f"{'other' if number % 4 == 0 else f't{table}'}.c{number % COLUMNS}"
    return (
        f"  - name: chart {number}\n    model: made_up\n    explore: t{table}\n    type: looker_column\n"
        f"    fields: [{grouped}, t{table}.m{number % 5}]\n    sorts: [{grouped} desc]\n"
        f"    filters:\n      t{table}.c{(number + 7) % COLUMNS}: '-NULL'\n"
    ) + "".join(f"    setting_{each}: false\n" for each in range(30))
