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
        folder = posixpath.dirname(file.path)
        for pattern in file.project.document(file.path).top.lists.get("include", ()):
            if pattern.startswith("//"):
                name, _, rest = pattern[2:].partition("/")
                if imported := file.project.imports.get(name):
                    yield from self._matching(imported, rest)
                else:
                    self.missing_projects[name] = None
            elif pattern.startswith("/"):
                # With no manifest to mark it, the project's root may be any folder above the file.
                parts = [] if "manifest.lkml" in file.project.files else folder.split("/")
                roots = ["/".join(parts[:length]) for length in range(len(parts) + 1)]
                yield from next(filter(None, (self._matching(file.project, root + pattern) for root in roots)), ())
            else:
                yield from self._matching(file.project, f"{folder}/{pattern}")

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
