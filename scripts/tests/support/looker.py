"""Write a small LookML project, and see what the graph would hold of it."""

from textwrap import dedent

from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.looker import read
from support.bi import resolved

TABLES = {
    "db.s.orders": "id user_id total status created_at shipped_at region tags note",
    "db.s.users": "id name email country_id age lat lon",
    "db.s.countries": "id name",
    "db.s.items": "id order_id price",
    "db.s.old_orders": "id total",
}


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text), encoding="utf-8")
    return folder


def content_of(folder, files, **options):
    return read(Source(str(written(folder / "shop", files)), **options))


def needs_of(folder, files, **options):
    return resolved(content_of(folder, files, **options), TABLES, tool="looker")


def columns(text):
    return set(text.split())
