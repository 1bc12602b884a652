"""A project's tags and column descriptions. macros/raw/annotations.sql has the rules, which `dbt run` shares."""

from collections.abc import Mapping

from lineage_graph.feeds.dbt.project import Project
from lineage_graph.records import Annotation, Annotations
from lineage_graph.store.macros import Macros


def annotations_of(project: Project, variables: Mapping[str, object]) -> list[Annotations]:
    nodes = {unique_id: each.node for unique_id, each in project.resources.items()}
    node_ids = {unique_id: project.graph_id(each.node_id) for unique_id, each in project.resources.items()}
    return [
        Annotations(
            unique_id,
            [Annotation(asset_id, column or None, kind, body) for asset_id, column, kind, body in each["rows"]],
            each["hash"],
        )
        for unique_id, each in Macros(variables=variables).annotations_of(nodes, node_ids).items()
    ]
