"""Segments, measures and the metrics of before 0.51: formulas on a table, which questions refer to by id."""

from collections.abc import Iterator

from lineage_graph.feeds.bi.content import Field, Formula
from lineage_graph.feeds.bi.tools.metabase.catalog import Catalog
from lineage_graph.feeds.bi.tools.metabase.formats import stages_of
from lineage_graph.feeds.bi.tools.metabase.instance import BAD_SHAPE, Json, Kind
from lineage_graph.feeds.bi.tools.metabase.scope import Scope
from lineage_graph.feeds.bi.tools.metabase.stages import Stage

_KINDS: tuple[Kind, ...] = ("metric", "measure", "segment")


def definitions_of(catalog: Catalog) -> Iterator[Field]:
    instance, done = catalog.instance, set[tuple[Kind, int]]()
    done |= {("metric", number) for number, card in instance.all("card").items() if card.get("type") == "metric"}
    # One may refer to another that is archived, and so was in no list.
    while waiting := [(kind, number) for kind in _KINDS for number in instance.all(kind) if (kind, number) not in done]:
        done.update(waiting)
        yield from (_field(catalog, kind, instance.all(kind)[number]) for kind, number in waiting)


def defined_formula(scope: Scope, stage: Json) -> Formula:
    """Its first aggregation, if it has one, over the rows that its conditions leave."""
    read = Stage(scope, stage)
    values = [read.clauses.value(each).formula for each in (stage.get("aggregation") or ())[:1]]
    conditions = read.conditions()
    filters = " and ".join(each.formula.text or f"[{each.name}]" for each in conditions if each.role == "filter")
    text = " where ".join(filter(None, [*(each.text for each in values), filters]))
    formulas = [*values, *(each.formula for each in conditions), *scope.implicit_joins]
    parts = tuple(dict.fromkeys(part for each in formulas for part in each.parts))
    return Formula(parts, text or None, is_aggregate=bool(values and values[0].text))


def _field(catalog: Catalog, kind: Kind, found: Json) -> Field:
    field = Field(**catalog.instance.described(kind, found), formula=Formula(()))
    if isinstance(found.get("table_id"), int):
        field.datasets = [catalog.instance.key("table", found["table_id"])]
    try:
        (stage,) = stages_of(found["definition"])
        rows = catalog.rows(stage.get("source-table") or found["table_id"])
        if stage.get("joins") or not (stage.get("aggregation") or stage.get("filters")):
            raise ValueError(stage)
        field.datasets, field.formula = [rows.key], defined_formula(Scope(catalog, rows), stage)
    except BAD_SHAPE:
        field.gaps = [f"the {kind} {field.name} has a shape that is not known"]
    return field
