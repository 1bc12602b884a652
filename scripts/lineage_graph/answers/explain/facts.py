"""What an explanation reads from the graph. What is kept for the build is shared, and never changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from lineage_graph.answers.answer import Content
from lineage_graph.answers.directory import Directory
from lineage_graph.answers.reading import Reading
from lineage_graph.sql.steps.stored import StepInputs

RELATIONS = ("model", "snapshot", "seed", "source", "external", "table", "view", "dataset")
MOST_NODES_KEPT = 60_000  # a graph up to this size is read once; a larger one, for each trail
_Value = TypeVar("_Value")
_BATCH = 1500  # ids in one statement, far below Snowflake's limit


@dataclass(eq=False, slots=True)
class Asset:
    key: int
    node_id: str
    name: str
    node_type: str
    file: str | None
    status: str | None  # of its analysis
    gap: str | None  # as in lineage_coverage, with its reason
    reason: str | None
    parents: list["Asset"] = field(default_factory=list)
    opaque_parents: list["Asset"] = field(default_factory=list)  # those of which it reads unknown columns

    @property
    def shown_metrics(self) -> list["Asset"]:
        """Those of a dashboard or the like. A metric's or a saved query's are among its steps."""
        is_reader = self.node_type not in (*RELATIONS, "metric", "saved_query")
        return [each for each in self.parents if each.node_type == "metric" and is_reader]


class Node(NamedTuple):
    key: int
    node_id: str
    name: str
    asset: Asset
    is_column: bool

    @property
    def column_name(self) -> str:
        return self.node_id[len(self.asset.node_id) + 1 :]


class Input(NamedTuple):
    node: Node
    detail: str
    is_guess: bool


class Step(NamedTuple):
    number: int
    step_type: str
    cte_name: str | None
    name: str | None
    expression: str | None
    inputs: StepInputs
    tables: list[Asset]  # those among its inputs


Steps = dict[int, Step]


class Facts:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.by_key, self.by_id = reading.kept("explain: assets", lambda: _assets(reading))
        self._is_small = reading.kept("explain: is small", lambda: _count_of_nodes(reading) <= MOST_NODES_KEPT)
        self._steps = reading.kept("explain: steps", lambda: self._read_steps("true")) if self._is_small else {}

    def inputs_above(self, keys: Collection[int]) -> Mapping[int, list[Input]]:
        """At least what these nodes are computed from, and those in turn, by the key of the reader."""
        reading, gives_value = self._reading, "edges.edge_type in ('value', 'result')"
        if self._is_small:
            return reading.kept("explain: inputs", lambda: self._inputs(gives_value))
        listed = ", ".join(map(str, keys))
        above = f"""
            select root_key from {reading.table("value_closure")} where node_key in ({listed})
            union
            select node_key from {reading.table("node_keys")} where node_key in ({listed})
        """
        return self._inputs(f"{gives_value} and {reading.macros.key_among('edges.to_key', above, reading.tables)}")

    def row_inputs(self, assets: Collection[Asset]) -> dict[int, list[Input]]:
        """The columns that decide each asset's rows."""
        listed = ", ".join(str(each.key) for each in assets)
        return self._inputs(f"edges.edge_type = 'rows' and edges.to_key in ({listed})") if assets else {}

    def columns_of(self, assets: Collection[Asset]) -> list[Node]:
        listed = ", ".join(str(each.key) for each in assets)
        query = f"""
            select node_key, node_id, asset_key from {self._reading.table("node_keys")}
            where node_type = 'column' and asset_key in ({listed})
        """
        return [self.node(row) for row in self._reading.rows(query, "node_key")] if assets else []

    def node(self, row: Content) -> Node:
        key, node_id, asset = int(row["node_key"]), row["node_id"], self.by_key[row["asset_key"]]
        return Node(key, node_id, asset.name + node_id[len(asset.node_id) :], asset, key != asset.key)

    def load_steps(self, nodes: Iterable[Node]) -> None:
        """Call it before `steps`, with as many nodes as are known."""
        if self._is_small:
            return
        wanted = sorted({(each.asset.node_id, each.node_id) for each in nodes if each.node_id not in self._steps})
        self._steps |= {node_id: {} for _, node_id in wanted}
        among = self._reading.among
        for some in _batches(wanted):
            assets, node_ids = zip(*some, strict=True)
            self._steps |= self._read_steps(f"{among('asset_id', set(assets))} and {among('node_id', node_ids)}")

    def steps(self, node: Node | Asset) -> Steps:
        return self._steps.get(node.node_id, {})

    def kept(self, name: str, asset: Asset, make: Callable[[], _Value]) -> _Value:
        """What follows from one asset's steps alone, worked out once for the build."""
        return self._reading.kept(f"explain: {name} of {asset.key}", make)

    def _read_steps(self, condition: str) -> dict[str, Steps]:
        if "steps" not in self._reading.tables:  # an earlier release built the graph
            return {}
        query = f"""
            select node_id, step_number, step_type, cte_name, step_name, expression, inputs
            from {self._reading.table("steps")} where {condition}
        """
        found: dict[str, Steps] = defaultdict(dict)
        for row in self._reading.rows(query, "step_number"):
            node_id, number, step_type, cte_name, name, expression, inputs = row.values()
            inputs = StepInputs.from_json(inputs)
            tables = [self.by_id[each] for each in inputs.nodes if each in self.by_id]
            found[node_id][int(number)] = Step(int(number), step_type, cte_name, name, expression, inputs, tables)
        return dict(found)

    def expressions(self, columns: Iterable[Node]) -> dict[str, str]:
        """The last step of each, which is all that earlier releases kept."""
        found: dict[str, str] = {}
        for some in _batches([(each.asset.node_id, each.node_id) for each in columns]):
            query = f"""
                select node_id, expression from {self._reading.table("nodes_history")}
                where valid_to is null and expression is not null
                    and {self._reading.among("node_id", (node_id for _, node_id in some))}
            """
            found |= {row["node_id"]: row["expression"] for row in self._reading.rows(query)}
        return found

    def _inputs(self, condition: str) -> dict[int, list[Input]]:
        reading = self._reading
        query = f"""
            select edges.to_key, edges.detail, edges.evidence_rank, nodes.node_key, nodes.node_id, nodes.asset_key
            from {reading.table("keyed_edges")} as edges
            inner join {reading.table("node_keys")} as nodes on edges.from_key = nodes.node_key
            where {condition}
        """
        inferred, found = reading.macros.evidence_ranks()["inferred"], defaultdict(list)
        for row in reading.rows(query, "node_key, detail"):
            found[int(row["to_key"])].append(Input(self.node(row), row["detail"], row["evidence_rank"] == inferred))
        return dict(found)


def whole(asset: Asset) -> Node:
    return Node(asset.key, asset.node_id, asset.name, asset, False)


def _batches(pairs: list[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    return (pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH))


def _count_of_nodes(reading: Reading) -> int:
    return int(reading.rows(f"select count(*) as node_count from {reading.table('node_keys')}")[0]["node_count"])


def _assets(reading: Reading) -> tuple[dict[int, Asset], dict[str, Asset]]:
    query = f"""
        select
            nodes.node_key, nodes.node_id, nodes.full_name, nodes.node_type, resources.file_path,
            resources.analysis_status, gaps.gap, coalesce(gaps.reason, resources.analysis_reason) as reason,
            resources.precedence, resources.unique_id
        from {reading.table("node_keys")} as nodes
        left join {reading.table("resources")} as resources on nodes.node_id = resources.node_id
        left join {reading.table("asset_gaps")} as gaps on nodes.node_id = gaps.node_id
        where nodes.node_type != 'column'
    """
    by_key: dict[int, Asset] = {}
    for row in reading.rows(query, "precedence, analysis_status, unique_id"):
        key, node_id, name, node_type, file, status, gap, reason, *_ = row.values()
        asset = by_key.setdefault(int(key), Asset(int(key), node_id, name, node_type, file, status, gap, reason))
        if status and not asset.status:  # a source that a view or a script defines
            asset.file, asset.status, asset.reason = file, status, reason
    namesakes = Counter(each.name.lower() for each in by_key.values())
    for asset in by_key.values():
        if namesakes[asset.name.lower()] > 1:
            asset.name = Directory.of(reading).name_of(asset.node_id)
    edges = f"select from_key, to_key, is_opaque from {reading.table('keyed_edges')} where edge_type = 'depends_on'"
    for row in reading.rows(edges, "from_key"):
        parent = [by_key[row["from_key"]]] if row["from_key"] in by_key else []
        by_key[row["to_key"]].parents += parent
        by_key[row["to_key"]].opaque_parents += parent if row["is_opaque"] else []
    return by_key, {each.node_id: each for each in by_key.values()}
