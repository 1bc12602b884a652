"""What goes on around the sample project: a nightly Airflow DAG, a view made by hand, and a Superset dashboard."""

import json
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from lineage_graph.feeds.bi.connections import parse_connections
from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.readers import read_tool
from lineage_graph.loading.bi import load_bi
from lineage_graph.loading.catalog_and_files import load_catalog_and_files
from lineage_graph.loading.openlineage import load_events
from lineage_graph.sql.workers import Workers
from lineage_graph.store.connection import connect
from lineage_graph.store.destination import Destination
from lineage_graph.store.profile import read_profile
from lineage_graph.times import utc_now

_NIGHTS = 100  # long enough to call a table unused
_DAG = {"namespace": "airflow", "name": "shop_nightly"}


def load_other_feeds(project: Path, destination: Destination, workers: Workers) -> None:
    folder, credentials = project / "outside_dbt", read_profile(destination).credentials
    place = {"database": credentials.database, "schema": credentials.schema}
    with connect(destination) as engine:
        engine.execute((folder / "store_league.sql").read_text().format(**place))
    load_catalog_and_files(destination, workers, schemas=[f"{credentials.schema}_reports"])

    tasks = yaml.safe_load(
        (folder / "nightly_tasks.yml").read_text().replace("{database}.{schema}", ".".join(place.values()))
    )
    last_night = (utc_now() - timedelta(hours=2)).replace(hour=1, minute=0, second=0, microsecond=0)
    nights = (last_night - timedelta(days=number) for number in range(_NIGHTS))
    events = (event for night in nights for task in tasks for event in _events(task, night))
    (folder / "events.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    load_events([folder / "events.jsonl"], {"warehouse://retail": ""}, destination, workers)

    # The export names the demo's own database and schema, and the project may be built in others.
    dataset = folder / "superset/datasets/Retail/fct_orders.yaml"
    dataset.write_text(dataset.read_text().replace("main_marts", f"{credentials.schema}_marts".lower()))
    content = read_tool("superset", Source(str(folder / "superset"), scope="stores"))
    load_bi("superset", content, destination, workers, parse_connections([f"Retail={credentials.database}"]))


def _events(task: dict[str, Any], night: datetime) -> Iterator[dict[str, Any]]:
    def run_id(name: str) -> dict[str, str]:
        return {"runId": str(uuid.uuid5(uuid.NAMESPACE_OID, f"{name} {night}"))}

    facets = {"ownership": {"owners": [{"name": task["owner"]}]}} | (
        {"sql": {"query": task["sql"]}} if "sql" in task else {}
    )
    event = {
        "job": {"namespace": _DAG["namespace"], "name": f"{_DAG['name']}.{task['task']}", "facets": facets},
        "run": run_id(task["task"]) | {"facets": {"parent": {"job": _DAG, "run": run_id("dag")}}},
    }
    yield event | {"eventType": "START", "eventTime": f"{night}Z", "inputs": task["inputs"]}
    yield event | {
        "eventType": "COMPLETE",
        "eventTime": f"{night + timedelta(minutes=20)}Z",
        "outputs": task["outputs"],
    }
