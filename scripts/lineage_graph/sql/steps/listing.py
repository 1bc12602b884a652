"""All the steps of one analysis, as records."""

from lineage_graph.records import Step
from lineage_graph.sql import limits
from lineage_graph.sql.inputs import Inputs
from lineage_graph.sql.query.definitions import Definitions
from lineage_graph.sql.query.relation import Column, Field, Relation
from lineage_graph.sql.query.scope import Context
from lineage_graph.sql.rules import named_in
from lineage_graph.sql.steps.clauses import Clauses
from lineage_graph.sql.steps.drafts import Draft, Numbers, listed
from lineage_graph.sql.steps.stored import StepInputs, with_inputs
from lineage_graph.sql.steps.texts import Texts
from lineage_graph.sql.steps.values import Values, add_inputs
from lineage_graph.sql.units import ParseUnit


def steps_of(
    unit: ParseUnit, output: Relation, context: Context, definitions: Definitions, inputs: Inputs
) -> list[Step]:
    """A column that only copies an input has none. An asset with columns has at least one of its own."""
    if not unit.has_columns or context.tree is None:
        return _with_columns(unit, inputs)
    clauses = Clauses(context, Texts(context, definitions, unit.own_code))
    outermost = clauses.outermost(context.tree)
    firsts = {each.name: first for each in output.fields if (first := _first_step(each, unit, output, clauses.values))}
    clauses.fill_all()
    outermost.clauses += [Draft(each.step_type, text=each.expression) for each in unit.stated_steps]

    room = max(limits.MIN_COLUMN_STEPS, min(limits.MAX_STEPS, limits.MAX_STEPS_OF_ALL_COLUMNS // (len(firsts) or 1)))
    asset, columns = Numbers(limits.MAX_STEPS), {name: Numbers(room) for name in firsts}
    for name, numbers in columns.items():
        numbers.add_values([firsts[name]])
    asset.add_selects([outermost])
    asset.add_selects(select for numbers in columns.values() for draft in numbers for select in draft.rows)
    selects = {clause: number for first, number in asset.items() for clause in first.clauses}
    numbered = [(None, asset), *columns.items()]
    return [step for name, numbers in numbered for step in listed(name, numbers, asset, selects)]


def _first_step(column: Field, unit: ParseUnit, output: Relation, values: Values) -> Draft | None:
    for name, computed_from in unit.rules.snapshot_columns:
        if name == column.name:
            read = named_in(computed_from, output)
            added = Draft(
                "snapshot", None, name, f"written by dbt, from {', '.join(computed_from) or 'the time of the run'}"
            )
            add_inputs(added, map(values.named, read))
            return added
    meaning = values.meaning(column)
    if meaning is None:
        return Draft("unknown", None, column.name, "no input of the query lists it")
    return None if isinstance(meaning, Column) else meaning


def _with_columns(unit: ParseUnit, inputs: Inputs) -> list[Step]:
    """A stated step names its table. Only here is it known which of that table's columns its text means."""
    tables = {table.node_id: table for _, table in unit.inputs}

    def with_columns(step: Step, stated: StepInputs) -> StepInputs:
        known = (tables[node_id] for node_id in stated.nodes if node_id in tables)
        words = [(step.expression or "").replace("*", " ")]
        columns = [f"{each.node_id}.{f.name}" for each in known for f in named_in(words, inputs.relation(each))]
        return stated._replace(nodes=[*columns, *(stated.nodes if stated.counts or not columns else ())])

    return with_inputs(unit.stated_steps, with_columns)
