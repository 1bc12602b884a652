"""Read one project: each model with what it includes, and then the files that no model includes."""

import posixpath
import re
from collections.abc import Iterator

from lineage_graph.feeds.bi.content import Connection, Content
from lineage_graph.feeds.bi.tools.looker.blocks import Block
from lineage_graph.feeds.bi.tools.looker.dashboards import Dashboards
from lineage_graph.feeds.bi.tools.looker.explores import Explores
from lineage_graph.feeds.bi.tools.looker.expressions import Place
from lineage_graph.feeds.bi.tools.looker.fields import Fields
from lineage_graph.feeds.bi.tools.looker.includes import Includes, Location
from lineage_graph.feeds.bi.tools.looker.keys import Keys
from lineage_graph.feeds.bi.tools.looker.model import Model, View, reachable
from lineage_graph.feeds.bi.tools.looker.projects import Project
from lineage_graph.feeds.bi.tools.looker.tables import trigger, view_datasets
from lineage_graph.progress import progress_bar

_MODEL = ".model.lkml"
_ONLY_BIGQUERY = re.compile(r"`[^`.\n]+\.[^`\n]+`")


class ProjectReader:
    def __init__(self, project: Project, prefix: str) -> None:
        self._project = project
        self._keys = Keys(prefix)
        self._explores = Explores(Fields(self._keys))
        self._includes = Includes()
        self._files = [Location(project, path) for path in project.files if path != "manifest.lkml"]

    def add_to(self, content: Content) -> None:
        with progress_bar("Reading LookML", len(self._files)) as step:
            for file in self._files:
                _declared([file])
                step()
        included = {file: self._includes.reached_from([file]) for file in self._files if file.path.endswith(_MODEL)}
        models = {self._model(file, files): files for file, files in included.items()}
        spare_models = list(self._spare_models(models))
        in_use = list(models) or spare_models
        for model in in_use:
            for explore in model.explores.values():
                self._explores.joins(model, explore)
                for view in explore.views.values():
                    self._keys.view(model, view)
        Dashboards(self._explores, in_use, self._dashboard_files(models)).add_to(content)
        done = self._add_records(content, (0, 0))
        self._ask_for_unexplored_views([*models, *spare_models])
        self._add_datagroups(in_use, content)
        self._add_records(content, done)
        content.unlisted += self._problems()

    def _model(self, file: Location, files: list[Location]) -> Model:
        name = posixpath.basename(file.path).removesuffix(_MODEL)
        tops = [each.project.document(each.path).top for each in files if each.path.endswith(".lkml")]
        label = next((top.values["connection"] for top in reversed(tops) if "connection" in top.values), name)
        declared = _declared(files)
        return Model(name, Connection(label, _engine(declared)), declared)

    def _spare_models(self, models: dict[Model, list[Location]]) -> Iterator[Model]:
        """For files that no model includes: one, or several where files declare the same name."""
        included = {file for files in models.values() for file in files}
        groups: list[tuple[list[Location], set[tuple[str, str]]]] = []
        for file in self._files:
            if file not in included and (names := _names(_declared([file]))):
                group = next((each for each in groups if not each[1] & names), None)
                if group is None:
                    groups.append(group := ([], set()))
                group[0].append(file)
                group[1].update(names)
        refining = [] if models else [each for each in self._files if not _names(_declared([each]))]
        connections = {model.connection for model in models}
        everything = {(each.kind, each.name): each for each in _declared(self._files) if not each.name.startswith("+")}
        for number, (files, _) in enumerate(groups or [([], set())], 1):
            declared = _declared(self._includes.reached_from(files + refining))
            present = _names(declared)
            declared += [block for name, block in everything.items() if name not in present]
            own = Connection(self._project.name, _engine(declared))
            yield Model(f"no_model_{number}", next(iter(connections)) if len(connections) == 1 else own, declared)

    def _dashboard_files(self, models: dict[Model, list[Location]]) -> dict[Location, list[Model]]:
        includers: dict[Location, list[Model]] = {file: [] for file in self._files if file.path.endswith(".lookml")}
        for model, files in models.items():
            for file in files:
                if file.path.endswith(".lookml"):
                    includers.setdefault(file, []).append(model)
        return includers

    def _ask_for_unexplored_views(self, models: list[Model]) -> None:
        """Each of the project's own views is read at least once, unless it has no table and is only extended."""
        own = set(_declared(self._files))
        read = {block for _, view in self._keys.views for block in _own_layers(view)}
        extended = {name for model in models for name in model.view_blocks.extended}
        for model in models:
            for view in map(model.view, model.view_blocks.usable):
                layers = own.intersection(_own_layers(view))
                if layers - read and (view.names_its_table or view.name not in extended):
                    self._keys.view(model, view)
                    read |= layers

    def _add_datagroups(self, models: list[Model], content: Content) -> None:
        for model in models:
            for name, block in {each.name: each for each in model.declared if each.kind == "datagroup"}.items():
                place, key = Place(self._keys, model, View(name, block)), f"{self._keys.prefix}.datagroup.{model.name}"
                template = block.values.get("sql_trigger", "")
                content.datasets += trigger(place, f"{key}.{name}", f"{name} (datagroup)", block, template)

    def _add_records(self, content: Content, done: tuple[int, int]) -> tuple[int, int]:
        """Of each view and explore that has been asked for. Writing one may ask for more."""
        views, explores = self._keys.views, self._explores.asked_for
        while done != (len(views), len(explores)):
            new_views, new_explores = views[done[0] :], explores[done[1] :]
            done = len(views), len(explores)
            for model, view in new_views:
                content.datasets += view_datasets(self._explores, model, view)
                content.fields += self._explores.fields.records(model, view)
            for joins in new_explores:
                content.datasets += joins.records()
        return done

    def _problems(self) -> list[str]:
        projects = reachable([self._project], lambda each: each.imports.values())
        documents = [document for each in projects for document in (each.manifest, *each.documents.values())]
        return [each.problem for each in documents if each.problem] + [
            f"the imported project {name} was not found: put it beside this one, or name its folder with --import"
            for name in self._includes.missing_projects
        ]


def _declared(files: list[Location]) -> list[Block]:
    return [each for file in files if file.path.endswith(".lkml") for each in file.project.document(file.path).declared]


def _names(blocks: list[Block]) -> set[tuple[str, str]]:
    return {(each.kind, each.name) for each in blocks if not each.name.startswith("+")}


def _own_layers(view: View) -> list[Block]:
    """Its declaration and its refinements, without what it extends."""
    return [each for each in view.block.written if each.name.lstrip("+") == view.name]


def _engine(declared: list[Block]) -> str | None:
    """LookML does not name it, but one way to write a table's name gives it away."""
    blocks = [each for view in declared for each in (view, *view.children("derived_table"))]
    texts = (each.values.get(key, "") for each in blocks for key in ("sql_table_name", "sql"))
    return "bigquery" if any(map(_ONLY_BIGQUERY.search, texts)) else None
