"""Build content.yml in a Superset, through its API. No chart is given a query context."""

import json
import re
from pathlib import Path

import requests
import yaml
from serve import USER

CONTENT = yaml.safe_load(Path(__file__).with_name("content.yml").read_text())
SCHEMA = "main_marts"
_SIMPLE_FILTER = {"expressionType": "SIMPLE", "clause": "WHERE"}


class Superset:
    def __init__(self, origin, password):
        self.origin, self.password, self.ids = origin, password, {}
        self.session = requests.Session()
        self.session.trust_env = False
        self.log_in()

    def log_in(self):
        """The older types of chart take only a cookie."""
        self.session.post(f"{self.origin}/login/", data={"username": USER, "password": self.password})
        token = self.call("POST", "security/login", username=USER, password=self.password, provider="db")
        self.session.headers["Authorization"] = f"Bearer {token['access_token']}"

    def call(self, method, path, **body):
        answer = self.session.request(method, f"{self.origin}/api/v1/{path}", json=body or None)
        assert answer.ok, f"{path}: {answer.text}"
        return answer.json()

    def build(self, warehouse):
        uri = f"duckdb:///{warehouse}?access_mode=read_only"
        database = self.call("POST", "database/", database_name="Shop", sqlalchemy_uri=uri)["id"]
        for name, settings in CONTENT["datasets"].items():
            self._add_dataset(database, name, settings)
        for name, settings in CONTENT["charts"].items():
            form = self._filled(settings)
            dataset = self.ids[form.pop("dataset", "fct_orders")]
            params = json.dumps({"datasource": f"{dataset}__table", "row_limit": 100, "extra_form_data": {}} | form)
            chart = {"slice_name": name, "viz_type": form["viz_type"], "params": params}
            self.ids[name] = self.call("POST", "chart/", datasource_id=dataset, datasource_type="table", **chart)["id"]
        for name, settings in dashboards().items():
            self._add_dashboard(name, settings["charts"], self._filled(settings.get("filters", [])))

    def export(self, path):
        ids = ",".join(str(self.ids[name]) for name in dashboards())
        answer = self.session.get(f"{self.origin}/api/v1/dashboard/export/?q=!({ids})")
        answer.raise_for_status()
        path.write_bytes(answer.content)
        return path

    def _add_dataset(self, database, name, settings):
        query = {"sql": self._filled(settings["sql"])} if "sql" in settings else {}
        number = self.call("POST", "dataset/", database=database, schema=SCHEMA, table_name=name, **query)["id"]
        self.ids[name] = number
        found = self.call("GET", f"dataset/{number}")["result"]
        columns = [{key: each[key] for key in ("id", "column_name")} for each in found["columns"]]
        metrics = [{key: each[key] for key in ("id", "metric_name", "expression")} for each in found["metrics"]]
        metrics += [each | {"expression": self._with_ids(each["expression"])} for each in settings.get("metrics", [])]
        more = {key: settings[key] for key in settings.keys() & {"main_dttm_col"}}
        self.call("PUT", f"dataset/{number}", columns=columns + settings.get("columns", []), metrics=metrics, **more)

    def _add_dashboard(self, name, charts, filters):
        layout = {"DASHBOARD_VERSION_KEY": "v2", "ROOT_ID": {"id": "ROOT_ID", "type": "ROOT", "children": ["GRID_ID"]}}
        layout["GRID_ID"] = {"id": "GRID_ID", "type": "GRID", "children": [], "parents": ["ROOT_ID"]}
        for number in (self.ids[chart] for chart in charts):
            row, box, above = f"ROW-{number}", f"CHART-{number}", ["ROOT_ID", "GRID_ID"]
            layout["GRID_ID"]["children"].append(row)
            layout[row] = {"id": row, "type": "ROW", "children": [box], "parents": above, "meta": {}}
            meta = {"chartId": number, "width": 4, "height": 30}
            layout[box] = {"id": box, "type": "CHART", "children": [], "parents": [*above, row], "meta": meta}
        common = {"type": "NATIVE_FILTER", "scope": {"rootPath": ["ROOT_ID"], "excluded": []}, "controlValues": {}}
        common |= {"cascadeParentIds": [], "defaultDataMask": {}}
        filters = [common | {"id": f"NATIVE_FILTER-{n}", "name": f"Filter {n}"} | one for n, one in enumerate(filters)]
        self.ids[name] = self.call("POST", "dashboard/", dashboard_title=name, published=True)["id"]
        settings = json.dumps({"positions": layout, "native_filter_configuration": filters})
        self.call("PUT", f"dashboard/{self.ids[name]}", json_metadata=settings)

    def _with_ids(self, text):
        return re.sub(r"\bid\(([\w ]+)\)", lambda match: str(self.ids[match[1]]), text)

    def _filled(self, value):
        """Writes out the shorthands that content.yml explains."""
        if isinstance(value, dict):
            return {key: self._filled(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._filled(each) for each in value]
        if not isinstance(value, str):
            return value
        shorthand = re.fullmatch(r"(\w+)\((.*)\)", value)
        match shorthand and shorthand.groups():
            case "id", name:
                return self.ids[name]
            case "sum", name:
                return {"expressionType": "SIMPLE", "aggregate": "SUM", "column": {"column_name": name}, "label": value}
            case ("sql" | "column") as kind, text:
                return {"expressionType": "SQL", "sqlExpression": text, "label": f"custom {kind}"}
            case ("where" | "having") as clause, text:
                return {"expressionType": "SQL", "clause": clause.upper(), "sqlExpression": text}
            case "notnull", name:
                return _SIMPLE_FILTER | {"subject": name, "operator": "IS NOT NULL"}
            case "range", text:
                name, when = text.split(", ")
                return _SIMPLE_FILTER | {"subject": name, "operator": "TEMPORAL_RANGE", "comparator": when}
        return self._with_ids(value)


def dashboards():
    others = [name for name in CONTENT["charts"] if name not in CONTENT["dashboards"]["Map"]["charts"]]
    return {"Everything": {"charts": others}} | CONTENT["dashboards"]
