"""Decide what each resource's analysis reads, and so in which order they can run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lineage_graph.feeds.dbt.compiled_sql import CompiledSql, is_placeholder_sql
from lineage_graph.feeds.dbt.config_rules import ConfigRules, documented_columns
from lineage_graph.feeds.dbt.hard_coded import TableIndex
from lineage_graph.feeds.dbt.implied_sql import ImpliedQuery, implied_test, placeholder
from lineage_graph.feeds.dbt.incremental import forms_of
from lineage_graph.feeds.dbt.macros import Macros
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import RELATION_TYPES, Resource
from lineage_graph.feeds.dbt.semantic_layer import SemanticLayer
from lineage_graph.feeds.dbt.stated_steps import storage_steps
from lineage_graph.names import id_parts, naming_for, unquote
from lineage_graph.redaction import is_secret_name
from lineage_graph.sql.scheduler import break_cycles
from lineage_graph.sql.units import Forms, ParseUnit, SchemaColumn, named_tuples, struct_type
from lineage_graph.sql.unread import short_names

_SEMANTIC = ("semantic_model", "metric", "saved_query")
_WITH_SQL = ("model", "snapshot", "test", "analysis")
_NOT_COMPILED = ("not_compiled", "the manifest has no compiled SQL for it")
PLACEHOLDER = ("not_compiled", "it compiled to a placeholder, since a macro found no table to inspect")


@dataclass(slots=True)
class Step:
    """A unit, less the columns of its inputs."""

    resource: Resource
    unit: ParseUnit
    tables: dict[str, Resource]  # by the key of the name that the SQL uses
    after: set[str]  # the unique_ids whose analysis it waits for


def catalogued(resource: Resource) -> tuple[SchemaColumn, ...]:
    return named_tuples(SchemaColumn, [(name, struct_type(kind), False) for name, kind in resource.catalog])


def documented(resource: Resource, project: Project) -> tuple[SchemaColumn, ...]:
    typed = (project.naming.written_part(name) for name in resource.config.get("column_types") or ())
    return tuple(SchemaColumn(name, None, True) for name in (*documented_columns(resource, project.naming), *typed))


def plan(project: Project, index: TableIndex) -> dict[str, Step]:
    planner = _Planner(project, index)
    with_code = (each for each in project.resources.values() if each.kind in _WITH_SQL + _SEMANTIC)
    steps = {each.unique_id: planner.step(each) for each in with_code}
    for step in steps.values():
        step.after = {parent.unique_id for parent in step.resource.parents if parent.unique_id in steps}
    break_cycles({uid: step.after for uid, step in steps.items()})  # `dbt parse` writes a manifest even with one
    for step in steps.values():
        _wait_for_tables(step, steps)
    return steps


def match_unresolved_tables(step: Step, names: Iterable[str], steps: dict[str, Step], index: TableIndex) -> bool:
    """Give a step the project's tables that it named by short names. Returns whether any was new."""
    key_of, count = naming_for(step.unit.engine).relation_key, len(step.tables)
    for name in names:
        if key_of(name) not in step.tables and (table := index.meant_by(name, step.unit.default_schema)):
            step.tables[key_of(name)] = table
    _wait_for_tables(step, steps)
    return len(step.tables) > count


def _wait_for_tables(step: Step, steps: dict[str, Step]) -> None:
    """Hard-coded names, and sources that a model builds, can form cycles that refs cannot."""
    for table in step.tables.values():
        is_new = table.unique_id in steps and table.unique_id not in step.after
        if is_new and not _waits_for(table.unique_id, step.resource.unique_id, steps):
            step.after.add(table.unique_id)


def _waits_for(start: str, goal: str, steps: dict[str, Step]) -> bool:
    seen, pending = {start}, [start]
    while pending and goal not in seen:
        fresh = steps[pending.pop()].after - seen
        seen |= fresh
        pending += fresh
    return goal in seen


class _Planner:
    def __init__(self, project: Project, index: TableIndex) -> None:
        self._project, self._naming = project, project.naming
        self._sql = CompiledSql(project)
        self._macros = Macros(project.artifacts.manifest)
        self._rules = ConfigRules(project, self._macros)
        self._semantic = SemanticLayer(project)
        self._index = index

    def step(self, resource: Resource) -> Step:
        sql = None if resource.is_python or resource.kind in _SEMANTIC else self._sql.of(resource)
        is_placeholder = bool(sql and is_placeholder_sql(sql))
        sql = None if is_placeholder else sql
        implied, rules = self._implied(resource, sql), self._rules.of(resource)
        unread = None
        if resource.is_python:
            unread = ("python", "it is a Python model")
        elif sql is None and not (implied and implied.is_complete):
            unread = (
                ("partial", "some of its measures or dimensions were not found")
                if resource.kind in _SEMANTIC
                else (PLACEHOLDER if is_placeholder else _NOT_COMPILED)
            )
        is_incremental = resource.config.get("materialized") == "incremental"
        named = [*resource.parents, *[resource] * is_incremental]
        tables = {name: self._project.producers[each.node_id] for each in named for name in self._names(each)}
        if implied:
            tables = {self._placeholder(each): self._project.producers[each.node_id] for each in implied.tables}
        elif sql:
            hooked = [table for use in rules.uses if use.detail == "hook" for table in self._hooked(use.text, resource)]
            rules = rules._replace(hooked=tuple(sorted({each.node_id for each in hooked})))
            tables = {self._names(each)[0]: each for each in (*hooked, *self._index.qualified_in(sql))} | tables
        unit = ParseUnit(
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
            spellings=_spellings(resource),
            forms=forms_of(resource, sql, self._macros) if is_incremental and sql else Forms(),
            stated_steps=self._semantic.steps(resource)
            if resource.kind in _SEMANTIC
            else storage_steps(resource, rules),
            own_code=self._code_with_secrets(resource) if resource.kind in RELATION_TYPES else None,
        )
        return Step(resource, unit, tables, set())

    def _code_with_secrets(self, resource: Resource) -> str | None:
        code = resource.raw_code + self._macros.code(resource.raw_code)
        names = re.findall(r"""var\(\s*['"]([^'"]+)""", code)
        return code if "env_var" in code or any(map(is_secret_name, names)) else None

    def _implied(self, resource: Resource, sql: str | None) -> ImpliedQuery | None:
        if resource.kind in _SEMANTIC:
            return self._semantic.query(resource)
        return implied_test(resource, sql) if resource.kind == "test" else None

    def _names(self, table: Resource) -> list[str]:
        if table.is_ephemeral:
            return [self._naming.relation_key(self._naming.written_part(self._sql.cte_name(table)))]
        if table.node_id == table.unique_id:
            return [self._placeholder(table)]
        return [self._naming.relation_key(node_id) for node_id in (table.node_id, *table.other_ids)]

    def _placeholder(self, table: Resource) -> str:
        return self._naming.relation_key(placeholder(table))

    def _default_schema(self, resource: Resource) -> tuple[str, ...]:
        placed = next((each for each in (resource, *resource.parents) if each.node_id != each.unique_id), None)
        if placed:
            return tuple(id_parts(placed.node_id)[:-1])
        names = filter(None, (resource.node.get("database"), resource.node.get("schema")))
        return tuple(self._naming.relation_id([(name, self._naming.engine != "snowflake")]) for name in names)

    def _hooked(self, code: str, resource: Resource) -> list[Resource]:
        short = (self._index.meant_by(name, self._default_schema(resource)) for name in short_names(code))
        return [*self._index.qualified_in(code), *filter(None, short)]


def _spellings(resource: Resource) -> tuple[tuple[str, str], ...]:
    """Longest first, since one name may begin another."""
    named = (resource, *resource.parents)
    pairs = {(name, each.unique_id) for each in named if (name := each.node.get("relation_name"))}
    # Deferred to production, the SQL has names that the manifest does not.
    pairs |= {
        (name, each.unique_id) for each in resource.parents if each.other_ids for name in _renderings(each.node_id)
    }
    return tuple(sorted(pairs, key=lambda pair: (-len(pair[0]), pair)))


def _renderings(node_id: str) -> list[str]:
    *place, name = map(unquote, id_parts(node_id))
    quoted = [".".join(f"{mark}{part}{mark}" for part in (*place, name)) for mark in '"`']
    return [
        *quoted,
        ".".join(f"[{part}]" for part in (*place, name)),
        node_id,
        ".".join([*map(str.upper, place), name]),
    ]


def _beneath(resource: Resource) -> set[str]:
    """The node ids that a semantic resource reaches through its own kind."""
    found, pending = set(), [resource]
    while pending:
        fresh = [parent for parent in pending.pop().parents if parent.node_id not in found]
        found |= {parent.node_id for parent in fresh}
        pending += [parent for parent in fresh if parent.kind in _SEMANTIC]
    return found
