"""The one place that gives datasets, fields, charts and dashboards their node ids."""

import re

from lineage_graph.feeds.bi.content import Chart, Dashboard, Field, Item
from lineage_graph.hashing import content_hash

_LONGEST_KEY = 160


def node_type_of(item: Item) -> str:
    """`dataset` is taken: it is OpenLineage's."""
    return {Chart: "chart", Field: "field", Dashboard: "dashboard"}.get(type(item), "bi_dataset")


class Ids:
    def __init__(self, tool: str) -> None:
        self._tool = tool
        self._keys: dict[str, str] = {}  # by id

    def of(self, item: Item) -> str:
        return self.by_key(node_type_of(item), item.key)

    def by_key(self, node_type: str, key: str) -> str:
        """Each dotted ending of an id is a name for it, so the field `shop/orders.total` would pass for a column.

        It is `looker.field.shop:orders:total`. A hash keeps apart the keys that lose more than that.
        """
        joined = re.sub(r"[./]", ":", key)
        plain = re.sub(r"[^\w:@-]+", "_", joined)[:_LONGEST_KEY]
        node_id = f"{self._tool}.{node_type.removeprefix('bi_')}.{plain}"
        if plain == joined and self._keys.setdefault(node_id, key) == key:
            return node_id
        return f"{node_id}~{content_hash([key])[:8]}"
