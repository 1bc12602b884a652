"""A project's tags and column descriptions. macros/raw/annotations.sql has the rules, which `dbt run` shares."""

from collections.abc import Mapping

from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.project_files import ProjectFiles
from lineage_graph.package import PACKAGE_NAME
from lineage_graph.records import Annotation, Annotations
from lineage_graph.store.dbt_settings import DbtSettings, Release, read_dotenv
from lineage_graph.store.macros import Macros

_SETTING = "lineage_meta_tags"


def annotations_of(project: Project, files: ProjectFiles, variables: Mapping[str, object]) -> list[Annotations]:
    """`variables` are the command's own settings."""
    nodes = {unique_id: each.node for unique_id, each in project.resources.items()}
    node_ids = {unique_id: project.graph_id(each.node_id) for unique_id, each in project.resources.items()}
    macros = Macros(variables=tag_settings(project, files, variables))
    return [
        Annotations(
            unique_id,
            [Annotation(asset_id, column or None, kind, body) for asset_id, column, kind, body in each["rows"]],
            each["hash"],
        )
        for unique_id, each in macros.annotations_of(nodes, node_ids).items()
    ]


def tag_settings(project: Project, files: ProjectFiles, variables: Mapping[str, object]) -> Mapping[str, object]:
    """As dbt saw them, where that is known: the command may be run in another project, or without dbt's --vars."""
    given = files.arguments.get("vars")
    if isinstance(given, dict) and _SETTING in given:
        return {_SETTING: given[_SETTING]}
    if files.variables is None or not project.own_relations:  # without the package, `dbt run` records nothing
        return variables
    scopes = {name: value for each in files.variables.get(_SETTING, ()) for name, value in each.items()}
    value = scopes.get(PACKAGE_NAME, scopes.get(_SETTING))
    return {} if value is None else {_SETTING: DbtSettings(max(Release), read_dotenv()).rendered(value)}
