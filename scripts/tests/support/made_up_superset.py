"""Write Superset exports: single assets for tests, and many charts for a benchmark."""

import uuid

import yaml

_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_CHARTS_PER_DATASET = 10
_COLUMNS = [f"c{number}" for number in range(20)]


def uuid_of(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def database(uri="duckdb:///db.duckdb"):
    return {"database_name": "Warehouse", "sqlalchemy_uri": uri, "uuid": uuid_of("database")}


def dataset(name, columns, calculated=None, metrics=None, **more):
    """Columns that end in `_at` are times."""
    listed = [{"column_name": each, "is_dttm": each.endswith("_at")} for each in columns]
    listed += [{"column_name": each, "expression": text} for each, text in (calculated or {}).items()]
    saved = [
        {"metric_name": each, "expression": text} for each, text in ({"count": "COUNT(*)"} | (metrics or {})).items()
    ]
    keys = {"uuid": uuid_of(name), "database_uuid": uuid_of("database")}
    return {"table_name": name, "schema": "s", "columns": listed, "metrics": saved} | keys | more


def chart(name, on, viz_type, **params):
    return {
        "slice_name": name,
        "viz_type": viz_type,
        "params": params,
        "uuid": uuid_of(name),
        "dataset_uuid": uuid_of(on),
    }


def dashboard(name, charts, filters=(), **more):
    boxes = {
        f"CHART-{number}": {"type": "CHART", "meta": {"chartId": number, "uuid": uuid_of(each)}}
        for number, each in enumerate(charts, 1)
    }
    settings = {"native_filter_configuration": list(filters)}
    return {"dashboard_title": name, "position": boxes, "metadata": settings, "uuid": uuid_of(name)} | more


def total(column):
    return {
        "expressionType": "SIMPLE",
        "aggregate": "SUM",
        "column": {"column_name": column},
        "label": f"SUM({column})",
    }


def write_assets(folder, assets):
    """The files of each kind are numbered from 1, which gives the assets their ids."""
    for kind, key in [
        ("databases", "database_name"),
        ("datasets", "table_name"),
        ("charts", "slice_name"),
        ("dashboards", "dashboard_title"),
    ]:
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for number, asset in enumerate((each for each in assets if key in each), 1):
            file = folder / kind / f"{asset[key].replace(' ', '_')}_{number}.yaml"
            file.write_text(yaml.dump(asset, Dumper=_Dumper, sort_keys=False))
    return folder


def write(folder, charts):
    """Each chart has as many settings for its looks as a real one."""
    assets, looks = [database()], {f"look_{number}": "plain" for number in range(30)}
    for table in range(-(-charts // _CHARTS_PER_DATASET)):
        name = f"t{table}"
        query = {"sql": f"select * from db.s.{name} where c19 > 0"} if table % 4 == 3 else {}
        assets.append(dataset(name, _COLUMNS, {"both": "c0 + c1"}, {"ratio": "sum(c2) / sum(c3)"}, **query))
        numbers = range(table * _CHARTS_PER_DATASET, min(charts, (table + 1) * _CHARTS_PER_DATASET))
        for number in numbers:
            first, second, third = (_COLUMNS[(number + step) % 20] for step in (0, 3, 7))
            where = {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": f"{third} > {number}"}
            params = {"x_axis": first, "groupby": ["both"], "metrics": ["ratio", total(second)]}
            assets.append(chart(f"Chart {number}", name, "echarts_area", adhoc_filters=[where], **params, **looks))
        assets.append(dashboard(f"Dashboard {table}", [f"Chart {number}" for number in numbers]))
    return write_assets(folder, assets)
