"""Count views in Superset's log, and find the last."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from lineage_graph.feeds.bi.tools.superset.assets import Asset, Json
from lineage_graph.feeds.bi.tools.superset.listing import PAGE_SIZE, Api
from lineage_graph.progress import progress_bar


def _action(name: str) -> Json:
    return {"col": "action", "opr": "eq", "value": name}


# A chart asks for its data in one of two ways. A dashboard is logged by the server, by the browser, or by both.
CHART_VIEWS = ([_action("ChartDataRestApi.data")], [_action("explore_json")])
DASHBOARD_VIEWS = ([_action("dashboard")], [_action("log"), {"col": "json", "opr": "ct", "value": "mount_dashboard"}])


def add_views(api: Api, assets: list[Asset], id_column: str, events: Sequence[list[Json]]) -> None:
    """A log with no view at all is one that is kept elsewhere, so the counts stay unknown."""
    counts: dict[int | None, int] = {}
    times: dict[int | None, datetime] = {}
    for filters in events if assets else ():
        seen: dict[int | None, int] = {}
        for row, count in _views(api, assets, id_column, filters):
            if number := row.get(id_column):
                seen[number] = seen.get(number, 0) + count
                times[number] = max(_utc(row["dttm"]), times.get(number, datetime.min))
        counts |= {number: max(count, counts.get(number, 0)) for number, count in seen.items()}
    for asset in assets if counts else ():
        asset.facts |= {"view_count": counts.get(asset.id, 0), "last_used_at": times.get(asset.id)}


def _views(api: Api, assets: list[Asset], id_column: str, filters: list[Json]) -> Iterator[tuple[Json, int]]:
    """Reads the whole log, or the last row of each asset, whichever takes fewer requests."""
    query: Json = {"columns": [id_column, "dttm"], "order_column": "dttm"}
    rows, total = api.page("log", 0, filters=filters, order_direction="asc", **query)
    pages = -(-total // (len(rows) or PAGE_SIZE))
    with progress_bar("Counting views", min(pages, len(assets))) as advance:
        if pages <= len(assets):
            for number in range(pages):
                rows = api.page("log", number, filters=filters, order_direction="asc", **query)[0] if number else rows
                yield from ((row, 1) for row in rows)
                advance()
            return
        for asset in assets:
            own = [*filters, {"col": id_column, "opr": "eq", "value": asset.id}]
            rows, count = api.page("log", 0, 1, filters=own, order_direction="desc", **query)
            yield from ((row, count) for row in rows)
            advance()


def _utc(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
