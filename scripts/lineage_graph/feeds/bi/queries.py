"""Hand a tool's SQL to the resolver, and turn the analysis into uses of the graph's own nodes."""

import re
from collections.abc import Iterable, Mapping, Sequence

from lineage_graph.feeds.bi.connections import NamePart, Place, as_stored
from lineage_graph.feeds.bi.outputs import Output, Resolved
from lineage_graph.feeds.bi.relations import Ref
from lineage_graph.feeds.bi.tables import Tables
from lineage_graph.feeds.bi.texts import Texts
from lineage_graph.feeds.bi.uses import Flow, Need, Rows, Uses, add_flows
from lineage_graph.feeds.bi.warehouse import split_id
from lineage_graph.names import id_parts, naming_for, quote, unquote
from lineage_graph.records import Edge, Step
from lineage_graph.redaction import without_literals
from lineage_graph.sql.query.relation import CATALOGUED, UNKNOWN
from lineage_graph.sql.steps.stored import with_inputs
from lineage_graph.sql.units import Analysis, Input, ParseUnit, Schema, SchemaColumn

_SELF, _VALUE = "__query", "__value"
_PART = re.compile(r'"((?:[^"\n]|"")+)"|`([^`\n]+)`|\[([^\]\n]+)\]|([\w$]+)')
_DOTTED = re.compile(rf"(?:{_PART.pattern})(?:\.(?:{_PART.pattern}))*")
_READ_FROM = re.compile(rf"\b(?:from|join)\s+(?!(?:lateral|select)\b)((?>{_DOTTED.pattern}))(?!\s*\()", re.IGNORECASE)
_OTHER_FROM = re.compile(r"\b(?:distinct\s+|(?:extract|substring|trim)\s*\([^()]{0,200}?)from\b", re.IGNORECASE)
# Where the columns behind a `*` may matter although nothing names them.
_USES_STAR = re.compile(
    r"\bselect\b.*\bselect\b|\b(?:natural|distinct|(?:un)?pivot|columns|by\s+all|by\b.*\d)",
    re.IGNORECASE | re.DOTALL,
)
_CTE = re.compile(r"\b(\w+)\W?\s+as\s*\(", re.IGNORECASE)
# These run a query that they are given as text.
_PASSES_SQL_ON = re.compile(
    r"\b(dblink|query_to_xml|openquery|openrowset|external_query|(?:postgres|mysql|sqlite)_query)\s*\(", re.IGNORECASE
)
_BACKTICKED = ("bigquery", "databricks", "spark")


def as_query(expression: str, aliases: Sequence[str], dialect: str) -> tuple[str, list[str]]:
    """A query that computes it, and the name by which that reads each alias's dataset."""
    names = [f"__input_{number}" for number in range(len(aliases))]
    sources = ", ".join(
        f"{name} as {_quoted_alias(alias, expression, dialect)}" if alias else name
        for name, alias in zip(names, aliases, strict=True)
    )
    value = re.sub(r"(?i)^\s*distinct\b", "", expression).rstrip().rstrip(";")
    return f"select ({value}\n) as {_VALUE}" + (f" from {sources}" if sources else ""), names


def _quoted_alias(alias: str, expression: str, dialect: str) -> str:
    """Quoted, since it may be a keyword, in the letter case that the expression means."""
    if dialect in _BACKTICKED:
        return f"`{alias.replace('`', '')}`"
    if quote(alias) not in expression and alias.isidentifier():
        alias = {"snowflake": alias.upper(), "postgres": alias.lower()}.get(dialect, alias)
    return quote(alias)


class Query:
    """One text, with what its names stand for."""

    def __init__(
        self, sql: str, place: Place, datasets: Mapping[str, Rows], tables: Tables, columns: Sequence[str] = ()
    ) -> None:
        """`columns` are those that the tool knows it to give."""
        self._sql, self._place, self._tables, self._columns = sql, place, tables, columns
        self._naming, self._is_expression = naming_for(place.dialect), f") as {_VALUE}" in sql
        self.datasets = {self._naming.part(name, False): rows for name, rows in datasets.items()}
        self._names: dict[str, list[NamePart]] = {}  # as the SQL writes them, by the id that the resolver is given

    def unit(self) -> ParseUnit:
        naming = self._naming
        inputs = {naming.relation_key(name): Input(name, _schema(rows)) for name, rows in self.datasets.items()}
        # Only the resolver knows which words are tables. One that is not offered here is read without its columns.
        for name in map(self._split, dict.fromkeys(each[0] for each in _DOTTED.finditer(self._sql))):
            written = naming.relation_id(name)
            if self._tables.has_name(name[-1][0]) and naming.relation_key(written) not in inputs:
                rows = self._tables.match(self._place, name).relations
                whole = ".".join([*split_id(rows[0].asset_id)[1][: -len(name)], written])
                given = whole if len(rows) == 1 else written
                self._names.setdefault(given, name)
                inputs[naming.relation_key(written)] = Input(given, _schema(rows))
        spelled = filter(None, (as_stored(each, naming.engine) for each in self._columns))
        listed = tuple(SchemaColumn(naming.part(*each)) for each in spelled)
        return ParseUnit(_SELF, naming.engine, self._sql, "", "", True, (), tuple(inputs.items()), catalogued=listed)

    def resolved(self, analysis: Analysis, texts: Texts) -> Resolved:
        summary, engine = analysis.summary, self._naming.engine
        found = Resolved(is_open=summary.schema.unlisted == UNKNOWN or summary.status == "failed")
        for name, expression, logic_hash, evidence in analysis.columns:
            found.outputs[name] = Output({}, texts.of_query(expression, engine), logic_hash, evidence != "inferred")
        if summary.status == "failed":
            self._guess_tables(found.uses, str(summary.reason))
            return found
        accounted_for = {edge.from_asset_id: edge.detail for edge in analysis.edges if edge.edge_type == "reads"}
        passes = summary.schema.passes
        is_only_open = len(passes) == 1 and (summary.reason or "").startswith("`*` reads")
        if self._columns and is_only_open and not _USES_STAR.search(self._sql):
            # The tool lists what `*` gives, so all that can be read through it is known.
            found.is_open, found.behind = False, tuple(each.asset_id for each in self._rows(passes[0]))
            accounted_for[passes[0]] = "known"
        for edge in analysis.edges:
            if edge.edge_type == "depends_on" and accounted_for.get(edge.from_asset_id) != "unused":
                found.uses.read_rows(rows := self._rows(edge.from_asset_id))
                if edge.from_asset_id not in accounted_for:
                    found.uses.doubt(self._worded(summary.reason or "not all its columns are known"), rows)
            elif edge.from_node_id != edge.from_asset_id:
                self._add_edge(edge, found)
        if summary.reason and not found.uses.assets:
            found.uses.blind_spots.add(self._worded(summary.reason))
        if passed_on := _PASSES_SQL_ON.search(self._sql) and _PASSES_SQL_ON.search(without_literals(self._sql)):
            found.uses.blind_spots.add(f"it hands SQL to {passed_on[1].lower()}, which may read any table")
        steps = (each._replace(expression=texts.of_query(each.expression, engine)) for each in analysis.steps)
        found.steps = self._with_own_ids(steps, analysis.edges)
        return found

    def _add_edge(self, edge: Edge, found: Resolved) -> None:
        uses, is_parsed = found.uses, edge.evidence != "inferred"
        for ref, is_sure in self._columns_of(edge, uses).items():
            is_certain = is_sure and is_parsed
            if edge.edge_type == "required":
                uses.require(ref, Need(is_certain, edge.detail, edge.drop_group if is_certain else None))
            elif edge.edge_type == "rows":
                for effect in edge.detail.split(", "):
                    uses.decide_rows({ref: Flow("copied", is_certain)}, effect)
            else:
                output = found.outputs[edge.to_node_id.removeprefix(f"{_SELF}.")]
                add_flows(output.flows, {ref: Flow(edge.detail, is_certain, edge.is_star)})

    def _columns_of(self, edge: Edge, uses: Uses) -> dict[Ref, bool]:
        part, rows = edge.from_node_id[len(edge.from_asset_id) + 1 :], self._rows(edge.from_asset_id)
        name = unquote(part)
        found = uses.columns(rows, name, part.startswith('"'), is_needed=edge.evidence != "inferred")
        # The resolver takes a qualifier that it does not know for a column that holds a struct.
        is_suspect = self._is_expression or not uses.missing.isdisjoint(found)
        is_suspect = is_suspect and not any(each.find(name, False) for each in rows)
        if is_suspect and re.search(rf"(?i)(?<![\w.])(?<!\.[\"`\[]){re.escape(name)}[\"`\]]?\.", self._sql):
            uses.doubt(f"its SQL has the qualifier {name}, which is none of its tables", rows)
            uses.missing -= found.keys()
            return {}
        return found

    def _rows(self, given: str) -> Rows:
        if given in self.datasets:
            return self.datasets[given]
        name = self._names.get(given) or [(unquote(each), each[0] == '"') for each in id_parts(given) or [given]]
        return self._tables.use(self._place, name)

    def _guess_tables(self, uses: Uses, reason: str) -> None:
        """Each known table that the text names anywhere, and whatever follows FROM and JOIN."""
        for rows in self.datasets.values():
            uses.doubt(reason, rows)
        if self._is_expression and self.datasets and len(re.findall(r"(?i)\bselect\b", self._sql)) == 1:
            return
        code = _OTHER_FROM.sub(" ", without_literals(self._sql))
        own = {name.lower() for name in (*_CTE.findall(code), *self.datasets)}
        names = [self._split(each[1]) for each in _READ_FROM.finditer(code)]
        names = [each for each in names if len(each) > 2 or each[0][0].lower() not in own]
        names += (each for each in self._names.values() if self._tables.match(self._place, each).how != "unmatched")
        for name in names:
            uses.doubt(reason, self._tables.use(self._place, name))
        uses.blind_spots.add(reason)

    def _with_own_ids(self, steps: Iterable[Step], edges: Iterable[Edge]) -> list[Step]:
        own: dict[str, list[str]] = {}
        for edge in edges:
            if edge.from_node_id == edge.from_asset_id:
                own[edge.from_node_id] = [each.asset_id for each in self._rows(edge.from_asset_id)]
            elif edge.from_node_id not in own:
                own[edge.from_node_id] = [each.node_id for each in self._columns_of(edge, Uses())]
        return with_inputs(
            steps, lambda _, read: read._replace(nodes=[n for each in read.nodes for n in own.get(each, ())])
        )

    def _worded(self, reason: str) -> str:
        return re.sub(r"__input_\d+", "its dataset", reason)

    def _split(self, dotted: str) -> list[NamePart]:
        name: list[NamePart] = []
        for quoted, backticked, bracketed, bare in _PART.findall(dotted):
            text = bare or quoted.replace('""', '"') or backticked or bracketed
            is_path = backticked and self._naming.engine == "bigquery"
            name += [(each, not bare) for each in (text.split(".") if is_path else [text])]
        return name


def _schema(rows: Rows) -> Schema:
    """A name that is not listed is still taken for a column, so that one which is gone can be reported."""
    columns = dict.fromkeys(column for relation in rows for column in relation.columns)
    is_open = not rows or any(each.is_open for each in rows)
    return Schema(tuple(map(SchemaColumn, columns)), UNKNOWN if is_open else CATALOGUED)
