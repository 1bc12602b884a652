"""The `lineage` command. Each command imports what it needs, since dbt alone takes seconds to import."""

import gc
import os
import sys

import click

from lineage_graph.cli import (
    answers,
    explore,
    load_bi,
    load_openlineage,
    load_warehouse,
    loading,
    questions,
    serving,
    starting,
)
from lineage_graph.cli.exit_codes import exit_code_of


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dbt-lineage-graph")
def lineage() -> None:
    """If I change this, what breaks? Column-level lineage, kept in your warehouse.

    Exits 0 on success, 1 when a gate fails, 2 on bad input or when no answer can be given, and 130 on Ctrl-C.
    """


for module in (starting, loading, load_openlineage, load_warehouse, load_bi, questions, answers, explore, serving):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            command.short_help = (command.help or "").splitlines()[0]  # click would cut it short
            lineage.add_command(command)


def main() -> None:
    os.environ |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    gc.set_threshold(100_000)  # manifests and dbt make millions of objects, which Python would scan again and again
    sys.exit(exit_code_of(lambda: lineage(standalone_mode=False)))
