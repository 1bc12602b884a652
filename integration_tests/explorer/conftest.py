"""The explorer in headless Chromium. `make test-explorer` runs these."""

from types import SimpleNamespace

import pytest
from explorer_page import DESKTOP, ExplorerPage

from harness.warehouse import lineage
from lineage_graph import Graph
from support.browser import chromium
from support.estate import write_estate


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if one asks for anything outside its own folder, or has an error."""
    pages = []

    def visit(address, view="", **context):
        pages.append(ExplorerPage(browser.new_context(**{"viewport": DESKTOP} | context), address, view))
        return pages[-1]

    yield visit
    for each in pages:
        each.page.context.close()
    assert [each.faults for each in pages] == [[]] * len(pages)


def run(*arguments):
    outcome = lineage(*arguments)
    assert outcome.code == 0, outcome.err
    return outcome.out


def explored(file, folder, *artifacts):
    address = run("explore", *artifacts, "--duckdb", file, "--output", folder / "site").strip()
    return SimpleNamespace(address=address, graph=Graph.open(duckdb=file), file=file, folder=folder)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run("demo", "--dir", folder)
    return explored(folder / "retail.duckdb", folder)


@pytest.fixture(scope="session")
def estate(tmp_path_factory):
    """Wide tables, large fans, long routes, and several parts of data."""
    folder = tmp_path_factory.mktemp("estate")
    write_estate(folder / "target", models=250)
    return explored(folder / "graph.duckdb", folder, folder / "target")


@pytest.fixture
def explore(tmp_path):
    """Gives the site of a made-up project."""

    def explore(artifacts):
        artifacts.write(tmp_path / "target")
        return explored(tmp_path / "graph.duckdb", tmp_path, tmp_path / "target")

    return explore
