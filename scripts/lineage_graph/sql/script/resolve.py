"""Run each step's queries through the resolver, after the steps that give its tables their columns."""

from collections.abc import Sequence
from dataclasses import replace

from lineage_graph.names import unquote
from lineage_graph.sql.query.relation import CATALOGUED, UNKNOWN
from lineage_graph.sql.scheduler import break_cycles, run_in_order
from lineage_graph.sql.script.action import Query, spelled
from lineage_graph.sql.script.lineage import ColumnUse, Lineage
from lineage_graph.sql.script.statement_steps import Steps, of_change, of_query
from lineage_graph.sql.script.steps import Step
from lineage_graph.sql.script.tables import Tables
from lineage_graph.sql.script.templates import without_holes
from lineage_graph.sql.units import Analysis, Input, OutputColumn, ParseUnit, Schema, SchemaColumn, struct_type
from lineage_graph.sql.workers import Workers

_UNKNOWN = Schema((), UNKNOWN)


def resolve_steps(steps: Sequence[Step], tables: Tables, workers: Workers) -> dict[Step, Lineage]:
    """A step that cannot be resolved gets its `failure` set, and no lineage."""
    run = _Run(steps, tables)
    run_in_order(run.waits_for, run.units_of, run.finish, workers)
    return run.lineages


class _Run:
    def __init__(self, steps: Sequence[Step], tables: Tables) -> None:
        self._catalog, self._naming = tables.catalog, tables.naming
        self._altered = {step.target for step in steps if step.action.alters_columns}
        self._schemas: dict[Step, Schema] = {}
        self._filled: dict[tuple[Step, Query], list[str] | None] = {}
        self.lineages: dict[Step, Lineage] = {}
        listed = set(steps)
        self.waits_for = {step: set(step.creators.values()) & listed for step in steps}
        break_cycles(self.waits_for)

    def _schema(self, table: str, reader: Step) -> Schema:
        """A script's own query is newer than the catalog, which is newer than a list of columns."""
        creator, listed = reader.creators.get(table), self._catalog.find(table)
        if creator and not (listed and not creator.is_temporary and creator.action.keeps_existing):
            made = self._schemas.get(creator, _UNKNOWN) if creator in self.waits_for[reader] else _UNKNOWN
            made = replace(made, unlisted=UNKNOWN) if table in self._altered else made
            if made.unlisted != UNKNOWN or not listed or creator.is_temporary:
                return made
            return replace(self._catalogued(table), unlisted=UNKNOWN)
        return self._catalogued(table)

    def _catalogued(self, table: str) -> Schema:
        listed = self._catalog.find(table)
        if not listed or not listed.columns:
            return _UNKNOWN
        return Schema(tuple(SchemaColumn(name, struct_type(kind)) for name, kind in listed.columns), CATALOGUED)

    def _columns_filled(self, step: Step, query: Query) -> list[str] | None:
        """For a query that fills columns by position; None where the target's are unknown."""
        own = self._schema(step.target, step) if step.target and step.action.kind == "change" else _UNKNOWN
        if not query.columns:
            skipped = {self._naming.key(self._naming.part(*each)) for each in query.skips}
            listed = [each.name for each in own.columns if self._naming.key(each.name) not in skipped]
            return None if own.unlisted == UNKNOWN else listed
        spelling = {self._naming.key(each.name): each.name for each in own.columns}
        names = (self._naming.part(*each) for each in query.columns)
        return [spelling.get(self._naming.key(name), name) for name in names]

    def units_of(self, step: Step) -> list[ParseUnit]:
        return [] if step.failure else [unit for query in step.action.queries if (unit := self._unit(step, query))]

    def _unit(self, step: Step, query: Query) -> ParseUnit | None:
        names = self._filled[step, query] = self._columns_filled(step, query) if query.fills == "position" else None
        if query.sql is None:
            return None
        sql, engine = without_holes(query.sql), self._naming.engine
        if names:
            parts = (
                (name.upper() if engine == "snowflake" and name[0] != '"' else unquote(name), True) for name in names
            )
            sql = f"select * from ({sql}) as q ({', '.join(spelled((part,), engine) for part in parts)})"
        inputs = tuple(
            (name, Input(table, replace(self._schema(table, step), hidden=step.action.variables)))
            for name, table in step.tables.items()
        )
        # The engine has named a view's unnamed columns already.
        own = self._catalogued(step.target).columns if step.target and step.action.is_view else ()
        return ParseUnit(
            _label(step), engine, sql, "", "", True, (), inputs, default_schema=step.path[0], catalogued=own
        )

    def finish(self, step: Step, analyses: list[Analysis]) -> None:
        failures = (each.summary.reason for each in analyses if each.summary.status == "failed")
        step.failure = step.failure or next(failures, None)
        if step.failure:
            return
        total = self.lineages[step] = Lineage()
        remaining = iter(analyses)
        for query in step.action.queries:
            names, analysis = self._filled[step, query], None if query.sql is None else next(remaining)
            placed = _placed(_lineage(analysis, _label(step)) if analysis else Lineage(), step, query, names)
            placed.steps = _steps(analysis if placed.columns else None, step)
            total.add(placed)
            if step.action.kind == "create":
                declared = Schema(tuple(map(SchemaColumn, names or ())), None)
                made = analysis.summary.schema if analysis else declared
                self._schemas[step] = Schema(made.columns, UNKNOWN if made.unlisted == UNKNOWN else CATALOGUED)
        if step.has_holes:
            total.add(Lineage.guessed(total.inputs, "part of its SQL is filled in only when it runs"))
        if step.action.variables_may_be_columns and (
            unknown := [table for table in total.inputs if self._schema(table, step).unlisted == UNKNOWN]
        ):
            total.add(Lineage.guessed(unknown, "a variable may have the name of a column"))
        if step.hidden:
            total.add(Lineage.guessed(step.hidden, "it calls a function that reads tables"))


def _label(step: Step) -> str:
    """In place of a node id, so that a statement's target is an input like any other."""
    return f"the SQL of {step.place}"


def _steps(analysis: Analysis | None, step: Step) -> list[Steps]:
    """`analysis` is None for a query that fills no known column."""
    steps = of_query(analysis.steps if analysis else ())
    if step.action.kind == "change" and not step.action.only_adds:
        return [of_change(steps, step.place)]
    return [steps] if steps else []


def _lineage(analysis: Analysis, label: str) -> Lineage:
    lineage = Lineage(columns={each.name: each for each in analysis.columns})
    for edge in analysis.edges:
        table = edge.from_asset_id
        if edge.edge_type == "depends_on":
            lineage.inputs[table] = edge.evidence
        elif edge.edge_type != "reads" and table != label:
            ends = edge.from_node_id[len(table) + 1 :], edge.to_node_id[len(label) + 1 :] or None
            lineage.uses.append(
                ColumnUse(table, *ends, edge.edge_type, edge.detail, edge.evidence, edge.is_star, edge.drop_group)
            )
    lineage.opaque = lineage.inputs.keys() - {
        each.from_asset_id for each in analysis.edges if each.edge_type == "reads"
    }
    lineage.doubts = list(filter(None, [analysis.summary.reason]))
    return lineage


def _placed(lineage: Lineage, step: Step, query: Query, names: list[str] | None) -> Lineage:
    """Send a query's result where its statement sends it."""
    if step.target is None:
        return lineage.without_columns("result")
    if query.fills == "nothing":
        return lineage.without_columns("required")
    if query.fills == "position" and names is None:
        lineage.add(Lineage.guessed([step.target], "it is filled by position, and its columns are not known"))
        return lineage.without_columns("rows")
    lineage.columns = {name: OutputColumn(name, None, None, "parsed") for name in names or ()} | lineage.columns
    if step.action.kind == "change":
        # The target keeps a column that `*` no longer brings, and fails without one that is written.
        stars = [each.as_doubt() for each in lineage.uses if each.is_star]
        detail = "position" if names and not query.columns else "name"
        own = [ColumnUse(step.target, name, None, "required", detail) for name in lineage.columns]
        lineage.uses = [*(each._replace(is_star=False) for each in lineage.uses), *stars, *own]
        lineage.inputs.setdefault(step.target, "parsed")
    return lineage
