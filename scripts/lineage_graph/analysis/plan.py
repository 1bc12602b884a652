"""Decide what each resource's analysis reads, and so in which order they can run."""

import re
from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from lineage_graph.analysis.compiled_sql import CompiledSql
from lineage_graph.analysis.config_rules import ConfigRules, documented_columns
from lineage_graph.analysis.implied_sql import ImpliedQuery, implied_test, placeholder
from lineage_graph.analysis.job import Job, SchemaColumn, struct_type
from lineage_graph.analysis.semantic_layer import SemanticLayer
from lineage_graph.feeds.dbt.macros import Macros
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import RELATION_TYPES, Resource
from lineage_graph.names import quote, split_name, unquote

_SEMANTIC = ("semantic_model", "metric", "saved_query")
_WITH_SQL = ("model", "snapshot", "test", "analysis")
_NOT_COMPILED = ("not_compiled", "the manifest has no compiled SQL for it")
# Run on lower-case SQL without its quotes.
_QUALIFIED = re.compile(r"\.([\w$]+)")
_CTE_BODY = re.compile(r"\s*(?:\([^()]*\)\s*|(?<=\s))as\s*(?:not\s+)?(?:materialized\s*)?\(")
_COMMENT = re.compile(r"('[^']*')|--[^\n]*|/\*.*?\*/", re.DOTALL)
_FROM, _JOIN = (re.compile(rf"{word}\s+([\w$]++)(?!\.)") for word in ("from", "join"))  # quicker apart


@dataclass(slots=True)
class Step:
    """A job, less the columns of its inputs."""

    resource: Resource
    job: Job
    tables: dict[str, Resource]  # by the key of the name that the SQL uses
    after: set[str]  # the unique_ids whose analysis it waits for


def catalogued(resource: Resource) -> tuple[SchemaColumn, ...]:
    return tuple(SchemaColumn(name, struct_type(kind)) for name, kind in resource.catalog)


def documented(resource: Resource, project: Project) -> tuple[SchemaColumn, ...]:
    typed = (project.naming.written_part(name) for name in resource.config.get("column_types") or ())
    return tuple(SchemaColumn(name, None, True) for name in (*documented_columns(resource, project.naming), *typed))


def plan(project: Project) -> dict[str, Step]:
    planner = _Planner(project)
    with_code = (each for each in project.resources.values() if each.kind in _WITH_SQL + _SEMANTIC)
    steps = {each.unique_id: planner.step(each) for each in with_code}
    for step in steps.values():
        step.after = {parent.unique_id for parent in step.resource.parents if parent.unique_id in steps}
    _drop_cycles(steps)
    for unique_id, step in steps.items():
        for table in step.tables.values():
            # Hard-coded names, and sources that a model builds, can form cycles that refs cannot.
            is_new = table.unique_id in steps and table.unique_id not in step.after
            if is_new and not _waits_for(table.unique_id, unique_id, steps):
                step.after.add(table.unique_id)
    return steps


def _drop_cycles(steps: dict[str, Step]) -> None:
    """`dbt parse` writes a manifest even where refs form a cycle."""
    while True:
        try:
            TopologicalSorter({uid: sorted(step.after) for uid, step in steps.items()}).prepare()
            return
        except CycleError as error:
            first, second = error.args[1][:2]
            steps[second].after.discard(first)


def _waits_for(start: str, goal: str, steps: dict[str, Step]) -> bool:
    seen, pending = {start}, [start]
    while pending and goal not in seen:
        fresh = steps[pending.pop()].after - seen
        seen |= fresh
        pending += fresh
    return goal in seen


class _Planner:
    def __init__(self, project: Project) -> None:
        self._project, self._naming = project, project.naming
        self._sql = CompiledSql(project)
        self._macros = Macros(project.artifacts.manifest)
        self._rules = ConfigRules(project, self._macros)
        self._semantic = SemanticLayer(project)
        self._by_table_name: dict[str, list[tuple[str, Resource]]] = defaultdict(list)  # with the schema's name
        for node_id, resource in sorted(project.producers.items()):
            if node_id != resource.unique_id:
                *_, schema, name = ["", *(unquote(part).lower() for part in _id_parts(node_id))]
                self._by_table_name[name].append((schema, resource))

    def step(self, resource: Resource) -> Step:
        sql = None if resource.is_python or resource.kind in _SEMANTIC else self._sql.of(resource)
        implied, rules = self._implied(resource, sql), self._rules.of(resource)
        unread = None
        if resource.is_python:
            unread = ("python", "it is a Python model")
        elif sql is None and not (implied and implied.is_complete):
            unread = (
                ("partial", "some of its measures or dimensions were not found")
                if resource.kind in _SEMANTIC
                else _NOT_COMPILED
            )
        tables = {self._name(each): self._project.producers[each.node_id] for each in resource.parents}
        if implied:
            tables = {self._placeholder(each): self._project.producers[each.node_id] for each in implied.tables}
        elif sql:
            tables = self._hard_coded(sql, resource) | tables
            hooked = {
                name: t
                for use in rules.uses
                if use.detail == "hook"
                for name, t in self._hard_coded(use.text, resource).items()
            }
            rules = rules._replace(hooked=tuple(sorted({each.node_id for each in hooked.values()})))
            tables = hooked | tables
        job = Job(
            node_id=resource.node_id,
            engine=self._naming.engine,
            sql=implied.sql if implied else sql,
            code_hash=resource.code_hash,
            macro_hash=self._macros.hash(resource.raw_code),
            has_columns=resource.kind in RELATION_TYPES,
            parents=tuple(each.node_id for each in resource.parents),
            inputs=(),
            default_schema=self._default_schema(resource),
            catalogued=catalogued(resource),
            rules=rules,
            indirect=tuple(sorted(_beneath(resource))) if resource.kind in _SEMANTIC else (),
            unread=unread,
        )
        return Step(resource, job, tables, set())

    def _implied(self, resource: Resource, sql: str | None) -> ImpliedQuery | None:
        if resource.kind in _SEMANTIC:
            return self._semantic.query(resource)
        return implied_test(resource, sql) if resource.kind == "test" else None

    def _name(self, table: Resource) -> str:
        if table.is_ephemeral:
            return self._naming.relation_key(self._naming.written_part(self._sql.cte_name(table)))
        return (
            self._placeholder(table) if table.node_id == table.unique_id else self._naming.relation_key(table.node_id)
        )

    def _placeholder(self, table: Resource) -> str:
        return self._naming.relation_key(placeholder(table))

    def _default_schema(self, resource: Resource) -> tuple[str, ...]:
        placed = next((each for each in (resource, *resource.parents) if each.node_id != each.unique_id), None)
        if placed:
            return tuple(_id_parts(placed.node_id)[:-1])
        names = filter(None, (resource.node.get("database"), resource.node.get("schema")))
        return tuple(self._naming.relation_id([(name, self._naming.engine != "snowflake")]) for name in names)

    def _hard_coded(self, sql: str, resource: Resource) -> dict[str, Resource]:
        """The project's tables that the text seems to name without a ref, its own included. Extras do no harm."""
        text = sql.lower().replace('"', "").replace("`", "")
        index = self._by_table_name
        found: dict[str, Resource] = {}
        for name in sorted(index.keys() & _QUALIFIED.findall(text)):
            found |= {self._name(table): table for schema, table in index[name] if f"{schema}.{name}" in text}
        short = index.keys() & (_FROM.findall(text) + _JOIN.findall(text))
        code = _COMMENT.sub(lambda match: match[1] or " ", text) if short else ""
        for name in sorted(name for name in short if not _is_cte(name, code)):
            # The search path is unknown: take the reader's own schema, else the only table of that name.
            near = [t for _, t in index[name] if _id_parts(t.node_id)[:-1] == list(self._default_schema(resource))]
            for table in near or [t for _, t in index[name] if len(index[name]) == 1]:
                found[self._naming.relation_key(_id_parts(table.node_id)[-1])] = table
        if resource.config.get("materialized") == "incremental":
            found[self._name(resource)] = resource
        return found


def _is_cte(name: str, code: str) -> bool:
    at = code.find(name)
    while at >= 0:
        if _CTE_BODY.match(code, at + len(name)) and code[:at].rstrip().endswith(("with", "recursive", ",")):
            return True
        at = code.find(name, at + 1)
    return False


def _id_parts(node_id: str) -> list[str]:
    if '"' not in node_id:
        return node_id.split(".")
    return [quote(text) if quoted else text for text, quoted in split_name(node_id) or ()]


def _beneath(resource: Resource) -> set[str]:
    """The node ids that a semantic resource reaches through its own kind."""
    found, pending = set(), [resource]
    while pending:
        fresh = [parent for parent in pending.pop().parents if parent.node_id not in found]
        found |= {parent.node_id for parent in fresh}
        pending += [parent for parent in fresh if parent.kind in _SEMANTIC]
    return found
