"""What changed since a time, newest first. The view lineage_news decides what counts as a change."""

from typing import Any

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.answers.arguments import Moment, checked_count, start_of
from lineage_graph.answers.changes.entries import entries_of, news
from lineage_graph.answers.changes.selection import condition_for
from lineage_graph.answers.changes.text import lines_of
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading, blind_spot, iso_time
from lineage_graph.answers.wording import its_feed, readable_time
from lineage_graph.times import timestamp


def changes(reading: Reading, since: Moment, select: list[Any], limit: int | None) -> Answer:
    start, limit = start_of(since), checked_count("limit", limit)
    names, selected = condition_for(reading, select)
    rows = news(reading, f"changed_at >= {reading.macros.timestamp_literal(start)} and {selected}")
    entries = entries_of(rows, Directory.of(reading))
    feeds, since = reading.kept("feed_spans", lambda: _feed_spans(reading)), str(iso_time(timestamp(start)))
    content = {
        "since": since,
        "select": names,
        "total": len(entries),
        "changes": entries[:limit],
        "history_begins": min((feed["first_seen"] for feed in feeds), default=None),
        "last_heard": max((feed["last_seen"] for feed in feeds), default=None),
        "feeds": [dict(feed) for feed in feeds],
        "blind_spots": [*_unseen_times(feeds, since), *_general_blind_spots(reading)],
    }
    return Answer(content, lambda content: lines_of(content, is_limited=limit is not None))


def _feed_spans(reading: Reading) -> list[Content]:
    """From when until when each feed of each project has been seen. Run results change nothing."""
    parts = [
        f"""
        select project, {feed} as feed, min({first}) as first_seen, max({last}) as last_seen
        from {reading.table("loads")}
        where not is_retired and route != 'retire' and {condition}
        group by project, feed
        """
        for feed, first, last, condition in (
            ("feed", "observed_since", "observed_at", "true"),
            ("'dbt_sql'", "observed_at", "sql_at", "feed = 'dbt' and sql_at is not null"),
            ("'dbt_catalog'", "observed_at", "catalog_at", "feed = 'dbt' and catalog_at is not null"),
        )
    ]
    spans = (
        row | {"first_seen": iso_time(row["first_seen"]), "last_seen": iso_time(row["last_seen"])}
        for row in reading.rows(" union all ".join(parts))
    )
    return sorted(spans, key=lambda span: (span["project"], span["feed"]))


def _unseen_times(feeds: list[Content], since: str) -> list[Content]:
    """Seeds are left out: they are what people say, and change only when they are loaded."""
    spots = []
    declared = {feed["project"]: feed for feed in feeds if feed["feed"] == "dbt"}
    for feed in (each for each in feeds if each["feed"] != "seeds"):
        project, whole = feed["project"], declared.get(feed["project"]) if feed["feed"] != "dbt" else None
        its = its_feed(project, feed["feed"])
        if feed["last_seen"] < since and not (whole and whole["last_seen"] < since):
            reason = f"{its} was last heard of at {readable_time(feed['last_seen'])}, so it saw none of this time"
            spots.append(blind_spot("not_heard_since", reason, None, project))
        elif feed["first_seen"] > since and not (whole and whole["first_seen"] >= feed["first_seen"]):
            reason = f"{its} begins at {readable_time(feed['first_seen'])}, so earlier changes are not known"
            spots.append(blind_spot("before_history", reason, None, project))
    with_sql = {feed["project"] for feed in feeds if feed["feed"] == "dbt_sql"}
    reason = "its compiled SQL has never been loaded, so changes to the columns of its models are not seen"
    return spots + [blind_spot("not_loaded", reason, None, name) for name in declared if name not in with_sql]


def _general_blind_spots(reading: Reading) -> list[Content]:
    spots = [spot for spot in reading.blind_spots("upstream") if spot["gap"] != "outside_dbt"]
    return [*spots, blind_spot("data", "this lists changes to code, columns and lineage, not to the data in tables")]
