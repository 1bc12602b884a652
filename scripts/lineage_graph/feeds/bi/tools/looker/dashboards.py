"""A project's LookML dashboards, and their elements as charts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from lineage_graph.errors import LineageError
from lineage_graph.feeds.bi.content import Chart, Content, Dashboard, Formula, Read
from lineage_graph.feeds.bi.tools.looker.dashboard_files import Settings, dashboards_in, extended, list_of, text_of
from lineage_graph.feeds.bi.tools.looker.declarations import MAX_EXTENDS_DEPTH
from lineage_graph.feeds.bi.tools.looker.explores import Explores, Joins
from lineage_graph.feeds.bi.tools.looker.includes import Location
from lineage_graph.feeds.bi.tools.looker.model import Model
from lineage_graph.feeds.bi.tools.looker.tiles import SELECTING, Tile
from lineage_graph.progress import progress_bar

_WITHOUT_A_QUERY = ("text", "button", "image", "filter")


class _Written(NamedTuple):
    settings: Settings
    file: Location


class Dashboards:
    def __init__(self, explores: Explores, models: Sequence[Model], includers: dict[Location, list[Model]]) -> None:
        """`includers` has each dashboard file, with the models that include it."""
        self._explores, self._models, self._includers = explores, models, includers
        self._by_name: dict[str, _Written] = {}
        self._resolved: dict[int, tuple[Settings, list[str]]] = {}
        self._keys: Counter[str] = Counter()

    def add_to(self, content: Content) -> None:
        written = []
        with progress_bar("Reading dashboards", len(self._includers)) as step:
            for file in self._includers:
                try:
                    text = file.project.files[file.path].text(file.project.encoding)
                    written += [_Written(each, file) for each in dashboards_in(text, file.path, file.project.filled)]
                except LineageError as error:
                    content.unlisted.append(str(error))
                step()
        self._by_name = {each.settings["dashboard"]: each for each in written}
        for each in written:
            if text_of(each.settings, "extension") != "required":
                self._add(each, content)

    def _with_bases(self, own: Settings, trail: tuple[str, ...] = ()) -> tuple[Settings, list[str]]:
        """Its settings with those that it extends, and its gaps."""
        if id(own) not in self._resolved:
            layers, gaps = [], []
            for name in dict.fromkeys(map(str, list_of(own, "extends"))):
                if name in self._by_name and name not in trail and len(trail) < MAX_EXTENDS_DEPTH:
                    base, base_gaps = self._with_bases(self._by_name[name].settings, (*trail, name))
                    layers.append(base)
                    gaps += base_gaps
                else:
                    gaps.append(f"it extends {name}, which is in no file that was read, or extends itself")
            self._resolved[id(own)] = reduce(extended, [*layers, own]), list(dict.fromkeys(gaps))
        return self._resolved[id(own)]

    def _add(self, written: _Written, content: Content) -> None:
        settings, gaps = self._with_bases(written.settings)
        key = self._unique(f"{self._explores.fields.keys.prefix}.{settings['dashboard']}")
        models = self._includers[written.file]
        charts = [
            self._chart(element, key, models, written.file.path)
            for element in list_of(settings, "elements")
            if not isinstance(element, dict) or text_of(element, "type") not in _WITHOUT_A_QUERY
        ]
        gaps = list(gaps)
        content.charts += charts
        content.dashboards.append(
            Dashboard(
                key=key,
                name=text_of(settings, "title") or settings["dashboard"],
                description=text_of(settings, "description") or None,
                file_path=written.file.path,
                charts=[each.key for each in charts],
                reads=list(self._filter_reads(settings, models, gaps)),
                gaps=gaps,
            )
        )

    def _chart(self, element: Any, dashboard: str, models: list[Model], path: str) -> Chart:
        settings = element if isinstance(element, dict) else {}
        name = text_of(settings, "name") or text_of(settings, "title") or "Untitled"
        gaps: list[str] = []
        chart = Chart(key=self._unique(f"{dashboard}.{name}"), name=text_of(settings, "title") or name, file_path=path)
        outputs: Counter[str] = Counter()
        reads: list[Read] = []
        for query in _queries(settings):
            if joins := self._joins(query, models, gaps):
                datasets, found = Tile(query, joins).read()
                chart.connection = chart.connection or joins.model.connection
                chart.datasets = list(dict.fromkeys([*chart.datasets, *datasets]))
                reads += [each._replace(name=_numbered(each.name, outputs)) if each.name else each for each in found]
        return replace(chart, reads=reads, gaps=list(dict.fromkeys(gaps)))

    def _filter_reads(self, settings: Settings, models: list[Model], gaps: list[str]) -> Iterator[Read]:
        """A field filter asks its field for the values that it suggests."""
        for each in (*list_of(settings, "filters"), *filter(_is_filter, list_of(settings, "elements"))):
            if isinstance(each, dict) and text_of(each, "field") and (joins := self._joins(each, models, gaps)):
                yield Read("filter", Formula(joins.place.field(each["field"]).parts))

    def _joins(self, settings: Settings, includers: list[Model], gaps: list[str]) -> Joins | None:
        """A query that names no model belongs to the one that includes its dashboard."""
        name, model_name = text_of(settings, "explore") or text_of(settings, "base_view"), text_of(settings, "model")
        named = [each for each in self._models if each.name == model_name]
        candidates = [each for each in named or includers or self._models if name in each.explores]
        if not candidates:
            where = f"the model {model_name}" if model_name else "the project"
            gaps.append(f"the explore {name} is not in {where}, as it was read" if name else "it names no explore")
            return None
        if model_name and not named:
            gaps.append(f"the model {model_name} is not in the project, so {candidates[0].name} was read in its place")
        elif len(candidates) > 1:
            gaps.append(f"it names no model, and several have the explore {name}")
        return self._explores.joins(candidates[0], candidates[0].explores[name])

    def _unique(self, key: str) -> str:
        return _numbered(key, self._keys)


def _is_filter(element: Any) -> bool:
    return isinstance(element, dict) and text_of(element, "type") == "filter"


def _queries(element: Settings) -> list[Settings]:
    """Of merged queries, the element has one `listen` for each."""
    merged = [each if isinstance(each, dict) else {} for each in list_of(element, "merged_queries")]
    if not merged:
        return [element]
    listens = list_of(element, "listen")
    heard = [{"listen": [*list_of(each, "listen"), *listens[at : at + 1]]} for at, each in enumerate(merged)]
    has_own = any(key in element for key in SELECTING) and "explore" in element
    return [each | listen for each, listen in zip(merged, heard, strict=True)] + [element | {"listen": []}] * has_own


def _numbered(name: str, counts: Counter[str]) -> str:
    counts[name] += 1
    return name if counts[name] == 1 else _numbered(f"{name} ({counts[name]})", counts)
