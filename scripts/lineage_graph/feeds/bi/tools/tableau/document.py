"""A workbook or a data source as XML, within limits, and what is known of where it came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from zipfile import is_zipfile

from defusedxml import DefusedXmlException  # type: ignore[import-untyped]
from defusedxml.ElementTree import DefusedXMLParser  # type: ignore[import-untyped]

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.access.files import File, files_in_zip
from lineage_graph.feeds.bi.content import Person

PLAIN, PACKAGED = (".twb", ".tds"), (".twbx", ".tdsx")
MAX_DEPTH = 200  # each table of a join adds a level
MAX_ELEMENTS = 2_000_000

_FEATURE = re.compile(r"_\.fcp\.\w+\.(true|false)\.\.\.")
_UNREAD = frozenset({"thumbnails", "external", "windows"})  # pictures, and the layout of the editor


class View(NamedTuple):
    """A sheet or a dashboard that has a page of its own on a server."""

    urls: Sequence[str] = ()
    view_count: int | None = None


@dataclass(frozen=True, kw_only=True)
class Origin:
    key: str  # begins the key of each of its records
    name: str
    file_path: str | None = None
    url: str | None = None
    description: str | None = None
    content_url: str | None = None  # by which workbooks know a published data source
    owners: Sequence[Person] = ()
    views: Mapping[str, View] = field(default_factory=dict)


class Document(NamedTuple):
    root: Element
    origin: Origin


def key_under(parent: str, kind: str, name: str) -> str:
    return f"{parent}/{kind}/{name.replace('%', '%25').replace('/', '%2F')}"


def root_of(file: File, encoding: str | None = None) -> Element:
    """Whether it is packaged is told by its content, since a download has no suffix."""
    title = str(file.path)
    archive = file.on_disk if file.on_disk and is_zipfile(file.on_disk) else None  # its extract may be of any size
    data = b"" if archive else file.read()
    if archive or data.startswith(b"PK"):
        members = files_in_zip(archive or data, PLAIN, title)
        if not members:
            raise LineageError(f"{title} holds no .twb or .tds file.")
        # A packaged workbook may carry data sources too.
        data = min(members, key=lambda each: (len(each.path.parts), each.path.suffix.lower() != ".twb")).read()
    root = _parsed(File(file.path, lambda: data).text(encoding), title)
    if root.tag not in ("workbook", "datasource"):
        raise LineageError(f"{title} is XML, but no Tableau workbook or data source.")
    return root


def _parsed(text: str, title: str) -> Element:
    parser = DefusedXMLParser(target=_Builder(title), forbid_dtd=True)
    try:
        parser.feed(text.lstrip("\ufeff \t\r\n").rstrip("\0\x1a"))
        root: Element = parser.close()
    except DefusedXmlException:
        raise LineageError(f"{title} declares a DTD or entities, which Tableau never writes. It is not read.") from None
    except ParseError as error:
        raise LineageError(f"{title} is no Tableau file, or its XML is damaged ({error}).") from None
    return root


class _Builder:
    """For older releases, Tableau writes some things twice: `_.fcp.Feature.true...tag`, and the same with `false`."""

    def __init__(self, title: str) -> None:
        self._title, self._tree = title, TreeBuilder()
        self._depth = self._count = self._skipped_at = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH or self._count > MAX_ELEMENTS:
            raise LineageError(f"{self._title} is over a limit: {MAX_ELEMENTS:,} elements, or {MAX_DEPTH} levels.")
        if self._skipped_at:
            return
        name = _current(tag)
        if self._depth > 1 and (name is None or name in _UNREAD):
            self._skipped_at = self._depth
            return
        self._tree.start(name or tag, {new: value for old, value in attributes.items() if (new := _current(old))})

    def end(self, tag: str) -> None:
        if not self._skipped_at:
            self._tree.end(_current(tag) or tag)
        elif self._skipped_at == self._depth:
            self._skipped_at = 0
        self._depth -= 1

    def data(self, text: str) -> None:
        if not self._skipped_at:
            self._tree.data(text)

    def close(self) -> Element:
        return self._tree.close()


def _current(name: str) -> str | None:
    """Without its namespace or its feature. None for the form that only older releases read."""
    if name[0] == "{":
        name = name.rpartition("}")[2]
    if name[0] == "_" and (feature := _FEATURE.match(name)):
        return name[feature.end() :] if feature[1] == "true" else None
    return name
