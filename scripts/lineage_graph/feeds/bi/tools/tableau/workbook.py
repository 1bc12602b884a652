"""What a workbook's sheets and dashboards share: data sources, parameters, filters, blends and actions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lineage_graph.feeds.bi.content import Dataset, Field, Part
from lineage_graph.feeds.bi.tools.tableau.datasource import DataSource
from lineage_graph.feeds.bi.tools.tableau.document import Document, key_under
from lineage_graph.feeds.bi.tools.tableau.fields import PARAMETERS, Fields
from lineage_graph.feeds.bi.tools.tableau.relations import Relations
from lineage_graph.feeds.bi.tools.tableau.syntax import Reference, last_name, references_in, split_name


class Workbook:
    """A data source's own file counts as a workbook with no sheets. `fields` gathers those of the whole load."""

    def __init__(
        self,
        document: Document,
        fields: dict[str, Field],
        find_published: Callable[[Element], DataSource | str | None],
        is_offered: bool,
    ) -> None:
        self.root, self.origin = root, origin = document
        self.fields = fields
        self.sources: dict[str, DataSource] = {}
        self.peers: dict[str, Fields] = {}
        is_alone = root.tag == "datasource"
        elements = [root] if is_alone else root.findall("datasources/datasource")
        types = self._parameters(elements)
        for element in elements:
            name = element.get("name") or element.get("formatted-name") or element.get("caption") or ""
            if name != PARAMETERS and name not in self.sources:
                key = origin.key if is_alone else key_under(origin.key, "source", name)
                title = origin.name if is_alone else element.get("caption") or name
                self.sources[name] = DataSource(element, key, title, self.peers, types, find_published(element))
                self.peers[name] = self.sources[name].fields
        for copies in root.iter("datasource-dependencies"):
            if (owner := copies.get("datasource", "")) in self.peers:
                self.peers[owner].declare(copies)
        fields.update((each.key, each) for each in self.peers[PARAMETERS].records())
        defined = [field for each in self.sources.values() for field in each.define(fields)]
        self.datasets: list[Dataset] = [
            dataset for each in self.sources.values() for dataset in each.datasets(origin, is_offered, fields)
        ]
        for item in (*defined, *self.datasets):
            item.file_path, item.owners = origin.file_path, origin.owners
        self.shared_filters = {
            split_name(each.get("column", "")): each for each in root.iterfind("shared-views/*/filter")
        }
        self.blends = list(_blends(root))
        self._actions = _actions(root)

    def actions_of(self, kind: str, name: str, sources: Sequence[DataSource]) -> Iterator[tuple[Part, ...]]:
        """The fields of each action that starts from this `worksheet` or `dashboard`."""
        for reference in self._actions.get((kind, name), ()):
            holders = [each.fields for each in sources if each.fields.knows(reference)]
            yield from (each.parts(reference) for each in holders)

    def _parameters(self, elements: list[Element]) -> dict[str, str]:
        """Declares them, and gives the type of each."""
        listed = [each for each in elements if each.get("name") == PARAMETERS]
        holder = listed[0] if listed else Element("datasource")
        key = key_under(self.origin.key, "source", PARAMETERS)
        self.peers[PARAMETERS] = Fields(holder, key, PARAMETERS, Relations(holder, key, PARAMETERS, {}), self.peers)
        copies = self.root.iterfind(f".//datasource-dependencies[@datasource='{PARAMETERS}']/column")
        return {last_name(each.get("name")): each.get("datatype", "") for each in (*copies, *holder)}


def _blends(root: Element) -> Iterator[tuple[Reference, Reference]]:
    for each in root.iterfind("datasource-relationships/datasource-relationship/column-mapping/map"):
        if (one := split_name(each.get("key", ""))) and (other := split_name(each.get("value", ""))):
            yield one, other


def _actions(root: Element) -> dict[tuple[str, str], list[Reference]]:
    found: dict[tuple[str, str], list[Reference]] = defaultdict(list)
    for action in root.iterfind("actions/*[source]"):
        start = next(action.iterfind("source"))
        kind = "dashboard" if start.get("dashboard") else "worksheet"
        texts = [unquote(each.get("expression", "")) for each in action.iter("link")]
        texts += [each.get("value", "") for each in action.iter("param")]
        found[kind, start.get(kind, "")] += [name for text in texts for name in references_in(text)]
    return found
