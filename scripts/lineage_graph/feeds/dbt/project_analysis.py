"""Analyse a project in dependency order, so that each model sees the columns its inputs now have."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from lineage_graph.feeds.dbt.hard_coded import TableIndex
from lineage_graph.feeds.dbt.plan import Step, catalogued, documented, match_unresolved_tables, plan
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import Resource
from lineage_graph.hashing import content_hash
from lineage_graph.names import id_parts
from lineage_graph.sql.scheduler import run_in_order
from lineage_graph.sql.steps.stored import StepInputs, with_inputs
from lineage_graph.sql.units import Analysis, Input, ParseUnit, Schema, SchemaColumn, Summary
from lineage_graph.sql.unread import described_schema
from lineage_graph.sql.workers import Workers
from lineage_graph.version import resolver_version


@dataclass
class Results:
    hashes: dict[str, str] = field(default_factory=dict)  # each unique_id's analysis
    summaries: dict[str, Summary] = field(default_factory=dict)  # by hash
    fresh: dict[str, tuple[Resource, Analysis]] = field(default_factory=dict)  # by hash: those not known before

    def summary(self, unique_id: str) -> Summary:
        return self.summaries[self.hashes[unique_id]]


def analyse_project(project: Project, workers: Workers, known: Mapping[str, str] | None = None) -> Results:
    """`known` holds earlier summaries by hash, as JSON; a unit with the same SQL and inputs is not run again."""
    return Run(project, workers, known or {}).finish()


class Run:
    def __init__(self, project: Project, workers: Workers, known: Mapping[str, str]) -> None:
        self.project, self.workers, self.results, self._known = project, workers, Results(), known
        self._index = TableIndex(project)
        self.steps = plan(project, self._index)
        self.discovered: dict[str, dict[str, str]] = defaultdict(dict)  # by node id, then by key
        self._described: dict[str, Schema] = {}
        self._interrupted: dict[str, str] = {}

    def finish(self) -> Results:
        """A column that one reader names is there for every other reader too, so go round again with it."""
        while True:
            self._described.clear()
            run_in_order(
                {uid: step.after for uid, step in self.steps.items()}, self._units_of, self._keep, self.workers
            )
            if not (self.learn_tables() or self.learn_columns()):
                return self.results

    def known_summary(self, step: Step, unit: ParseUnit, digest: str) -> Summary | None:
        return Summary.from_json(self._known[digest]) if digest in self._known else None

    def _units_of(self, unique_id: str) -> list[ParseUnit]:
        """None, where its analysis is known."""
        results, step = self.results, self.steps[unique_id]
        unit = self._unit(step)
        digest = content_hash([resolver_version(), self.project.namespace, unique_id, unit.to_json().decode()])
        digest = results.hashes[unique_id] = self._interrupted.get(digest, digest)
        if digest not in results.summaries and (summary := self.known_summary(step, unit, digest)):
            results.summaries[digest] = summary
        return [] if digest in results.summaries else [unit]

    def _keep(self, unique_id: str, analyses: list[Analysis]) -> None:
        results = self.results
        for analysis in analyses:
            digest = results.hashes[unique_id]
            if analysis.was_interrupted:  # under another hash, so that the next load tries again
                self._interrupted[digest] = content_hash([digest, analysis.summary.reason])
                digest = results.hashes[unique_id] = self._interrupted[digest]
            if self.project.namespace:
                analysis.steps = with_inputs(analysis.steps, self._with_namespace)
            results.summaries[digest] = analysis.summary
            results.fresh[digest] = self.steps[unique_id].resource, analysis

    def _with_namespace(self, _: object, inputs: StepInputs) -> StepInputs:
        """An ephemeral and its columns have none."""
        project = self.project
        prefixes = (project.prefix(each) and project.prefix(".".join(id_parts(each)[:-1])) for each in inputs.nodes)
        return inputs._replace(nodes=[prefix + each for prefix, each in zip(prefixes, inputs.nodes, strict=True)])

    def learn_tables(self) -> bool:
        """Only parsing tells a table's short name from a CTE's. Returns whether any was one of the project's."""
        named = ((step, self.results.summary(unique_id).unresolved_tables) for unique_id, step in self.steps.items())
        return sum(match_unresolved_tables(step, names, self.steps, self._index) for step, names in named if names) > 0

    def learn_columns(self) -> bool:
        """Trace each column that a reader named up through `*`. Returns whether any was new."""
        pending = sorted(
            {column for uid in self.steps for column in self.results.summary(uid).discovered}, reverse=True
        )
        learned = False
        while pending:
            table, name = pending.pop()
            producer, key = self.project.producers.get(table), self.project.naming.key(name)
            if producer is None or key in self.discovered[table]:
                continue
            self.discovered[table][key], learned = name, True
            if producer.unique_id in self.steps:
                pending += [(source, name) for source in self.results.summary(producer.unique_id).schema.passes]
        return learned

    def _unit(self, step: Step) -> ParseUnit:
        inputs = tuple((name, Input(table.node_id, self.schema_of(table, step))) for name, table in step.tables.items())
        expected = self._expected(step.resource) if step.unit.has_columns else ()
        return step.unit._replace(inputs=inputs, expected=expected)

    def schema_of(self, table: Resource, reader: Step) -> Schema:
        if table.unique_id in reader.after:
            return self.results.summary(table.unique_id).schema
        if table.node_id not in self._described:
            self._described[table.node_id] = described_schema(
                catalogued(table), self._expected(table), self.project.naming
            )
        return self._described[table.node_id]

    def _expected(self, resource: Resource) -> tuple[SchemaColumn, ...]:
        key_of = self.project.naming.key
        named = dict(self.discovered.get(resource.node_id, {}))
        listed = () if resource.catalog else documented(resource, self.project)
        confirmed = [each._replace(is_guess=False) if named.pop(key_of(each.name), None) else each for each in listed]
        return (*confirmed, *(SchemaColumn(name) for _, name in sorted(named.items())))
