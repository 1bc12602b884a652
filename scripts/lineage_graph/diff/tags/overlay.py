"""Lay one compiled project over the stored flows."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from lineage_graph.diff.state import BUILT, Side, State
from lineage_graph.diff.tags.flows import Flows, Statement, Step, step_of
from lineage_graph.feeds.dbt.annotations import tag_settings
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import RELATION_TYPES
from lineage_graph.feeds.dbt.settings import ProjectSettings
from lineage_graph.feeds.dbt.snapshot import exposure_rows
from lineage_graph.names import unquote
from lineage_graph.store.macros import Macros


def overlaid(flows: Flows, before: Side, after: Side, project: Project) -> Flows:
    """What was not read again for `after` keeps the steps that it had."""
    new = replace(flows, types=dict(flows.types), columns=dict(flows.columns), steps=dict(flows.steps))
    kept = {state.node_id for state in after.values()}
    for state in before.values():
        if state.node_id not in kept and state.kind != "source":
            new.steps.pop(project.graph_id(state.node_id), None)
    for state in after.values():
        new.types.setdefault(project.graph_id(state.node_id), state.kind)
    has_all_columns = {state.node_id for state in after.values() if state.has_all_columns}
    for state in after.values():
        asset_id = project.graph_id(state.node_id)
        if state.analysis or state.has_own_columns or asset_id not in flows.types:
            names = state.columns if state.kind in RELATION_TYPES else ()
            new.columns[asset_id] = [f"{asset_id}.{name}" for name in names]
        if state.analysis:
            new.steps[asset_id] = [*_reported(flows, asset_id), *_analysed_steps(state, project, new.types)]
    grown = {each for each, ids in new.columns.items() if set(ids).difference(flows.columns.get(each, ()))}
    known = {column for ids in flows.columns.values() for column in ids}
    for unique_id, state in after.items():
        asset_id, old = project.graph_id(state.node_id), before.get(unique_id)
        if old and _is_broken_by_inputs(old, state, has_all_columns):
            # The name that it misses was guessed to come from any column. It can only mean what it meant before.
            sure = (each for each in new.steps[asset_id] if not each.is_doubt)
            fresh = (each for each in sure if not (each.is_guess and each.from_id in known))
            new.steps[asset_id] = [*flows.steps.get(asset_id, ()), *fresh]
        elif state.kind == "exposure" and not (old and old.declaration_hash == state.declaration_hash):
            new.steps[asset_id] = [*_reported(flows, asset_id), *_listed_steps(state, project, new)]
        elif state.kind == "exposure" and grown.intersection(map(project.graph_id, state.parents)):
            # A name that it lists may now mean a new column too.
            listed = (each for each in _listed_steps(state, project, new) if not each.is_doubt)
            new.steps[asset_id] = [*flows.steps.get(asset_id, ()), *listed]
        elif state.kind == "source" and old and state.own_id and state.own_id != old.own_id:
            # It keeps its id in a diff, though it now names another table.
            moved = Step(project.graph_id(state.own_id), asset_id, is_doubt=True)
            new.steps[asset_id] = [*new.steps.get(asset_id, ()), moved]
    return new


def _is_broken_by_inputs(old: State, new: State, has_all_columns: set[str]) -> bool:
    """The same SQL, which its inputs' columns, all of them known, no longer fit."""
    before, after = old.fingerprint, new.fingerprint
    if not (new.analysis and before and after and before.text == after.text):
        return False
    inputs = new.parents | {edge.from_asset_id for edge in new.analysis.edges}
    return not set(after.faults) <= set(before.faults) and inputs - {new.node_id} <= has_all_columns


def _reported(flows: Flows, asset_id: str) -> list[Step]:
    return [each for each in flows.steps.get(asset_id, ()) if each.is_reported]


def declared(settings: ProjectSettings, variables: Mapping[str, object]) -> list[tuple[str, str, str, str]]:
    """Each tag and clear in the project's YAML: the asset, a column's name or '', the kind and the tag."""
    project = settings.project
    macros = Macros(variables=tag_settings(project, settings.files, variables))
    nodes = {uid: _without_descriptions(each.node) for uid, each in project.resources.items() if each.kind != "test"}
    node_ids = {uid: project.graph_id(each.node_id) for uid, each in project.resources.items()}
    found = macros.annotations_of(nodes, node_ids).values()
    return [row for each in found for row in each["rows"] if row[2] in ("tag", "clears")]


def placed(rows: list[tuple[str, str, str, str]], flows: Flows) -> list[Statement]:
    """A tag on a field of a struct is one on its column."""
    statements = []
    for asset_id, name, kind, tag in rows:
        found = _column(flows, asset_id, name) or (kind == "tag" and _column(flows, asset_id, name.split(".")[0]))
        statements.append(Statement(asset_id, found or (f"{asset_id}.{name.lower()}" if name else asset_id), kind, tag))
    return statements


def _without_descriptions(node: dict[str, Any]) -> dict[str, Any]:
    """Most columns have nothing else, and Jinja is slow."""

    def says_more(column: Any) -> bool:
        holders = (column, column.get("config")) if isinstance(column, dict) else ()
        return any(isinstance(each, dict) and (each.get("tags") or each.get("meta")) for each in holders)

    return node | {"columns": {name: each for name, each in (node.get("columns") or {}).items() if says_more(each)}}


def _column(flows: Flows, asset_id: str, name: str) -> str | None:
    wanted, columns = name.strip('"').lower(), flows.columns.get(asset_id, ())
    return next((each for each in columns if unquote(each[len(asset_id) + 1 :]).lower() == wanted), None)


def _analysed_steps(state: State, project: Project, types: dict[str, str]) -> Iterator[Step]:
    edges, asset_id = state.analysis.edges if state.analysis else [], project.graph_id(state.node_id)
    inputs = state.parents | {edge.from_asset_id for edge in edges if edge.edge_type == "depends_on"}
    known = {edge.from_asset_id for edge in edges if edge.edge_type == "reads" and edge.detail != "unknown"}
    for parent in inputs:
        yield from filter(None, [step_of(project.graph_id(parent), asset_id, "depends_on", False, types)])
        if parent not in known:
            yield Step(project.graph_id(parent), asset_id, is_doubt=True, spreads=not _only_inspects(state, project))
    for edge in edges:
        ends = project.prefix(edge.from_asset_id) + edge.from_node_id, project.prefix(state.node_id) + edge.to_node_id
        yield from filter(None, [step_of(*ends, edge.edge_type, edge.evidence == "inferred", types)])


def _only_inspects(state: State, project: Project) -> bool:
    """As in lineage_inspecting_readers: only a macro can use a table that such a model's query does not read."""
    resource = project.resources[state.unique_id]
    is_plain = resource.config.get("materialized") in ("table", "view", "ephemeral") and not resource.hooks
    return (
        is_plain and not resource.config.get("sql_header") and bool(state.summary and state.summary.status == "parsed")
    )


def _listed_steps(state: State, project: Project, flows: Flows) -> Iterator[Step]:
    """An exposure's. One column that is not found puts all its tables in doubt."""
    exposure = project.resources[state.unique_id]
    tables = {project.graph_id(each.node_id): "unknown" for each in exposure.parents}
    is_found: dict[str, bool] = {}
    for row in exposure_rows(exposure):
        for asset_id in _named(row["asset"], project, flows):
            tables.setdefault(asset_id, "unknown")
            if column := row.get("column_name") and _column(flows, asset_id, row["column_name"]):
                yield Step(column, state.node_id)
                is_found[row["description"]] = True
            if column or row.get("status") == "no_columns":
                tables[asset_id] = "known" if tables[asset_id] == "unknown" else tables[asset_id]
            elif not row.get("column_name"):
                tables[asset_id] = "whole"
        if row.get("column_name"):
            is_found.setdefault(row["description"], False)
    for asset_id, use in tables.items():
        yield from filter(None, [step_of(asset_id, state.node_id, "depends_on", False, flows.types)])
        if use != "known" or not all(is_found.values()):
            yield Step(asset_id, state.node_id, is_doubt=True)


def _named(name: str, project: Project, flows: Flows) -> set[str]:
    """The best tier that has the name, as in spellings_of: a model comes before a semantic model of its name."""
    wanted = name.replace('"', "").lower()
    resources = project.resources.values()

    def called(*kinds: str) -> set[str]:
        return {
            project.graph_id(each.node_id)
            for each in resources
            if (not kinds or each.kind in kinds)
            and wanted in (each.unique_id.lower(), each.full_name.lower(), each.node["name"].lower())
        }

    by_id = (each for each in flows.types if f".{each}".replace('"', "").lower().endswith(f".{wanted}"))
    return called(*BUILT) or called() or set(by_id)
