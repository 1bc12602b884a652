"""Looker, from the files of a LookML project."""

from pathlib import Path

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Content, Source
from lineage_graph.feeds.bi.tools.looker.project_reader import ProjectReader
from lineage_graph.feeds.bi.tools.looker.projects import projects_in
from lineage_graph.progress import say


def read(source: Source) -> Content:
    if source.is_address:
        raise LineageError(
            "Looker is read from files, not from an address: clone the LookML project and name its folder."
        )
    projects = projects_in(source)
    is_alone = len(projects) == 1
    content = Content(scope=source.scope or (projects[0].name if is_alone else Path(source.location).resolve().name))
    names = [each.name for each in projects]
    for number, project in enumerate(projects):
        name = f"{project.name}_{number + 1}" if project.name in names[:number] else project.name
        ProjectReader(project, content.scope if is_alone else f"{content.scope}.{name}").add_to(content)
    content.unlisted = list(dict.fromkeys(each.rstrip(".") for each in content.unlisted))
    if content.datasets or content.fields or content.dashboards:
        return content
    if content.unlisted or not any(each.declared for project in projects for each in project.documents.values()):
        reason = content.unlisted[0] if content.unlisted else "it declares no view, explore or dashboard"
        raise LineageError(f"Nothing could be read from {source.location}: {reason}.")
    say(f"{source.location} only extends or refines LookML that is elsewhere. Load the project that imports it.")
    return content
