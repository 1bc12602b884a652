"""All that can be searched in one build. Each distinct text is split once, however many nodes have it."""

from collections import defaultdict
from typing import Any, NamedTuple

from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading
from lineage_graph.answers.search.words import words_of

# What a match in each field costs in the ranking. A column's `table` only narrows a match elsewhere.
FIELD_COSTS = {
    "name": 0,
    "tag": 2,
    "table": 3,
    "owner": 3,
    "carried tag": 5,
    "description": 8,
    "inherited description": 9,
    "relation": 10,
}
NAME_FIELDS = ("name", "table", "relation")


class Text(NamedTuple):
    field: str
    text: str


class Node(NamedTuple):
    node_id: str
    node_type: str
    own_name: str  # without its table's, for a column
    asset_key: int


class Index:
    """Nodes go by their keys."""

    def __init__(self, reading: Reading) -> None:
        self.directory = Directory.of(reading)
        self.nodes: dict[int, Node] = {}
        self.criticality: dict[int, int] = {}
        self.exposure_types: dict[int, str] = {}
        self.descriptions: dict[int, str] = {}
        self.holders: dict[Text, list[int]] = defaultdict(list)
        self._read_names(reading)
        self._read_remarks(reading)
        self._copied_from = dict(reading.engine.rows(reading.macros.whole_query(reading.tables, _copies(reading))))
        self.texts: dict[str, list[Text]] = defaultdict(list)
        self.name_words: dict[str, list[str]] = {}
        self.joined_names: dict[str, list[Text]] = defaultdict(list)
        self._split_texts()
        self.words = list(self.texts)
        self.types = {node.node_type for node in self.nodes.values()} | set(self.exposure_types.values())

    def name_of(self, key: int) -> str:
        return self.directory.name_of(self.nodes[key].node_id)

    def origin_of(self, key: int) -> int:
        """The first column of a run of copies that all have one name."""
        seen = {key}
        while (parent := self._copied_from.get(key)) is not None and parent not in seen:
            seen.add(key := parent)
        return key

    def _read_names(self, reading: Reading) -> None:
        query = f"select node_key, node_id, node_type, full_name, asset_key from {reading.table('node_keys')}"
        rows = reading.engine.rows(reading.macros.whole_query(reading.tables, query))  # as tuples, since they are many
        table_names = {key: name for key, _, node_type, name, _ in rows if node_type != "column"}
        columns, named = defaultdict(list), defaultdict(list)
        for key, node_id, node_type, name, asset_key in rows:
            if node_type == "column":
                name = name[len(table_names[asset_key]) + 1 :]
                columns[asset_key].append(key)
            self.nodes[key] = Node(node_id, node_type, name, asset_key)
            named[name].append(key)
        self.holders |= {Text("name", name): keys for name, keys in named.items()}
        for key, keys in columns.items():
            self.holders[Text("table", f"{table_names[key]} {self.nodes[key].node_id}")] += keys
        for key in table_names:
            if self.nodes[key].node_type != "test":
                self.holders[Text("relation", self.nodes[key].node_id)].append(key)

    def _read_remarks(self, reading: Reading) -> None:
        def keyed(table: str, columns: str) -> list[tuple[Any, ...]]:
            query = f"""
                select distinct keyed.node_key, {columns}
                from {reading.table(table)} as said
                inner join {reading.table("node_keys")} as keyed on said.node_id = keyed.node_id
            """
            return reading.engine.rows(reading.macros.whole_query(reading.tables, query))

        description = "case when is_inherited then 'inherited description' else 'description' end, description"
        for key, field, text in keyed("descriptions", description):
            self.holders[Text(field, text)].append(key)
            self.descriptions[key] = text
        tag = "case when said.node_id = origin_node_id then 'tag' else 'carried tag' end, tag"
        for key, field, text in keyed("tags", tag):
            self.holders[Text(field, text)].append(key)
        for key, *names in keyed("owners", "person, email, team"):
            for name in filter(None, names):
                self.holders[Text("owner", name)].append(key)
        # A source and a seed may name one table, and the graph shows only one of their names.
        for key, name, exposure_type in keyed("resources", "said.full_name, exposure_type"):
            if name and name != self.nodes[key].own_name:
                self.holders[Text("name", name)].append(key)
            if exposure_type:
                self.exposure_types[key] = exposure_type
        levels = reading.macros.criticality_levels()
        self.criticality = {key: levels[level] for key, level in keyed("assets", "criticality")}

    def _split_texts(self) -> None:
        for text in self.holders:
            words = words_of(text.text)
            for word in set(words):
                self.texts[word].append(text)
            if text.field == "name":
                self.name_words[text.text] = words
                self.joined_names["".join(words)].append(text)


def _copies(reading: Reading) -> str:
    """Each column that copies another of its name, with the first such."""
    return f"""
        select edge.to_key, min(edge.from_key) as from_key
        from {reading.table("keyed_edges")} as edge
        inner join {reading.table("node_keys")} as copied on edge.from_key = copied.node_key
        inner join {reading.table("node_keys")} as holder on edge.to_asset_key = holder.node_key
        inner join {reading.table("node_keys")} as made on edge.to_key = made.node_key
        where edge.edge_type = 'value' and edge.detail in ('copied', 'merged', 'same name')
            and right(copied.node_id, length(made.node_id) - length(holder.node_id))
                = substr(made.node_id, length(holder.node_id) + 1)
        group by edge.to_key
    """
