"""Follow `include`, in the order in which Looker applies refinements."""

import posixpath
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from lineage_graph.feeds.bi.tools.looker.projects import Project

_ENDINGS = ("", ".lkml", ".lookml")


class Location(NamedTuple):
    project: Project
    path: str


class Includes:
    def __init__(self) -> None:
        self.missing_projects: dict[str, None] = {}
        self._matches: dict[tuple[Project, str], tuple[Location, ...]] = {}

    def reached_from(self, starts: Iterable[Location]) -> list[Location]:
        """Each file once, after the files that it includes."""
        ordered: list[Location] = []
        seen: set[Location] = set()
        stack: list[tuple[Location | None, Iterator[Location]]] = [(None, iter(starts))]
        while stack:
            holder, included = stack[-1]
            if file := next((each for each in included if each not in seen), None):
                seen.add(file)
                stack.append((file, self._included_by(file)))
            else:
                stack.pop()
                ordered += [holder] if holder else []
        return ordered

    def _included_by(self, file: Location) -> Iterator[Location]:
        if not file.path.endswith(".lkml"):
            return
        for pattern in file.project.document(file.path).top.lists.get("include", ()):
            yield from next(filter(None, (self._matching(*each) for each in self._readings(file, pattern))), ())

    def _readings(self, file: Location, pattern: str) -> Iterator[tuple[Project, str]]:
        """The pattern from a project's root, likeliest first."""
        project, folder = file.project, posixpath.dirname(file.path)
        name, _, rest = pattern.lstrip("/").partition("/")
        named = project.imports.get(name, project if name == project.name else None)
        if not pattern.startswith("/"):
            yield project, f"{folder}/{pattern}"
        elif not pattern.startswith("//"):
            # With no manifest to mark it, the root may be any folder above the file.
            parts = [] if "manifest.lkml" in project.files else folder.split("/")
            yield from ((project, "/".join(parts[:length]) + pattern) for length in range(len(parts) + 1))
        elif named is None:
            self.missing_projects[name] = None
        if named and pattern.startswith("/"):  # real projects also put their name after a single slash
            yield named, rest

    def _matching(self, project: Project, pattern: str) -> tuple[Location, ...]:
        pattern = posixpath.normpath(pattern.lstrip("/"))
        if (project, pattern) not in self._matches:
            paths = _paths(project, [pattern + ending for ending in _ENDINGS]) or _paths(project, [f"{pattern}.*.lkml"])
            self._matches[project, pattern] = tuple(Location(project, path) for path in paths)
        return self._matches[project, pattern]


def _paths(project: Project, patterns: list[str]) -> list[str]:
    if "*" not in patterns[0]:
        return [each for each in patterns if each in project.files]
    fixed = patterns[0].partition("*")[0]
    return [path for path in project.files if path.startswith(fixed) and any(_fits(path, each) for each in patterns)]


def _fits(path: str, pattern: str) -> bool:
    """`*` stays within a folder's or a file's name, and `**` stands for any number of folders."""
    names = path.split("/")
    places = {0}
    for step in pattern.replace("[", "[[]").replace("**.", "**/*.").split("/"):
        if step == "**":
            places = set(range(min(places), len(names) + 1))
        else:
            places = {at + 1 for at in places if at < len(names) and fnmatchcase(names[at], step)}
        if not places:
            return False
    return len(names) in places
