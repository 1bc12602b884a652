"""Write the explorer's site, and time it in Chromium: explorer.py [ARTIFACTS_DIR | GRAPH.duckdb]...

With no argument it makes up estates of 1,000 and 10,000 models.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import duckdb
from measure import LINEAGE, measure
from playwright.sync_api import Browser, Page

from support.browser import chromium
from support.estate import write_estate

# Each gives the seconds until the frame after the work, so that layout and painting count.
_PAINTED = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)));"
_SHOWN = f"""
    while (document.querySelector("main").dataset.shown !== location.hash) await new Promise(done => setTimeout(done));
    {_PAINTED}
"""
_OPENED = f"async () => {{ {_SHOWN} return performance.now() / 1000; }}"
_MOVED = f"""async view => {{
    const started = performance.now();
    location.hash = view;
    {_SHOWN}
    return (performance.now() - started) / 1000;
}}"""
_SEARCHED = f"""async text => {{
    const started = performance.now(), field = document.querySelector("input");
    field.value = text;
    field.dispatchEvent(new Event("input"));
    {_PAINTED}
    return (performance.now() - started) / 1000;
}}"""
_FACTS = {
    "rows": "select (select count(*) from lineage_nodes) + (select count(*) from lineage_edges)",
    "verdicts": "select count(*) from lineage_column_impact",
    "hub": "select node_id from lineage_hubs order by direct_dependents desc, node_id limit 1",
    "widest": "select root_node_id from lineage_column_impact group by 1 order by count(*) desc, 1 limit 1",
    "deepest": "select node_id from lineage_column_lineage group by 1 order by -max(hops), -count(*), 1 limit 1",
}


def time_site(graph: Path, site: Path, browser: Browser) -> tuple[int, int]:
    """Gives the graph's nodes and edges, and the site's bytes."""
    cost = measure([LINEAGE, "explore", "--duckdb", graph, "--output", site])
    size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    with duckdb.connect(graph, read_only=True) as connection:
        connection.execute("use main_lineage")
        facts = {name: connection.execute(query).fetchall()[0][0] for name, query in _FACTS.items()}
    print(f"{facts['rows']:,} nodes and edges, {facts['verdicts']:,} verdicts")
    print(f"  {size / 1e6:.1f} MB, written in {cost.seconds:.1f} s with {cost.megabytes:,.0f} MB of memory")
    hub, widest, deepest = (f"node={quote(facts[name], safe='')}" for name in ("hub", "widest", "deepest"))
    opened = []
    for _ in range(3):
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.goto(f"{(site / 'index.html').as_uri()}#{hub}")
        opened.append(page.evaluate(_OPENED))
    _print("opening on the largest hub", opened)
    name = ".".join(facts["deepest"].split(".")[-2:])
    typed = [name[:end] for end in range(1, len(name) + 1)]
    _time("a key in search", page, _SEARCHED, [*typed, name[:-2] + name[-1] + name[-2], "id", "zzzzzz"])
    page.evaluate(_SEARCHED, "")
    _time("a step from the hub", page, _MOVED, [f"{hub}&down={steps}" for steps in range(2, 8)])
    _time("the hub, to its ends", page, _MOVED, [f"{hub}&up=all&down=all"])
    _time("tracing the deepest and the widest column", page, _MOVED, [deepest, widest])
    _time("a what-if on the widest", page, _MOVED, [f"{widest}&change={change}" for change in ("drop", "logic")])
    return facts["rows"], size


def _time(title: str, page: Page, script: str, arguments: list[str]) -> None:
    _print(title, [page.evaluate(script, each) for each in arguments])


def _print(title: str, seconds: list[float]) -> None:
    print(f"  {title}: median {statistics.median(seconds):.3f} s, slowest {max(seconds):.3f}")


def _graph_of(source: Path | int, folder: Path) -> Path:
    if isinstance(source, int):
        write_estate(folder, source)
    elif source.is_file():
        return source
    measure([LINEAGE, "refresh", folder if isinstance(source, int) else source, "--duckdb", folder / "graph.duckdb"])
    return folder / "graph.duckdb"


if __name__ == "__main__":
    sizes = []
    for source in [Path(each) for each in sys.argv[1:]] or [1000, 10_000]:
        with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
            sizes.append(time_site(_graph_of(source, Path(scratch)), Path(scratch, "site"), browser))
    if len(sizes) > 1:
        graph_growth, site_growth = (last / first for first, last in zip(sizes[0], sizes[-1], strict=True))
        print(f"The graph grew {graph_growth:.1f} times, and the site {site_growth:.1f} times.")
