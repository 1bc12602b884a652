"""The command as a newcomer installs it. `make test-install` runs these; they need a package index and Chromium."""

import os
import shutil
import subprocess
import sys

import pytest

from lineage_graph.package import PACKAGE_DIR
from support.browser import chromium

pytestmark = pytest.mark.install


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source") / "lineage_graph"
    made = shutil.ignore_patterns(
        ".venv*", ".git", "lineage_demo", ".*_cache", "__pycache__", "target", "logs", "node_modules"
    )
    shutil.copytree(PACKAGE_DIR, folder, ignore=made)
    identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Release"]):
        run("git", *command, folder=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_its_explorer_run_from_an_empty_folder(repository, tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, folder=repository)
    requirement = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{repository.as_uri()}"
    run(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", requirement, folder=tmp_path)
    (tmp_path / "empty").mkdir()
    assert "  revenue_dashboard  [blocked]" in run(tmp_path / "venv/bin/lineage", "demo", folder=tmp_path / "empty")
    page = run(tmp_path / "venv/bin/lineage", "explore", "--output", "site", folder=tmp_path / "empty/lineage_demo")
    with chromium() as browser:
        tab = browser.new_page()
        tab.goto(f"{page.strip()}#node=retail.main_marts.fct_orders.net_revenue&change=drop")
        assert "Blocked" in tab.locator('[data-card="exposure.retail.revenue_dashboard"]').text_content()
