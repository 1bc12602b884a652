"""The tools. Each docstring is the description that the agent reads."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.types import CallToolResult, TextContent
from pydantic import Field

from lineage_graph.answers.answer import Answer, Content
from lineage_graph.errors import LineageError
from lineage_graph.mcp import digests, shapes
from lineage_graph.mcp.paging import compact_json, page_of
from lineage_graph.mcp.source import Source
from lineage_graph.report import Report

PAGE_BYTES = 2000
Name = Annotated[str, Field(description="A model, source.table, metric or dashboard, with or without .column.")]
Names = Annotated[str | list[str], Field(description="One name or several, such as fct_orders.net_revenue.")]
Cursor = Annotated[str | None, Field(description="For the next page: next_cursor, with the same other arguments.")]
MaxBytes = Annotated[int, Field(ge=1000, le=50000, description="The size of a page.")]
Since = Annotated[str, Field(description="A date, a UTC timestamp, or an age such as 7d or 12h.")]
FailOn = Annotated[str | list[str] | None, Field(description="Gate rules, such as may_break:high or tag:pii.")]
Accept = Annotated[str | list[str] | None, Field(description="Assets that the gate lets through.")]


class Tools:
    def __init__(self, source: Source) -> None:
        self._source = source

    def impact(
        self,
        select: Names,
        change: Literal["drop", "rename", "retype", "logic", "add", "rows", "timing"] = "drop",
        delay: Annotated[str | None, Field(description="For timing: how much later, such as 90m.")] = None,
        direction: Literal["downstream", "upstream"] = "downstream",
        as_of: Annotated[str | None, Field(description="Answer from the graph at this date or time.")] = None,
        cursor: Cursor = None,
        max_bytes: MaxBytes = PAGE_BYTES,
    ) -> Annotated[CallToolResult, shapes.ReportPage]:
        """Before you edit: what would a change to a table or a column break, in dbt and outside it? Gives the affected
        assets, worst first, each with its verdict, the reason and the file to edit. `totals` counts all pages.
        may_break means that the graph cannot tell, so check that asset. With direction=upstream, gives what it comes
        from and the likely causes of a fault."""
        question: dict[str, Any] = {"change": change, "delay": delay, "direction": direction, "as_of": as_of}
        return self._reply(lambda: self._source.graph.impact(select, **question), "impact", cursor, max_bytes)

    def diff(
        self,
        folder: Annotated[str | None, Field(description="dbt's target folder. Default: the project's own.")] = None,
        base: Annotated[str | None, Field(description="The merge base's target folder. Default: production.")] = None,
        fail_on: FailOn = None,
        accept: Accept = None,
        namespace: Annotated[str | None, Field(description="Only if the project was loaded with one.")] = None,
        cursor: Cursor = None,
        max_bytes: MaxBytes = PAGE_BYTES,
    ) -> Annotated[CallToolResult, shapes.ReportPage]:
        """After you edit: what do the working tree's changes break or alter? Run `dbt compile` first; a manifest that
        is older than the files is refused. Gives the changes, column by column, and the affected assets, worst first,
        with the file to repair. Repair, compile and call again until `totals` has no breaks, and check each may_break.
        rows_change and values_change fail nothing but alter data, and `new_tags` shows where PII would newly go: tell
        the user of both. Reads no data, and writes nothing."""
        options: dict[str, Any] = {"fail_on": fail_on, "accept": accept, "namespace": namespace}
        return self._reply(lambda: self._source.diff(folder, base, **options), "diff", cursor, max_bytes)

    def search(
        self,
        text: Annotated[str, Field(description="One or more words. All must match; typos are forgiven.")],
        node_type: Annotated[str | list[str] | None, Field(description="Such as model, column or dashboard.")] = None,
        cursor: Cursor = None,
        max_bytes: MaxBytes = PAGE_BYTES,
    ) -> Annotated[CallToolResult, shapes.SearchPage]:
        """Find tables, columns, metrics and dashboards by name, description, tag or owner, best first. Use it when you
        do not know the exact name; the other tools accept each `name` that it gives."""
        question: dict[str, Any] = {"node_type": node_type or (), "limit": None}
        return self._reply(lambda: self._source.graph.search(text, **question), "search", cursor, max_bytes)

    def show(
        self, name: Name, cursor: Cursor = None, max_bytes: MaxBytes = PAGE_BYTES
    ) -> Annotated[CallToolResult, shapes.ShowPage]:
        """Describe one table, column or other asset: its file, description, columns and types, tags, owners, use, tests
        and direct neighbours. For what a change to it would break, use impact."""
        return self._reply(lambda: self._source.graph.show(name), "show", cursor, max_bytes)

    def explain(
        self,
        name: Name,
        depth: Annotated[int | None, Field(ge=1, description="Follow only this many assets back.")] = None,
        since: Since = "30d",
        cursor: Cursor = None,
        max_bytes: MaxBytes = PAGE_BYTES,
    ) -> Annotated[CallToolResult, shapes.ExplainPage]:
        """How is a column or a metric computed? `trail` has each expression and its file, nearest first, back to the
        sources; `rows` has the joins, filters and grouping on the way; `changes` has what changed there lately. Use it
        when a number looks wrong, in place of reading every upstream model."""
        question: dict[str, Any] = {"depth": depth, "since": since}
        return self._reply(lambda: self._source.graph.explain(name, **question), "explain", cursor, max_bytes)

    def changes(
        self, since: Since = "7d", select: Names | None = None, cursor: Cursor = None, max_bytes: MaxBytes = PAGE_BYTES
    ) -> Annotated[CallToolResult, shapes.ChangesPage]:
        """What changed in production, newest first: assets and columns added, removed, retyped or redefined, with old
        and new values. `select` may name something that was removed. For your own edits, use diff."""
        return self._reply(lambda: self._source.graph.changes(since, select or ()), "changes", cursor, max_bytes)

    def tags(
        self,
        select: Annotated[str | list[str] | None, Field(description="Tags such as pii, or tagged columns.")] = None,
        cursor: Cursor = None,
        max_bytes: MaxBytes = PAGE_BYTES,
    ) -> Annotated[CallToolResult, shapes.TagsPage]:
        """Where do tagged values, such as PII, end up? `ends` are the dashboards, syncs and metrics that they reach,
        and `tables` hold them on the way. Without `select`, sums up every tag."""
        return self._reply(lambda: self._source.graph.tags(select or ()), "tags", cursor, max_bytes)

    def unused(
        self, select: Names | None = None, cursor: Cursor = None, max_bytes: MaxBytes = PAGE_BYTES
    ) -> Annotated[CallToolResult, shapes.UnusedPage]:
        """What could be deleted? Gives the tables and columns that lead to nothing that people use, in the order in
        which to delete them, with what keeps each from being safe. For a name that must stay, `kept` says why. Ask the
        user before you delete one whose confidence is not safe, and call diff afterwards."""
        return self._reply(lambda: self._source.graph.unused(select or ()), "unused", cursor, max_bytes)

    def _reply(self, ask: Callable[[], Answer | Report], tool: str, cursor: str | None, size: int) -> CallToolResult:
        digest, shape = ANSWERS[tool]
        try:
            with self._source.turn():
                found = ask()
            page = page_of(digest(found.to_dict()), shape, cursor, size)
        except LineageError as error:
            return CallToolResult(content=[TextContent(text=str(error))], is_error=True)
        return CallToolResult(content=[TextContent(text=compact_json(page))], structured_content=page)


ANSWERS: dict[str, tuple[Callable[[Content], Content], type]] = {
    "impact": (digests.of_report, shapes.ReportPage),
    "diff": (digests.of_report, shapes.ReportPage),
    "search": (digests.of_search, shapes.SearchPage),
    "show": (digests.of_show, shapes.ShowPage),
    "explain": (digests.of_explain, shapes.ExplainPage),
    "changes": (digests.of_changes, shapes.ChangesPage),
    "tags": (digests.of_tags, shapes.TagsPage),
    "unused": (digests.of_unused, shapes.UnusedPage),
}
