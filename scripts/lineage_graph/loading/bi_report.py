"""Tell what a load of a BI tool read, and what stayed unresolved."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from lineage_graph.feeds.bi.content import Content, Item
from lineage_graph.feeds.bi.feed import Outcome
from lineage_graph.feeds.bi.ids import node_type_of
from lineage_graph.feeds.bi.snapshot import shown_column
from lineage_graph.feeds.bi.tables import Match
from lineage_graph.progress import counted, say
from lineage_graph.redaction import bare_text

_LISTED = 5
_REMEDIES = {
    "unmatched": "If it leads to this warehouse, load again with",
    "by_name": "To confirm it, add",
    "ambiguous": "To choose, add an option such as",
}
_MUCH = 0.25  # of a scope's nodes


def report(tool: str, content: Content, outcome: Outcome, before: set[str]) -> None:
    """`before` are the ids that the scope's last load had."""
    tables = {relation.asset_id for each in outcome.matches for relation in each.relations}
    items = _counts(item for item, _ in outcome.nodes.values())
    lines = [
        f"Loaded {tool} {content.scope}: {items or 'nothing'}, on {counted(len(tables), 'table')}.",
        *_gaps(outcome),
        *_broken(outcome),
        *_tables(outcome),
        *_options(outcome),
        *_closed(content, before - outcome.nodes.keys(), len(before)),
    ]
    for line in lines:
        say("".join(each if each.isprintable() else " " for each in line))


def _counts(items: Iterable[Item]) -> str:
    kinds = Counter(node_type_of(each).removeprefix("bi_") for each in items)
    return ", ".join(counted(kinds[kind], kind) for kind in ("dashboard", "chart", "dataset", "field") if kinds[kind])


def _gaps(outcome: Outcome) -> Iterator[str]:
    by_reason, doubted = defaultdict(list), {}
    for node_id, (item, resolved) in outcome.nodes.items():
        if reasons := resolved.uses.blind_spots or resolved.uses.gaps:
            doubted[node_id] = item
            by_reason[bare_text(min(reasons))[:300].rstrip(".")].append(item.name)
    if doubted:
        above = _counts(_built_on(doubted, outcome))
        also = f" Built on them: {above}." if above else ""
        yield f"Not fully resolved: {_counts(doubted.values())}. lineage_coverage lists them.{also}"
    commonest = sorted(by_reason.items(), key=lambda pair: -len(pair[1]))
    yield from _some_lines([f"{_some(names, 2)}: {reason}." for reason, names in commonest], "reason")
    if (assumed := outcome.connections.assumed_dialects) and any("does not parse" in each for each in by_reason):
        yield f"  Where the tool tells no engine, SQL was read as {' or '.join(assumed)}. --dialect changes that."


def _built_on(node_ids: Collection[str], outcome: Outcome) -> Iterator[Item]:
    """The others that read these, at any distance."""
    readers = defaultdict(list)
    for node_id, (_, resolved) in outcome.nodes.items():
        for asset_id in resolved.uses.assets:
            readers[asset_id].append(node_id)
    waiting, seen = list(node_ids), set(node_ids)
    while waiting:
        for reader in readers[waiting.pop()]:
            if reader not in seen:
                seen.add(reader)
                waiting.append(reader)
                yield outcome.nodes[reader][0]


def _broken(outcome: Outcome) -> Iterator[str]:
    by_column = defaultdict(list)
    for item, resolved in outcome.nodes.values():
        for column in resolved.uses.missing:
            by_column[column].append(item.name)
    if by_column:
        yield f"Already broken: the graph's tables lack {counted(len(by_column), 'column')} that the tool names."
    lines = [f"{shown_column(column)}, in {_some(names, 3)}." for column, names in sorted(by_column.items())]
    yield from _some_lines(lines, "column")


def _tables(outcome: Outcome) -> Iterator[str]:
    groups: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for match in outcome.matches:
        groups[match.place.label, match.how].append(match)
    for (label, how), group in groups.items():
        names = list({each.relations: each.name for each in group}.values())  # a table may have several spellings
        tables = f"Connection {label}: {counted(len(names), 'table')}"
        options = Counter(filter(None, map(outcome.tables.option_for, group if how != "named" else ())))
        option = options.most_common(1)[0][0] if options else None
        if how == "unmatched":
            yield f"{tables} matched nothing in the graph: {_some(names)}."
        elif how == "by_name":
            yield f"{tables} matched by name alone, which is a guess: {_some(names)}."
        elif how == "ambiguous":
            yield f"{tables} matched several, so a change to any of those may break its charts."
            lines = [f"{each.name}: {_some([one.asset_id for one in each.relations])}." for each in group]
            yield from _some_lines(list(dict.fromkeys(lines)), "table")
        if option:
            yield f"  {_REMEDIES[how]} {option}"


def _options(outcome: Outcome) -> Iterator[str]:
    for label in outcome.connections.unused_options():
        yield f"Warning: no connection is named {label}. There are: {_some(outcome.connections.labels, 20) or 'none'}."


def _closed(content: Content, absent: set[str], before: int) -> Iterator[str]:
    if content.unlisted:
        yield f"The listing is partial, so nothing was closed, and {counted(len(absent), 'earlier node')} stayed."
        yield from _some_lines([f"{bare_text(each).rstrip('.')}." for each in content.unlisted], "reason")
    elif len(absent) > max(1, _MUCH * before):
        yield (
            f"Warning: {len(absent):,} of the {before:,} nodes of the last load are gone. If this account or export "
            "sees only some, `lineage withdraw` takes the load back."
        )
    elif absent:
        yield f"Closed {counted(len(absent), 'node')} that the tool no longer has."


def _some(names: Sequence[str], limit: int = _LISTED) -> str:
    return ", ".join(each[:100] for each in names[:limit]) + f" and {len(names) - limit:,} more" * (len(names) > limit)


def _some_lines(lines: Sequence[str], noun: str) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_LISTED])
    if lines[_LISTED:]:
        yield f"  And {counted(len(lines) - _LISTED, f'more {noun}')}."
