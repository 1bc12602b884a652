"""The command that shows the graph as a picture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from lineage_graph.cli.loading import load_folders
from lineage_graph.cli.options import PATH, connection_options, jobs_option
from lineage_graph.progress import counted, say

if TYPE_CHECKING:
    from lineage_graph.graph import Graph
    from lineage_graph.store.destination import Destination

_ARTIFACTS_ALONE = (
    "this is from dbt's artifacts alone, so it does not see other dbt projects, or readers that only a feed reports "
    "(BI tools, OpenLineage, query history, views outside dbt)"
)


@click.command()
@click.argument("folders", metavar="[DIR]...", type=PATH, nargs=-1)
@click.option("--output", "-o", type=PATH, metavar="DIR", help="Write a static site here, and open nothing.")
@click.option("--node", metavar="NAME", help="Start at this asset or column.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1. Default: any that is free.")
@click.option("--browser/--no-browser", default=True, help="Open the address, or only print it.")
@jobs_option
@connection_options
def explore(output: Path | None, node: str | None, port: int, browser: bool, **source: Any) -> None:
    """Open the graph as a picture in your browser, or write that as a static site.

    With DIR, dbt's target folder after `dbt docs generate`, it first builds a temporary graph of that, and needs no
    warehouse. With --duckdb too, it keeps that graph in the file.
    """
    from lineage_graph.explorer.server import SiteServer
    from lineage_graph.explorer.site import INDEX, check_folder

    if output:
        check_folder(output)
    with _graph(**source) as graph:
        view = f"#node={quote(graph.show(node).to_dict()['node_id'], safe='')}" if node else ""
        site = graph.explorer()
    if output:
        page, megabytes = site.write(output), sum(map(len, site.files.values())) / 1e6
        say(f"Wrote {counted(len(site.files), 'file')}, {megabytes:.1f} MB. Open this, or publish the folder:")
        click.echo(page.resolve().as_uri() + view)
        return
    with SiteServer(site.files, port) as server:
        say("The explorer is at this address, until you press Ctrl-C:")
        click.echo(address := server.address + INDEX + view)
        if browser:
            _open_in_browser(address)
        server.serve_forever()


@contextmanager
def _graph(folders: tuple[Path, ...], jobs: int | None, **connection: Any) -> Iterator["Graph"]:
    from lineage_graph.graph import Graph, find_destination
    from lineage_graph.store.build import build_graph

    is_temporary = folders and not connection["duckdb"]
    if is_temporary and any(connection[name] for name in ("profile", "target", "profiles_dir", "schema")):
        raise click.UsageError(
            "`explore` loads nothing into a warehouse. Leave DIR out to see the graph that is there, "
            "or run `lineage refresh DIR` first."
        )
    with TemporaryDirectory(prefix="lineage_") as scratch:
        if is_temporary:
            loads = _loads_by_project(folders, Path(scratch), connection["project_dir"])
        else:
            loads = [(find_destination(**connection, near=folders[0] if folders else None), folders)]
        for destination, own_folders in loads:
            for notice in destination.notices:
                say(notice)
            load_folders(own_folders, destination, jobs, with_host_seeds=True)
        destination = loads[0][0]
        if folders:
            build_graph(destination, (lambda _: None) if is_temporary else say)
        with Graph(destination, stand_in_reason=_ARTIFACTS_ALONE if is_temporary else None) as graph:
            yield graph


def _loads_by_project(
    folders: Sequence[Path], scratch: Path, project_dir: Path | None
) -> list[tuple["Destination", Sequence[Path]]]:
    """Each folder gets the seeds and settings of the project that it lies in, wherever the command is run."""
    from lineage_graph.store.destination import throwaway_destination

    by_project = defaultdict(list)
    for folder in folders:
        above = (each for each in folder.resolve().parents[:2] if (each / "dbt_project.yml").is_file())
        by_project[project_dir or next(above, None)].append(folder)
    return [(throwaway_destination(scratch, project, own[0]), own) for project, own in by_project.items()]


def _open_in_browser(address: str) -> None:
    """In a thread, since starting some browsers waits for them to end."""
    import threading
    import webbrowser

    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
