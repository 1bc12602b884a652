"""docs/commands.md has a section for each command, with the options that `--help` gives."""

import re

import click
import pytest

from lineage_graph.answers.changes.text import _MOST_ENTRIES
from lineage_graph.answers.tags import _TEXT_ROWS
from lineage_graph.answers.unused.layout import _MOST_GROUPS
from lineage_graph.cli import lineage
from lineage_graph.package import PACKAGE_DIR

PAGE = (PACKAGE_DIR / "docs/commands.md").read_text()
SECTIONS = dict(re.findall(r"(?ms)^##+ (.*?)\n(.*?)(?=^#|\Z)", PAGE))
WITHOUT_CONNECTION = ("demo", "init", "parse")


def flags(section):
    """Those in the first column of its table."""
    cells = " ".join(re.findall(r"(?m)^\| (`-.*?) \|", SECTIONS[section]))
    return set(re.findall(r"`(--?[\w-]+)", cells))


@pytest.mark.parametrize("name", lineage.commands)
def test_a_command_s_section_lists_exactly_its_options(name):
    options = [each for each in lineage.commands[name].params if isinstance(each, click.Option)]
    listed = flags(name) | (set() if name in WITHOUT_CONNECTION else flags("Connection options"))
    assert listed == {flag for each in options for flag in (*each.opts, *each.secondary_opts)}


@pytest.mark.parametrize(("name", "most"), [("changes", _MOST_ENTRIES), ("tags", _TEXT_ROWS), ("unused", _MOST_GROUPS)])
def test_the_help_and_the_page_give_the_limit_that_text_has(name, most):
    (option,) = (each for each in lineage.commands[name].params if each.name == "limit")
    (row,) = re.findall(r"(?m)^\| `--limit.*", SECTIONS[name])
    assert f" {most} " in option.help and f" {most} " in row
