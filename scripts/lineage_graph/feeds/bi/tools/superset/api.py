"""Fetch the assets from a server, in the shape of an export, with their owners, links and views."""

from collections.abc import Iterator
from contextlib import contextmanager

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.server import RefusedError
from lineage_graph.feeds.bi.content import Person
from lineage_graph.feeds.bi.tools.superset.assets import ODD_SHAPE, Asset, Assets, Json, RowRule, list_of, text_of
from lineage_graph.feeds.bi.tools.superset.listing import Api
from lineage_graph.feeds.bi.tools.superset.views import CHART_VIEWS, DASHBOARD_VIEWS, add_views
from lineage_graph.progress import counted, progress_bar, say


def read_server(address: str) -> Assets:
    try:
        return _Download(Api(address)).assets()
    except ODD_SHAPE:
        raise LineageError("The server's answers do not have the shape of Superset's.") from None


class _Download:
    def __init__(self, api: Api) -> None:
        self.api, self.address = api, api.server.address
        self.found = Assets(scope=api.server.scope)
        self.users: dict[int, Json] = {}

    def assets(self) -> Assets:
        found = self.found
        charts, dashboards, datasets = map(self._listed, ("chart", "dashboard", "dataset"))
        say(f"Superset lists {counted(len(charts), 'chart')} and {counted(len(dashboards), 'dashboard')}.")
        self.users = {user["id"]: user for row in (*charts, *dashboards) for user in list_of(row.get("owners"))}
        with _if_allowed("users, so owners who have left are not marked"):
            self.users |= {user["id"]: user for user in self.api.listed("security/users")[0]}
        with _if_allowed("row-level security, so the columns of its rules are not counted"):
            found.row_rules = [
                RowRule(table["id"], rule["clause"], is_for_some_roles=rule.get("filter_type") != "Base")
                for rule in self._listed("rowlevelsecurity")
                for table in list_of(rule.get("tables"))
            ]
        with progress_bar("Reading Superset", len(charts) + len(dashboards) + len(datasets)) as self._advance:
            found.datasets = [self._dataset(row) for row in datasets]
            found.charts = [self._chart(row) for row in charts]
            found.dashboards = [self._dashboard(row) for row in dashboards]
        databases = {each.body["database_uuid"]: each.body["database"] for each in found.datasets}
        found.databases = [self._database(key, row) for key, row in databases.items()]
        by_id = {dashboard.id: dashboard for dashboard in found.dashboards}
        for chart, row in zip(found.charts, charts, strict=True):
            for dashboard in filter(None, (by_id.get(each["id"]) for each in list_of(row.get("dashboards")))):
                dashboard.chart_keys.append(chart.key)
        with _if_allowed("its log, so views are not known"):
            add_views(self.api, found.charts, "slice_id", CHART_VIEWS)
            add_views(self.api, found.dashboards, "dashboard_id", DASHBOARD_VIEWS)
        return found

    def _listed(self, kind: str) -> list[Json]:
        rows, is_whole = self.api.listed(kind)
        if not is_whole:
            self.found.unlisted.append(f"Superset's pages of /api/v1/{kind}/ do not add up to its own count.")
        return rows

    def _asset(self, kind: str, row: Json, name_key: str, path: str) -> Asset:
        """The list has what the detail lacks, such as the owners' addresses, and the other way round."""
        gaps = []
        try:
            body = row | self.api.get(f"{kind}/{row['id']}")["result"]
        except RefusedError as error:
            if error.status not in (200, 403, 404, 422, 500):  # it is the server that fails, and not this one asset
                raise
            body, gaps = dict(row), [f"Superset answered HTTP {error.status} for its details"]
        key = str(body.get("uuid") or f"{self.found.scope}/{kind}/{row['id']}").lower()
        owners = [self._person(self.users.get(each["id"], each)) for each in list_of(row.get("owners"))]
        self._advance()
        facts = {"url": self.address + path, "owners": owners}
        return Asset(key, text_of(body.get(name_key)) or key, body, row["id"], facts, gaps)

    def _dataset(self, row: Json) -> Asset:
        asset = self._asset("dataset", row, "table_name", f"/explore/?datasource_type=table&datasource_id={row['id']}")
        asset.body["database_uuid"] = str(asset.body["database"]["id"])
        return asset

    def _chart(self, row: Json) -> Asset:
        asset = self._asset("chart", row, "slice_name", f"/explore/?slice_id={row['id']}")
        asset.body["dataset_id"] = row.get("datasource_id") if row.get("datasource_type") == "table" else None
        return asset

    def _dashboard(self, row: Json) -> Asset:
        asset = self._asset("dashboard", row, "dashboard_title", f"/superset/dashboard/{row['id']}/")
        body = asset.body
        body |= {"position": body.get("position_json"), "metadata": body.get("json_metadata")}
        names = list_of([body.get("slug"), body.get("uuid")])
        asset.facts["other_urls"] = [f"{self.address}/superset/dashboard/{name}/" for name in names]
        return asset

    def _database(self, key: str, row: Json) -> Asset:
        body = {"backend": row.get("backend")}
        with _if_allowed(f"the connection {row['database_name']!r}, so its database may need --connection"):
            body["sqlalchemy_uri"] = self.api.get(f"database/{row['id']}/connection")["result"].get("sqlalchemy_uri")
        return Asset(key, row["database_name"], body)

    @staticmethod
    def _person(user: Json) -> Person:
        name = " ".join(filter(None, (user.get("first_name"), user.get("last_name"))))
        return Person(name or None, user.get("email") or None, has_left=user.get("active") is False)


@contextmanager
def _if_allowed(what: str) -> Iterator[None]:
    """Only an administrator may read some lists, and older releases lack some."""
    try:
        yield
    except RefusedError as error:
        if error.status not in (400, 403, 404):
            raise
        say(f"This account may not read {what} (HTTP {error.status}).")
