"""What one dataset, chart, field or dashboard uses and gives."""

from collections.abc import Sequence
from typing import Protocol

from lineage_graph.feeds.bi.content import Chart, Dashboard, Dataset, Field, Item
from lineage_graph.feeds.bi.formulas import Formulas, Known, Value
from lineage_graph.feeds.bi.outputs import Output, Resolved
from lineage_graph.feeds.bi.reads import MAX_STEPS, Reads
from lineage_graph.feeds.bi.relations import Ref
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.feeds.bi.uses import Flow, Rows, Uses, one_of_flows
from lineage_graph.hashing import content_hash
from lineage_graph.sql.script.statement_steps import appended, combined
from lineage_graph.sql.steps.drafts import Numbers, listed


class KnownDatasets(Known, Protocol):
    def own_tables(self, dataset: Dataset) -> Rows: ...

    def query(self, dataset: Dataset, sql: str, uses: Uses) -> Resolved | None: ...

    def behind(self, asset_id: str) -> tuple[str, ...]: ...

    def name_of(self, asset_id: str) -> str: ...


class Items:
    def __init__(self, known: KnownDatasets, texts: Texts) -> None:
        self._known, self._formulas = known, Formulas(known, texts)

    def dataset(self, dataset: Dataset) -> Resolved:
        resolved = self._of_queries(dataset)
        uses, reads = resolved.uses, Reads(resolved, self._formulas)
        for key in dataset.datasets:
            uses.read_rows(self._known.rows(key, uses))
        if any(dataset.tables) and not any(each.role in ("shown", "group") for each in dataset.reads):
            flows, resolved.is_open = self._formulas.all_columns(dataset.key, uses)
            reads.add_star(flows)
        uses.read_rows(self._known.own_tables(dataset) if dataset.tables else ())
        for read in dataset.reads:
            reads.add(read)
        if not (uses.assets or dataset.queries or dataset.reads or dataset.gaps or isinstance(dataset, Chart)):
            uses.blind_spots = uses.blind_spots or {"the tool does not say where its rows come from"}
        self._settle(dataset, uses)
        resolved.is_open |= bool(dataset.gaps or uses.blind_spots)
        resolved.steps = appended(resolved.steps, reads.steps(self._names(uses)))
        return resolved

    def value_of(self, field: Field) -> Value:
        value = self._formulas.value(field.formula, field.name)
        for key in field.datasets:
            value.uses.read_rows(self._known.rows(key, value.uses))
        for gap in field.gaps:
            value.uses.doubt(gap)
        if field.datasets and value.uses.assets:  # else its gaps fall on each chart's own datasets
            self._spread_doubt(value.uses)
        return value

    def field(self, value: Value) -> Resolved:
        resolved, numbers = Resolved(result=value.flows), Numbers(MAX_STEPS)
        resolved.uses.add(value.uses)
        self._spread_doubt(resolved.uses)
        numbers.add_values(value.steps)
        resolved.steps = list(listed(None, numbers, numbers, {}))
        return resolved

    def dashboard(self, dashboard: Dashboard) -> Resolved:
        resolved = Resolved()
        uses, reads = resolved.uses, Reads(resolved, self._formulas)
        for key in dashboard.charts:
            uses.read_rows(rows := self._known.rows(key, uses))
            shown = (Ref(chart.asset_id, name) for chart in rows for name in chart.columns)
            resolved.result |= dict.fromkeys(shown, Flow("listed", True))
        for read in dashboard.reads:
            reads.add(read, has_columns=False)
        self._settle(dashboard, uses)
        resolved.steps = reads.steps(self._names(uses))
        return resolved

    def _of_queries(self, dataset: Dataset) -> Resolved:
        """A copy, since datasets with the same SQL share its analysis."""
        resolved = Resolved()
        found = (self._known.query(dataset, sql, resolved.uses) for sql in dict.fromkeys(dataset.queries))
        branches = [each for each in found if each]
        resolved.uses.add_one_of([each.uses for each in branches])
        gone = set().union(*(each.uses.missing for each in branches)) - resolved.uses.missing
        for name in dict.fromkeys(name for each in branches for name in each.outputs):
            outputs = [each.outputs[name] for each in branches if name in each.outputs]
            resolved.outputs[name] = _one_of(outputs, gone)
        resolved.is_open = any(each.is_open for each in branches)
        resolved.behind = tuple(asset_id for each in branches for asset_id in each.behind)
        resolved.steps = combined([tuple(each.steps) for each in branches if each.steps], "one branch of a template")
        return resolved

    def _settle(self, item: Item, uses: Uses) -> None:
        for gap in item.gaps:
            uses.doubt(gap)
        self._spread_doubt(uses)

    def _spread_doubt(self, uses: Uses) -> None:
        """A gap that names no dataset is of all that its holder has. With none, it could be of any table."""
        if uses.doubts_all and not uses.assets:
            uses.blind_spots |= uses.gaps
        for asset_id in list(uses.assets) if uses.doubts_all else ():
            for each in (asset_id, *self._known.behind(asset_id)):
                uses.read(each, False)
                uses.opaque.add(each)
        uses.doubts_all = False

    def _names(self, uses: Uses) -> dict[str, str]:
        return {asset_id: self._known.name_of(asset_id) for asset_id in uses.assets}


def _one_of(outputs: Sequence[Output], gone: set[Ref]) -> Output:
    flows = {ref: flow for ref, flow in one_of_flows([each.flows for each in outputs]).items() if ref not in gone}
    digest = content_hash(each.logic_hash for each in outputs)
    return Output(flows, outputs[0].expression, digest, any(each.is_certain for each in outputs))
