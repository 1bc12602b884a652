"""All the documents of one load, in which a workbook finds the published data sources that it stands on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Content, Field
from lineage_graph.feeds.bi.tools.tableau.datasource import DataSource, published_name
from lineage_graph.feeds.bi.tools.tableau.document import Document
from lineage_graph.feeds.bi.tools.tableau.views import charts_of, dashboards_of
from lineage_graph.feeds.bi.tools.tableau.workbook import Workbook


class Collection:
    def __init__(self, scope: str) -> None:
        self._content = Content(scope=scope)
        self._fields: dict[str, Field] = {}
        self._by_id: dict[str, list[Document]] = defaultdict(list)
        self._by_name: dict[str, list[Document]] = defaultdict(list)
        self._sources: dict[str, DataSource] = {}

    def offer(self, document: Document) -> None:
        """It becomes part of the load if a workbook stands on it."""
        root, origin = document
        if root.tag != "datasource" or published_name(root) is not None:
            return
        if identifier := origin.content_url or _location(root).get("id"):
            self._by_id[identifier.casefold()].append(document)
        else:  # it was saved before it was published
            self._by_name[_as_in_a_url(origin.name)].append(document)

    def add_all(self, documents: Iterable[Document]) -> None:
        """Data sources must come first. Only one workbook is then in memory at a time."""
        data_sources = []
        for document in documents:
            if document.root.tag == "datasource":
                self.offer(document)
                data_sources.append(document)
            else:
                self._add(document)
        for document in data_sources:
            self._add(document)

    def _add(self, document: Document, is_used: bool = False) -> None:
        if document.origin.key in self._sources:
            return
        is_alone = document.root.tag == "datasource"
        workbook = Workbook(document, self._fields, self._published, is_offered=is_alone and not is_used)
        if is_alone:
            self._sources.update((document.origin.key, each) for each in workbook.sources.values())
        self._content.datasets += workbook.datasets
        self._content.charts += charts_of(workbook)
        self._content.dashboards += dashboards_of(workbook)

    def content(self, unlisted: list[str]) -> Content:
        self._content.fields, self._content.unlisted = list(self._fields.values()), unlisted
        return self._content

    def _published(self, source: Element) -> DataSource | str | None:
        name = published_name(source)
        if name is None:
            return None
        found = self._by_id.get(name.casefold()) or self._by_name.get(_as_in_a_url(name), [])
        if len(found) > 1:
            site = _location(source).get("site")
            found = [each for each in found if _location(each.root).get("site") == site] or found
        if len(found) > 1:
            names = ", ".join(each.origin.file_path or each.origin.name for each in found)
            return f"the published data source {name} may be any of {names}"
        if found:
            self._add(found[0], is_used=True)
        missing = f"the published data source {name} is not in this load"
        return self._sources.get(found[0].origin.key, missing) if found else missing


def _location(source: Element) -> Element:
    return next(source.iterfind("repository-location"), Element("repository-location"))


def _as_in_a_url(name: str) -> str:
    return re.sub(r"[^\w-]", "", name).casefold()
