"""docs/tutorial.md, pasted into a shell block by block. Each `text` block is what the block before it prints."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from lineage_graph.package import PACKAGE_DIR

pytestmark = pytest.mark.engines("duckdb")

PAGE = (PACKAGE_DIR / "docs/tutorial.md").read_text()
STEPS = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGE, re.DOTALL)
NOT_RUN = ("git clone REPOSITORY_URL", "lineage explore")  # one needs a package index, and the other opens a browser


def shell(commands, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DBT_", "GIT_"))}
    environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(PACKAGE_DIR / "scripts"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{role}_NAME": "Sample" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_EMAIL": "sample@example.com" for role in ("AUTHOR", "COMMITTER")},
        **variables,
    }
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(["bash", "-e", "-c", commands], cwd=folder, env=environment, **streams)


def pattern(shown):
    """Whole lines, one after another. `...` stands for any lines, or for any part of a line."""
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return re.compile("^" + "".join(lines), re.MULTILINE)


def run_workflow(remote, runner):
    """As a runner would for the pull request, but with no comment. Returns the outcome and the job summary."""
    assert shell(f"git clone --branch rename-amount '{remote}' checkout", runner).returncode == 0
    checkout = runner / "checkout"
    workflow = (checkout / ".github/workflows/impact.yml").read_text().replace("${{ runner.temp }}", str(runner))
    *_, compile_step, action_step = yaml.safe_load(workflow)["jobs"]["impact"]["steps"]
    compiled = shell(compile_step["run"], checkout, BASE="origin/main", RUNNER_TEMP=str(runner))
    assert compiled.returncode == 0, compiled.stdout

    declared = yaml.safe_load((PACKAGE_DIR / "action.yml").read_text())["inputs"]
    assert set(action_step["with"]) <= set(declared)
    inputs = {name: each.get("default", "") for name, each in declared.items()} | action_step["with"]
    inputs = {name: str(value) for name, value in inputs.items()} | {"comment": "false"}
    files = {"GITHUB_STEP_SUMMARY": str(runner / "summary"), "GITHUB_OUTPUT": str(runner / "output")}
    script = f"python '{PACKAGE_DIR}/scripts/github_action.py'"
    return shell(script, checkout, LINEAGE_INPUTS=json.dumps(inputs), **files), (runner / "summary").read_text()


def test_from_an_empty_folder_to_a_gated_pull_request(tmp_path, tmp_path_factory):
    assert sum(bool(shown) for _, shown in STEPS) == PAGE.count("```text") > 0
    remote, shop = tmp_path_factory.mktemp("remote"), tmp_path / "shop"
    assert shell("git init --bare", remote).returncode == 0

    for commands, shown in STEPS:
        if not commands.startswith(NOT_RUN):
            done = shell(commands.replace("SHOP_URL", f"'{remote}'"), shop if shop.exists() else tmp_path)
            assert done.returncode == (1 if shown.startswith("Gate failed") else 0), done.stdout
            assert pattern(shown).search(done.stdout), f"The page shows:\n{shown}\nIt printed:\n{done.stdout}"

    done, summary = run_workflow(remote, tmp_path_factory.mktemp("runner"))
    assert done.returncode == 0, done.stdout
    assert "Gate passed" in summary and "amount_usd" in summary.replace("\\", "")
