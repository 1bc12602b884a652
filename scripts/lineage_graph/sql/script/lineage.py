"""What is known of one table's sources, gathered from any number of statements."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lineage_graph.records import Edge
from lineage_graph.sql.script.statement_steps import Steps, without_temporary
from lineage_graph.sql.units import OutputColumn

_VALUE_KINDS = ("copied", "merged", "transformed", "aggregated")  # of two steps, the later here describes both


class ColumnUse(NamedTuple):
    """How a statement uses an input's column, before it is known which asset the statement's result belongs to."""

    table: str
    column: str
    to_column: str | None
    edge_type: str
    detail: str
    evidence: str = "parsed"
    is_star: bool = False
    drop_group: str | None = None

    def edge_to(self, asset_id: str) -> Edge:
        target = f"{asset_id}.{self.to_column}" if self.to_column else asset_id
        return Edge(self.table, f"{self.table}.{self.column}", target, *self[3:])

    def as_doubt(self) -> "ColumnUse":
        """The table may break without this column."""
        return ColumnUse(self.table, self.column, None, "required", "name", "inferred")


@dataclass
class Lineage:
    inputs: dict[str, str] = field(default_factory=dict)  # the evidence for each table
    opaque: set[str] = field(default_factory=set)  # inputs of which any column may be used
    uses: list[ColumnUse] = field(default_factory=list)
    columns: dict[str, OutputColumn] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    steps: list[Steps] = field(default_factory=list)  # of each query that writes it

    @staticmethod
    def guessed(tables: Iterable[str], reason: str) -> "Lineage":
        inputs = dict.fromkeys(tables, "inferred")
        return Lineage(inputs, set(inputs), doubts=[reason])

    def add(self, other: "Lineage") -> None:
        """The graph counts drop groups and the branches of `*` per table. Across statements, they become doubts."""
        if self.uses and other.uses:
            starred = _starred(self.uses) & _starred(other.uses)
            self.uses += other.uses
            doubts = [each.as_doubt() for each in self.uses if each.is_star and each.to_column in starred]
            self.uses = list(dict.fromkeys([*map(_ungrouped, self.uses), *doubts]))
        else:
            self.uses += other.uses
        for table, evidence in other.inputs.items():
            if self.inputs.get(table) != "parsed":
                self.inputs[table] = evidence
        self.opaque |= other.opaque
        self.steps += [each for each in other.steps if each not in self.steps]
        self.columns |= {name: each for name, each in other.columns.items() if name not in self.columns}
        self.doubts = list(dict.fromkeys(self.doubts + other.doubts))

    def without_columns(self, edge_type: str) -> "Lineage":
        """For a result that goes to no known column: `result` for a job, `rows` for a table, or `required` alone."""
        uses = []
        for use in self.uses:
            if use.to_column is None:
                uses.append(use)
            elif edge_type == "result":
                uses.append(ColumnUse(use.table, use.column, None, "result", use.detail, use.evidence))
            elif edge_type == "rows":
                uses.append(ColumnUse(use.table, use.column, None, "rows", "expand", "inferred"))
            uses += [use.as_doubt()] if use.is_star else []
        return Lineage(self.inputs, self.opaque, uses, {}, self.doubts)

    def needs(self, but: str | None) -> "Lineage":
        """Only what its statement fails without, leaving out one table."""
        uses = [each for each in self.uses if each.edge_type == "required" and each.table != but]
        inputs = {table: evidence for table, evidence in self.inputs.items() if table != but}
        return Lineage(inputs, self.opaque - {but}, uses, {}, self.doubts)

    def folded(self, temporary: Mapping[str, "Lineage"]) -> "Lineage":
        """With each temporary table replaced by what it was made from."""
        used = {table: temporary[table] for table in self.inputs if table in temporary}
        if not used:
            return self
        inputs = {table: evidence for table, evidence in self.inputs.items() if table not in used}
        uses = [each for each in self.uses if each.table not in used]
        result = Lineage(inputs, self.opaque - used.keys(), uses, dict(self.columns), self.doubts)
        prefixes = tuple(f"{table}." for table in used)
        result.steps = [without_temporary(each, lambda node: f"{node}.".startswith(prefixes)) for each in self.steps]
        for table, made in used.items():
            sources: dict[str | None, list[ColumnUse]] = defaultdict(list)
            for use in made.uses:
                sources[use.to_column].append(use)
            readings = [each for each in self.uses if each.table == table]
            is_unclear = table in self.opaque or any(each.column not in made.columns for each in readings)
            evidence = {name: _weaker(each, self.inputs[table]) for name, each in made.inputs.items()}
            result.add(Lineage(evidence, set(made.inputs) if is_unclear else made.opaque, doubts=made.doubts))
            result.uses += [*sources[None], *(use for each in readings for use in _through(each, sources[each.column]))]
        result.uses = list(dict.fromkeys(map(_ungrouped, result.uses)))
        return result

    def distinct_uses(self) -> list[ColumnUse]:
        """One for each edge, a certain one before a guess."""
        best: dict[tuple[str, str, str | None, str], ColumnUse] = {}
        for use in sorted(self.uses, key=lambda each: (each.evidence != "parsed", not each.is_star, each.detail)):
            best.setdefault(use[:4], use)
        return sorted(best.values(), key=repr)


def _through(reading: ColumnUse, sources: list[ColumnUse]) -> list[ColumnUse]:
    """A use of a temporary table's column, as uses of that column's sources."""
    if reading.edge_type == "required":  # the others are required by the statement that named them
        sources = [each for each in sources if each.is_star]
    uses = []
    for source in sources:
        is_shared = reading.edge_type == "required" and len(sources) > 1
        kinds = [each for each in _VALUE_KINDS if each in (reading.detail, source.detail)]
        uses.append(
            reading._replace(
                table=source.table,
                column=source.column,
                detail=kinds[-1] if reading.detail in _VALUE_KINDS else reading.detail,
                evidence="inferred" if is_shared else _weaker(reading.evidence, source.evidence),
                is_star=reading.is_star and source.is_star,
            )
        )
    return uses


def _starred(uses: list[ColumnUse]) -> set[str | None]:
    return {each.to_column for each in uses if each.is_star}


def _ungrouped(use: ColumnUse) -> ColumnUse:
    return use.as_doubt() if use.drop_group else use


def _weaker(one: str, other: str) -> str:
    return "inferred" if "inferred" in (one, other) else one
