"""Load 100,000 made-up OpenLineage events: 50,000 runs of 1,000 jobs, with column lineage for 20 columns each."""

import json
import tempfile
import uuid
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from measure import LINEAGE, measure

JOBS, RUNS, COLUMNS = 1000, 50, 20
NAMESPACE = "postgres://db.example.com:5432"


def dataset(number: int, **facets: Any) -> dict[str, Any]:
    schema = {"fields": [{"name": f"c{column}", "type": "integer"} for column in range(COLUMNS)]}
    return {"namespace": NAMESPACE, "name": f"shop.public.t{number}", "facets": {"schema": schema, **facets}}


def write_events(path: Path) -> None:
    with path.open("w") as file:
        for day, job in ((day, job) for day in range(RUNS) for job in range(1, JOBS + 1)):
            source = {"namespace": NAMESPACE, "name": f"shop.public.t{job // 2}"}
            fields = {f"c{n}": {"inputFields": [source | {"field": f"c{n}"}]} for n in range(COLUMNS)}
            run = {"run": {"runId": str(uuid.uuid4())}, "job": {"namespace": "airflow", "name": f"dag.task{job}"}}
            at = datetime(2026, 1, 1) + timedelta(days=day, seconds=job)
            start = {"eventType": "START", "eventTime": f"{at}Z", "inputs": [dataset(job // 2)]}
            end = {"eventType": "COMPLETE", "eventTime": f"{at + timedelta(minutes=1)}Z"}
            end_outputs = {"outputs": [dataset(job, columnLineage={"fields": fields})]}
            print(json.dumps(run | start), json.dumps(run | end | end_outputs), sep="\n", file=file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        events, graph = Path(folder) / "events.jsonl", Path(folder) / "graph.duckdb"
        write_events(events)
        print(f"{2 * JOBS * RUNS:,} events, {events.stat().st_size / 1e6:.0f} MB")
        for title, command in (("load", ["load-openlineage", events]), ("build", ["refresh"])):
            cost = measure([LINEAGE, *command, "--duckdb", graph])
            print(f"{title:6}{cost.seconds:6.1f} s{cost.megabytes:6.0f} MB")
