"""Analyse one resource: resolve its SQL, add dbt's rules, and list the edges."""

import re
import sys
from contextlib import suppress

from lineage_graph.names import naming_for
from lineage_graph.sql import limits
from lineage_graph.sql.edges import EdgeList
from lineage_graph.sql.fingerprint import fingerprint, spelling_free_hash
from lineage_graph.sql.inputs import Inputs
from lineage_graph.sql.masking import masked
from lineage_graph.sql.query.definitions import Definitions
from lineage_graph.sql.query.dialects import dialect_for
from lineage_graph.sql.query.parsing import UnreadableSqlError
from lineage_graph.sql.query.relation import CATALOGUED, UNKNOWN, Field, Relation, as_guess, merged_field
from lineage_graph.sql.query.resolver import resolve
from lineage_graph.sql.query.scope import Context
from lineage_graph.sql.rules import apply_rules
from lineage_graph.sql.steps.listing import steps_of
from lineage_graph.sql.units import Analysis, OutputColumn, ParseUnit, Query, Schema, SchemaColumn, Summary, struct_type
from lineage_graph.sql.unread import by_name_alone

_NESTING = re.compile(
    r"'[^']*'|\"[^\"]*\"|--[^\n]*|/\*.*?\*/|([(\[]|\bcase\b)|([)\]]|\bend\b)", re.IGNORECASE | re.DOTALL
)
_FRAMES_PER_CHARACTER = 10  # more than any SQL within the limit takes
_TOO_DEEP = f"its SQL nests deeper than the limit of {limits.MAX_NESTING}"


def analyse(unit: ParseUnit, with_definitions: bool = True) -> Analysis:
    if unit.sql is None:
        return by_name_alone(unit, *(unit.unread or ("failed", "it has no SQL")))
    try:
        return _analyse_sql(unit, unit.sql, with_definitions)
    except UnreadableSqlError as error:
        return by_name_alone(unit, "failed", str(error))
    except RecursionError:
        if len(unit.sql) * _FRAMES_PER_CHARACTER < sys.getrecursionlimit():  # too short to be the cause
            raise
        return by_name_alone(unit, "failed", _TOO_DEEP)


def _analyse_sql(unit: ParseUnit, sql: str, with_definitions: bool) -> Analysis:
    dialect, naming = dialect_for(unit.engine), naming_for(unit.engine)
    if dialect is None:
        raise UnreadableSqlError(f"the SQL dialect of the {unit.engine} adapter is not supported")
    _check_limits(sql)
    inputs = Inputs(unit, naming)
    output, context = resolve(sql, dialect, naming, inputs.open, inputs.inlined, with_definitions)
    output = _completed(output, unit, context)
    edges = EdgeList(unit, output, context.needs.with_ctes())
    apply_rules(unit, output, inputs, edges, context)
    edges.add_query(context.mentioned_tables)

    reasons = list(dict.fromkeys(edges.needs.doubts))
    if edges.open_inputs:
        reasons.append(f"`*` reads {', '.join(sorted(edges.open_inputs))}, whose columns are not all known")
    elif unit.has_columns and output.is_open and not unit.catalogued:
        reasons.append("its columns depend on the data")
    status, reason = unit.unread or (("partial", "; ".join(reasons[:3])) if reasons else ("parsed", None))
    summary = Summary(
        status, reason, _schema(output, unit), inputs.discovered(edges.needs), tuple(inputs.unresolved_tables)
    )
    definitions = Definitions(context) if with_definitions else None
    columns = _columns(output, definitions) if unit.has_columns else []
    analysis = Analysis(summary, columns, edges.edges, None, unit.macro_hash, _shortfall(unit, summary, edges))
    if definitions:
        analysis.steps = steps_of(unit, output, context, definitions, inputs)
        analysis.sql_hash = spelling_free_hash(sql)
        analysis.fingerprint = _fingerprint(
            unit, output, definitions, [*edges.needs.faults, *definitions.grouping_faults()]
        )
        if unit.has_columns and (query := Query.of(unit)):
            with suppress(UnreadableSqlError):  # as the first build's form may be
                incremental = query.incremental_sql and masked(query.incremental_sql, dialect)
                query = query._replace(sql=masked(query.sql, dialect), is_masked=True, incremental_sql=incremental)
                analysis.masked_query = query.to_json()
    return analysis


def _fingerprint(unit: ParseUnit, output: Relation, definitions: Definitions, faults: list[str]) -> str:
    """Of the first build's form, since that is all that a dev target compiles."""
    dialect, naming = dialect_for(unit.engine), naming_for(unit.engine)
    if dialect and unit.forms.first_sql:
        inputs = Inputs(unit, naming)
        with suppress(UnreadableSqlError):
            first, context = resolve(unit.forms.first_sql, dialect, naming, inputs.open, inputs.inlined, True)
            output, definitions = _completed(first, unit, context), Definitions(context)
    added = dict(unit.rules.snapshot_columns)
    fields = (each for each in output.fields if each.name not in added and (unit.has_columns or not each.through))
    columns = {each.name: (definitions.logic_hash(each), definitions.evident_type(each)) for each in fields}
    return fingerprint(unit, definitions.rows_hash(), columns, faults).to_json()


def _shortfall(unit: ParseUnit, summary: Summary, edges: EdgeList) -> str | None:
    if unit.rules.is_first_build:
        return "incremental"
    lacks_inputs = any(table.schema.unlisted == UNKNOWN for _, table in unit.inputs)
    return "inputs" if lacks_inputs and (summary.status != "parsed" or edges.needs.guessed) else None


def _check_limits(sql: str) -> None:
    if len(sql) > limits.MAX_SQL_CHARACTERS:
        raise UnreadableSqlError(f"its SQL is longer than the limit of {limits.MAX_SQL_CHARACTERS:,} characters")
    if sql.count("(") + sql.count("[") + sql.lower().count("case") <= limits.MAX_NESTING:
        return
    depth = 0
    for opening, closing in _NESTING.findall(sql):
        depth = max(0, depth + bool(opening) - bool(closing))
        if depth > limits.MAX_NESTING:
            raise UnreadableSqlError(_TOO_DEEP)


def _completed(output: Relation, unit: ParseUnit, context: Context) -> Relation:
    """Name what the engine names, and fill an open `*` from the catalog, the YAML and the readers."""
    key_of = context.naming.key
    fields = list(output.fields)
    if len(fields) == len(unit.catalogued) and not all(each.is_named for each in fields):
        for position, column in enumerate(unit.catalogued):
            if not fields[position].is_named and not context.find(output, key_of(column.name)):
                fields[position] = merged_field(column.name, [fields[position]])
    by_key: dict[str, Field] = {}
    for each in fields:  # a name given twice, which only some engines refuse
        twin = by_key.get(key_of(each.name))
        by_key[key_of(each.name)] = merged_field(each.name, [twin, each]) if twin else each
    for column in (*unit.catalogued, *unit.expected) if output.is_open else ():
        key = key_of(column.name)
        unlisted = [extra for extra in output.unlisted if extra.likelihood == UNKNOWN and key not in extra.hidden]
        if unlisted and key not in by_key:
            candidates = [extra.field(column.name) for extra in unlisted]
            found = merged_field(column.name, candidates, frozenset().union(*(each.through for each in candidates)))
            is_guess = column.is_guess or len(unlisted) > 1
            by_key[key] = Field(found.name, as_guess(found.sources) if is_guess else found.sources, found.through)
            by_key[key].is_guess = column.is_guess
    return Relation(list(by_key.values()), output.unlisted, dict(output.rows))


def _schema(output: Relation, unit: ParseUnit) -> Schema:
    if not unit.has_columns:
        return Schema((), None)
    types = {column.name: column.struct_type for column in unit.catalogued}
    columns = tuple(
        SchemaColumn(f.name, struct_type(f.data_type) or types.get(f.name), f.is_guess) for f in output.fields
    )
    if not output.unlisted:
        return Schema(columns, None)
    likeliest = min(extra.likelihood for extra in output.unlisted)
    unlisted = [extra for extra in output.unlisted if extra.likelihood == likeliest]
    likelihood = UNKNOWN if likeliest == UNKNOWN else CATALOGUED
    if len({each.tables for each in unlisted}) > 1:
        return Schema(columns, likelihood)
    return Schema(
        columns, likelihood, unlisted[0].tables, tuple(sorted(frozenset.intersection(*(r.hidden for r in unlisted))))
    )


def _columns(output: Relation, definitions: Definitions | None) -> list[OutputColumn]:
    return [
        OutputColumn(
            each.name,
            definitions.text(each) if definitions else None,
            definitions.logic_hash(each) if definitions else None,
            "inferred" if each.is_guess else "parsed",
        )
        for each in output.fields
    ]
