"""Walk the tags on both sides, and keep the assets that only the branch takes one to."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from lineage_graph.diff.proposal import NewTag, Proposal
from lineage_graph.diff.state import Side
from lineage_graph.diff.tags.flows import Arrival, Flows, Statement, Step
from lineage_graph.diff.tags.overlay import declared, overlaid, placed
from lineage_graph.diff.tags.seeded import seeded
from lineage_graph.diff.tags.stored import StoredTags
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.settings import ProjectSettings
from lineage_graph.names import unquote


class Compiled(NamedTuple):
    settings: ProjectSettings
    side: Side

    @property
    def project(self) -> Project:
        return self.settings.project


def add_new_tags(
    proposal: Proposal, stored: StoredTags, production: Side, base: Compiled | None, head: Compiled
) -> None:
    own, others = stored.statements(head.project.name)
    variables = stored.macros.variables or {}
    on_head = declared(head.settings, variables)
    on_base = declared(base.settings, variables) if base else on_head if own is None else None
    tags = {tag for _, _, kind, tag in [*on_head, *(on_base or ()), *(own or ()), *others] if kind == "tag"}
    tags.update(row.tag for row in stored.seed_rows if row.kind == "tag")
    proposal.known_tags = sorted(tags)
    if not tags:
        return
    in_graph = stored.flows()
    before = overlaid(in_graph, production, base.side, base.project) if base else in_graph
    after = overlaid(before, base.side if base else production, head.side, head.project)
    _doubt_stars(before, after, stored, head)

    def from_seed(flows: Flows, side: Compiled) -> list[Statement]:
        names = {side.project.graph_id(each.node_id): [each.unique_id, each.name] for each in side.side.values()}
        return placed(list(seeded(stored.seed_rows, in_graph, flows, names)), flows)

    said = (own or ()) if on_base is None else placed(on_base, before)
    before = replace(before, statements=[*others, *said, *(from_seed(before, base) if base else ())])
    kept = (each for each in said if each.kind == "tag")  # or one branch could take a tag away, and copy its column
    after = replace(after, statements=[*others, *kept, *placed(on_head, after), *from_seed(after, head)])
    proposal.new_tags = _listed(_new_arrivals(before, after), after, stored, head)


def _doubt_stars(before: Flows, after: Flows, stored: StoredTags, head: Compiled) -> None:
    """A view outside the project is not read again, but its `*` may take a new column, and pass it on."""
    ours = {head.project.graph_id(each.node_id) for each in head.side.values() if each.kind != "source"}
    readers = defaultdict(list)
    for table, reader in sorted(stored.star_readers()):
        readers[table].append(reader)
    gained = [
        (table, column, True)
        for table in readers
        for column in sorted(set(after.columns.get(table, ())).difference(before.columns.get(table, ())))
    ]
    for table, column, was_read in gained:  # it grows
        for reader in (each for each in readers.get(table, ()) if not (was_read and each in ours)):
            copy = reader + column[len(table) :]
            after.steps[reader] = [*after.steps.get(reader, ()), Step(column, copy, is_guess=True)]
            if copy not in after.columns.get(reader, ()):
                after.columns[reader] = [*after.columns.get(reader, ()), copy]
                gained.append((reader, copy, False))


def _new_arrivals(before: Flows, after: Flows) -> list[Arrival]:
    """A renamed column brings nothing new, nor does a new origin of what was tagged. A guess made certain does."""
    old_origins = {(each.node_id, each.tag) for each in before.statements if each.kind == "tag"}
    had: dict[tuple[str, ...], bool] = {}
    for each in before.arrivals():
        for key in (each.node_id, each.tag), (each.asset_id, each.tag, each.origin_id):
            had[key] = had.get(key, True) and each.is_guess

    def is_new(each: Arrival) -> bool:
        is_old_origin = (each.origin_id, each.tag) in old_origins
        key = (each.asset_id, each.tag, each.origin_id) if is_old_origin else (each.node_id, each.tag)
        return key not in had or had[key] > each.is_guess

    origins = {(each.asset_id, each.node_id) for each in after.statements}
    return [each for each in after.arrivals() if (each.asset_id, each.origin_id) not in origins and is_new(each)]


def _listed(arrivals: list[Arrival], flows: Flows, stored: StoredTags, head: Compiled) -> list[NewTag]:
    """What people see comes first, and then what is certain."""
    if not arrivals:
        return []
    names = {node_id: name for node_id, _, name, _ in stored.nodes.values()}
    states = {head.project.graph_id(each.node_id): each for each in head.side.values()}
    assets = {each.node_id: each.asset_id for each in flows.statements}

    def name_of(asset_id: str, node_id: str) -> str:
        table = names.get(asset_id) or (states[asset_id].name if asset_id in states else asset_id)
        return table if node_id == asset_id else f"{table}.{unquote(node_id[len(asset_id) + 1 :])}"

    groups = defaultdict(list)
    for each in arrivals:
        groups[each.asset_id, each.tag].append(each)
    found = []
    for (asset_id, tag), group in groups.items():
        certain = [each for each in group if not each.is_guess]
        found.append(
            NewTag(
                node_id=asset_id,
                unique_id=states[asset_id].unique_id if asset_id in states else None,
                name=name_of(asset_id, asset_id),
                node_type=flows.types[asset_id],
                tag=tag,
                is_certain=bool(certain),
                columns=sorted({unquote(each.node_id[len(asset_id) + 1 :]) for each in certain} - {""}),
                origins=sorted({name_of(assets[each.origin_id], each.origin_id) for each in certain or group}),
                owner=stored.owners.get(asset_id),
            )
        )
    tables = stored.macros.table_types()
    return sorted(found, key=lambda each: (each.node_type in tables, not each.is_certain, each.name, each.tag))
