"""The projects in a folder: their files, their constants, and the projects that they import."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File, files_in, files_in_zip
from lineage_graph.feeds.bi.content import Source
from lineage_graph.feeds.bi.tools.looker.blocks import MAX_TEXT, Block
from lineage_graph.feeds.bi.tools.looker.syntax import Document, parsed

_SUFFIXES = (".lkml", ".lookml")
_MANIFEST = "manifest.lkml"
_IMPORTED = "imported_projects"
_CONSTANT = re.compile(r"@\{\s*(\w+)\s*\}")
_MAX_CONSTANT_DEPTH = 10


@dataclass(eq=False)
class Project:
    folder_name: str
    files: dict[str, File]  # by their path from the project's root
    encoding: str | None
    overrides: dict[str, str] = field(default_factory=dict)
    imports: dict[str, "Project"] = field(default_factory=dict)
    is_imported: bool = False
    documents: dict[str, Document] = field(default_factory=dict)  # those parsed so far

    @cached_property
    def manifest(self) -> Document:
        return self._parsed(_MANIFEST) if _MANIFEST in self.files else Document(Block("file"))

    @property
    def name(self) -> str:
        return self.manifest.top.values.get("project_name") or self.folder_name

    @cached_property
    def _constants(self) -> dict[str, str]:
        return _values(each for each in self.manifest.declared if each.kind == "constant")

    def filled(self, text: str) -> str:
        """A constant that is unknown, circular or too long stays as written, and is a gap where SQL holds it."""

        def value(name: str) -> str:
            return self.overrides.get(name, self._constants.get(name, f"@{{{name}}}"))

        for _ in range(_MAX_CONSTANT_DEPTH):
            if "@{" not in text or sum(len(value(name)) for name in _CONSTANT.findall(text)) > MAX_TEXT - len(text):
                break
            text = _CONSTANT.sub(lambda found: value(found[1]), text)
        return text

    def document(self, path: str) -> Document:
        if path not in self.documents:
            self.documents[path] = self._parsed(path)
        return self.documents[path]

    def _parsed(self, path: str) -> Document:
        shown = f"//{self.name}/{path}" if self.is_imported and path != _MANIFEST else path
        try:
            return parsed(self.files[path].text(self.encoding), shown, str if path == _MANIFEST else self.filled)
        except LineageError as error:
            return Document(Block("file"), problem=str(error))


def projects_in(source: Source) -> list[Project]:
    """Usually one. Those that are only there to be imported are reached through the others."""
    path = Path(source.location)
    own, vendored = _projects_at(path, source.encoding)
    if not own:
        raise LineageError(f"{path} holds no LookML: no file in it ends in .lkml or .lookml.")
    given = [each for other in source.imports for each in _import_at(Path(other), source.encoding)]
    known = [*given, *own, *vendored]
    waiting = list(own)
    for project in waiting:
        for name, dependency in _dependencies(project):
            imported = _named(name, known) or _sibling(name, path, source.encoding)
            if imported is None or imported is project:
                continue
            project.imports[name] = imported
            known.append(imported)
            if not imported.is_imported and project not in imported.imports.values():
                overrides = _values(iter(dependency.children("override_constant")))
                imported.overrides = {key: project.filled(text) for key, text in overrides.items()}
                imported.is_imported = True
                waiting.append(imported)
    for project in own:  # one with a connection of its own is in use, whoever else imports it
        project.is_imported &= not _has_connection(project)
    return [each for each in own if not each.is_imported] or own


def _projects_at(path: Path, encoding: str | None) -> tuple[list[Project], list[Project]]:
    """The projects of a folder or a zip, and apart from them those under imported_projects/."""
    is_zip = path.is_file() and path.suffix.lower() == ".zip"
    files = files_in_zip(path, _SUFFIXES, str(path)) if is_zip else files_in(path, _SUFFIXES)
    roots = {each.path.parent for each in files if each.path.name == _MANIFEST}
    by_root: dict[PurePosixPath, dict[str, File]] = {}
    for file in files:
        if file.path.name.lower().endswith(_SUFFIXES):
            marked = (each for each in file.path.parents if each in roots or each.parent.name == _IMPORTED)
            root = next(marked, PurePosixPath())
            by_root.setdefault(root, {})[str(file.path.relative_to(root).with_suffix(file.path.suffix.lower()))] = file
    top_name = path.name.split(".")[0] if path.is_file() else path.resolve().name
    projects = {root: Project(root.name or top_name, held, encoding) for root, held in by_root.items()}
    return (
        [project for root, project in projects.items() if _IMPORTED not in root.parts],
        [project for root, project in projects.items() if _IMPORTED in root.parts],
    )


def _import_at(path: Path, encoding: str | None) -> list[Project]:
    own, vendored = _projects_at(path, encoding)
    if not own and not vendored:
        raise LineageError(f"{path} cannot be imported: no file in it ends in .lkml or .lookml.")
    return own + vendored


def _dependencies(project: Project) -> Iterator[tuple[str, Block]]:
    for block in project.manifest.declared:
        if block.kind in ("local_dependency", "remote_dependency"):
            yield project.filled(block.values.get("project", block.name)), block


def _named(name: str, projects: list[Project]) -> Project | None:
    return next((each for each in projects if _plain(name) in (_plain(each.name), _plain(each.folder_name))), None)


def _sibling(name: str, path: Path, encoding: str | None) -> Project | None:
    """A folder beside the project that has this name, or whose manifest gives it."""
    try:
        folders = sorted(each for each in path.resolve().parent.iterdir() if each.is_dir())
    except OSError:
        return None
    for folder in folders:
        try:
            has_manifest = (folder / _MANIFEST).is_file()
            manifest = {_MANIFEST: files_in(folder / _MANIFEST, _SUFFIXES)[0]} if has_manifest else {}
            if _named(name, [Project(folder.name, manifest, encoding)]):
                return _named(name, _projects_at(folder, encoding)[0])
        except (OSError, LineageError):
            continue
    return None


def _has_connection(project: Project) -> bool:
    models = (path for path in project.files if path.endswith(".model.lkml"))
    return any("connection" in project.document(path).top.values for path in models)


def _values(constants: Iterator[Block]) -> dict[str, str]:
    return {each.name: each.values.get("value", "") for each in constants}


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")
