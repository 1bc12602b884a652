"""`lineage explore` without a browser. integration_tests/explorer has the tests in one."""

import re
import socket
import threading
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from harness.release import restore_raw, take_back_to_its_layout
from harness.warehouse import lineage
from lineage_graph.explorer.server import SiteServer
from support.artifacts import Artifacts

pytestmark = pytest.mark.engines("duckdb")


def write_shop(folder, columns="id"):
    shop = Artifacts("shop", "duckdb")
    raw = shop.source("raw", ("db", "raw", "orders"), {"id": "int", "total": "int"})
    shop.model(("db", "s", "orders"), f"select {columns} from db.raw.orders", [raw])
    shop.write(folder)
    return folder


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    assert lineage("refresh", write_shop(folder), "--duckdb", folder / "graph.duckdb").code == 0
    return "--duckdb", folder / "graph.duckdb"


def test_a_new_site_replaces_the_last_and_nothing_else(graph, tmp_path):
    site = tmp_path / "my site"
    outcome = lineage("explore", *graph, "--output", site, "--node", "orders.id")
    assert outcome.out == f"{(site / 'index.html').as_uri()}#node=db.s.orders.id\n"
    (site / "CNAME").write_text("lineage.example.com")
    (first,) = (site / "lineage-data").iterdir()
    assert lineage("explore", write_shop(tmp_path / "target", "id, total"), "--output", site).code == 0
    (second,) = (site / "lineage-data").iterdir()
    assert second != first
    assert sorted(each.name for each in site.iterdir()) == ["CNAME", "index.html", "lineage-data"]


def test_each_project_brings_its_own_seeds_wherever_the_command_runs(tmp_path, monkeypatch):
    for name in ("shop", "mart", "elsewhere"):
        (tmp_path / name / "seeds").mkdir(parents=True)
        (tmp_path / name / "dbt_project.yml").write_text(f"name: {name}\nvars: {{lineage_owners_seed: owners}}")
        (tmp_path / name / "seeds/owners.csv").write_text(f"asset,person\nraw.{name},Ann")
        project = Artifacts(name, "duckdb")
        project.source("raw", ("db", "raw", name), {"id": "int"})
        project.write(tmp_path / name / "target")
    monkeypatch.chdir(tmp_path / "elsewhere")
    outcome = lineage("explore", "../shop/target", "../mart/target", "--output", "site")
    assert outcome.code == 0, outcome.err
    assert re.findall(r"Loaded the seeds of (\w+)", outcome.err) == ["shop", "mart"]


def test_a_graph_that_an_earlier_release_built_asks_to_be_built_again(warehouse, tmp_path):
    restore_raw(warehouse)
    warehouse.run("refresh")
    take_back_to_its_layout(warehouse)
    outcome = warehouse.lineage("explore", "--output", tmp_path / "site")
    assert outcome.code == 2
    assert "An earlier release built the graph" in outcome.err
    warehouse.run("refresh")
    warehouse.run("explore", "--output", tmp_path / "site")


def test_another_projects_artifacts_get_no_seeds_and_that_is_said(tmp_path, monkeypatch):
    (tmp_path / "dbt_project.yml").write_text("name: finance")
    monkeypatch.chdir(tmp_path)
    outcome = lineage("explore", write_shop(tmp_path / "shop"), "--duckdb", "graph.duckdb", "--output", "site")
    assert "No seeds were loaded, since this is the project finance, not shop." in outcome.err


def test_bad_input_is_refused_and_nothing_is_lost(graph, tmp_path):
    (tmp_path / "index.html").write_text("dbt docs")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in (
            ([*graph, "--output", tmp_path], "is not an explorer's page"),
            ([*graph, "--output", tmp_path / "index.html"], "is a file"),
            ([*graph, "--output", tmp_path / "index.html/site"], "Cannot write"),
            ([*graph, "--output", tmp_path / "site", "--node", "ordres"], "orders"),
            ([*graph, "--no-browser", "--port", taken.getsockname()[1]], "Cannot listen on port"),
            (["--duckdb", tmp_path / "none.duckdb"], "does not exist"),
            ([tmp_path], "manifest.json"),
            ([tmp_path, "--target", "prod"], "loads nothing into a warehouse"),
        ):
            outcome = lineage("explore", *arguments)
            assert (outcome.code, outcome.out) == (2, "")
            assert cause in outcome.err
    assert [each.read_text() for each in tmp_path.iterdir()] == ["dbt docs"]


def test_the_server_answers_only_at_its_own_address():
    get = build_opener(ProxyHandler({})).open
    with SiteServer({"index.html": b"page"}, 0) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            assert get(f"{server.address}index.html?x").read() == b"page"
            with pytest.raises(HTTPError, match="404"):
                get(f"http://127.0.0.1:{server.server_port}/index.html")
        finally:
            server.shutdown()
