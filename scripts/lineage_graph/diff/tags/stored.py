"""The tags of the stored graph, and the edges along which they travel."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from lineage_graph.diff.tags.flows import Flows, Statement, Step, step_of
from lineage_graph.diff.tags.seeded import SeedTag
from lineage_graph.store.engines import Engine
from lineage_graph.store.macros import Macros


class StoredTags:
    """Nothing large is read until it is needed, so a project without tags pays next to nothing."""

    def __init__(self, engine: Engine, macros: Macros) -> None:
        self._engine, self.macros = engine, macros

    def statements(self, project: str) -> tuple[list[Statement] | None, list[Statement]]:
        """Those of the project's own YAML, or None if a release without tags loaded it. Then all the others."""
        if "tag_statements" not in self._tables:
            return None, []
        query = f"""
            select
                project = {self.macros.text_literal(project)} and entry_hash is null as is_own,
                asset_id, node_id, kind, tag
            from {self._tables["tag_statements"]}
            where kind in ('tag', 'clears') and valid_until = {self.macros.end_of_time()}
        """
        rows = self._rows(query)
        own, others = ([Statement(*row) for is_own, *row in rows if is_own == wanted] for wanted in (True, False))
        loaded = f"select 1 from {self._tables['loads']} where project = ? and annotations_set is not null limit 1"
        return own if self._engine.rows(loaded, project) else None, others

    @cached_property
    def seed_rows(self) -> list[SeedTag]:
        query = f"""
            select
                seed_rows.asset, seed_rows.target, seed_rows.column_name, seed_rows.status, seed_rows.kind,
                matches.side, matches.node_id
            from {self._tables["seed_rows"]} as seed_rows
            left join {self._tables["matches"]} as matches
                on seed_rows.project = matches.project and seed_rows.entry_hash = matches.entry_hash
            where seed_rows.seed = 'tags'
        """
        found: dict[tuple[Any, ...], list[tuple[str, str]]] = defaultdict(list)
        for *row, side, node_id in self._rows(query):
            found[tuple(row)] += [(side, node_id)] if node_id else []
        return [SeedTag._make((*row, matches)) for row, matches in found.items()]

    @cached_property
    def nodes(self) -> dict[int, tuple[Any, ...]]:
        """By key: the id, type, name and asset's key."""
        query = f"select node_key, node_id, node_type, full_name, asset_key from {self._tables['node_keys']}"
        return {key: tuple(node) for key, *node in self._rows(query)}

    @cached_property
    def owners(self) -> dict[str, str]:
        return dict(self._rows(f"select node_id, owner from {self._tables['assets']} where owner is not null"))

    @cached_property
    def edges(self) -> list[tuple[Any, ...]]:
        guessed = self.macros.evidence_ranks()["inferred"]
        query = f"""
            select from_key, to_key, edge_type, evidence_rank = {guessed} as is_guess, is_opaque, is_star
            from {self._tables["keyed_edges"]} as edges
            inner join {self._tables["node_keys"]} as reader on edges.to_key = reader.node_key
            where edge_type in ('value', 'result', 'depends_on')
                or (edge_type = 'rows' and reader.node_type = 'saved_query')
        """
        return self._rows(query)

    def flows(self) -> Flows:
        types = {node_id: kind for node_id, kind, _, _ in self.nodes.values() if kind != "column"}
        columns, steps, inspecting = defaultdict(list), defaultdict(list), self._tables.get("inspecting_readers")
        only_inspect = {node_id for (node_id,) in self._rows(f"select node_id from {inspecting}")} if inspecting else ()
        for node_id, kind, _, asset_key in self.nodes.values():
            if kind == "column":
                columns[self.nodes[asset_key][0]].append(node_id)
        reported = self._reported()
        for from_key, to_key, edge_type, is_guess, is_opaque, _ in self.edges:
            from_id, to_id, asset_id = self.nodes[from_key][0], self.nodes[to_key][0], self._asset_of(to_key)
            is_reported = (from_id, to_id, edge_type) in reported
            if step := step_of(from_id, to_id, edge_type, is_guess, types):
                steps[asset_id].append(step._replace(is_reported=True) if is_reported else step)
            if edge_type == "depends_on" and is_opaque:
                spreads = to_id not in only_inspect
                steps[asset_id].append(Step(from_id, to_id, is_doubt=True, spreads=spreads, is_reported=is_reported))
        return Flows(types, dict(columns), dict(steps))

    def star_readers(self) -> set[tuple[str, str]]:
        """Each table, with an asset that takes its columns by `*`."""
        return {(self._asset_of(edge[0]), self._asset_of(edge[1])) for edge in self.edges if edge[-1]}

    def _reported(self) -> set[tuple[Any, ...]]:
        """The edges that dbt does not know of."""
        query = f"""
            select from_node_id, to_node_id, edge_type from {self._tables["edge_versions"]}
            where valid_to is null and edge_type in ('value', 'result', 'depends_on') and position('dbt' in feeds) = 0
        """
        return set(self._rows(query))

    def _asset_of(self, key: int) -> str:
        return str(self.nodes[self.nodes[key][-1]][0])

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return dict(self.macros.built_graph())

    def _rows(self, query: str) -> list[tuple[Any, ...]]:
        return self._engine.rows(self.macros.whole_query(self._tables, query))
