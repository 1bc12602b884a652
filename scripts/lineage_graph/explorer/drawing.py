"""The nodes and edges that a page can draw, numbered and laid out in columns. static/graph.js reads them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from lineage_graph.store.macros import Macros

_Value = TypeVar("_Value", bound=Hashable)


class Column(NamedTuple):
    node_id: str
    name: str
    data_type: str | None = None


class Asset(NamedTuple):
    node_id: str
    name: str
    node_type: str | None
    kind: str | None = None  # a materialization, an exposure's type or a BI tool
    criticality: str | None = None
    owner: str | None = None
    owner_gap: str | None = None
    state: str | None = None


class EdgeKind(NamedTuple):
    edge_type: str
    detail: str | None
    evidence: str | None
    is_opaque: bool = False  # the reader does not say which columns it uses


class Numbering(Generic[_Value]):
    """Gives each distinct value a number, so that a page holds it once."""

    def __init__(self) -> None:
        self._numbers: dict[_Value, int] = {}

    def __call__(self, value: _Value) -> int:
        return self._numbers.setdefault(value, len(self._numbers))

    @property
    def values(self) -> list[_Value]:
        return list(self._numbers)


class Drawing:
    """Assets are numbered first, and then each one's columns in turn."""

    def __init__(self, assets: Sequence[Asset], columns: Mapping[str, Sequence[Column]]) -> None:
        self.assets = assets
        self._columns = [columns.get(asset.node_id, ()) for asset in assets]
        self.numbers = {asset.node_id: number for number, asset in enumerate(assets)}
        self.asset_of = list(range(len(assets)))
        for number, own in enumerate(self._columns):
            for column in own:
                self.numbers[column.node_id] = len(self.asset_of)
                self.asset_of.append(number)

    def content(self, edges: Iterable[tuple[int, int, EdgeKind]], macros: Macros) -> dict[str, Any]:
        words, kinds = Numbering[str | None](), Numbering[EdgeKind]()
        numbered = sorted({(source, target, kinds(kind)) for source, target, kind in edges})
        parts = [
            (column, column.node_id[len(asset.node_id) + 1 :])
            for asset, own in zip(self.assets, self._columns, strict=True)
            for column in own
        ]
        return {
            "assets": {field: [getattr(asset, field) for asset in self.assets] for field in Asset._fields},
            "column_counts": [len(own) for own in self._columns],
            "columns": {
                "name": [words(column.name) for column, _ in parts],
                "id_part": [words(part) for _, part in parts],
                "data_type": [words(column.data_type) for column, _ in parts],
            },
            "words": words.values,
            "edges": {key: [edge[place] for edge in numbered] for place, key in enumerate(("from", "to", "kind"))},
            "edge_kinds": [kind._asdict() for kind in kinds.values],
            "verdicts": {name: verdict for name, verdict in macros.verdicts().items() if "style" in verdict},
            "criticality_levels": macros.criticality_levels(),
        }
