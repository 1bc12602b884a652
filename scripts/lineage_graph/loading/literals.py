"""Apply the setting lineage_mask_literals to a snapshot, before it is stored."""

import re
from collections.abc import Mapping
from dataclasses import replace

from lineage_graph.records import ColumnLineage, Snapshot, Step
from lineage_graph.redaction import masked_expression
from lineage_graph.sql.query.dialects import dialect_for
from lineage_graph.store.macros import Macros

_REFERENCE = re.compile(r"""\b(?:TimeDimension|Dimension|Entity|Metric)\((?:['"]\w+['"]|[\w\s,=\[\]])*\)""")


class Literals:
    """A masked analysis has a mark on its hash, so that neither kind is taken for the other."""

    def __init__(self, variables: Mapping[str, object]) -> None:
        macros = Macros(variables=variables)
        self.mark: str = macros.masked_mark() if macros.masks_literals() else ""

    def reusable(self, stored: Mapping[str, str]) -> dict[str, str]:
        """Of what is stored by an analysis's hash."""
        return {key.removesuffix(self.mark): value for key, value in stored.items() if key.endswith(self.mark)}

    def fit_to_store(self, snapshot: Snapshot, engine: str) -> Snapshot:
        """`engine` is the one for which the SQL was written."""
        if not self.mark:
            return snapshot
        return replace(
            snapshot,
            lineages=[self._masked(each, engine) for each in snapshot.lineages],
            drafts=[self._masked(each, engine) for each in snapshot.drafts],
            stored_lineages={name: digest + self.mark for name, digest in snapshot.stored_lineages.items()},
        )

    def _masked(self, lineage: ColumnLineage, engine: str) -> ColumnLineage:
        dialect = dialect_for(engine)
        if dialect is None:  # its SQL was not read, so it has no expressions
            return replace(lineage, hash=f"{lineage.hash}{self.mark}")
        columns = (
            each._replace(expression=each.expression and masked_expression(each.expression, dialect.name))
            for each in lineage.columns
        )
        steps = [each._replace(expression=_masked_step(each, dialect.name)) for each in lineage.steps]
        return replace(lineage, columns=columns, steps=steps, hash=f"{lineage.hash}{self.mark}")


def _masked_step(step: Step, dialect: str) -> str | None:
    """In a metric's `{{ Dimension('order__region') }}`, the text is a name, and stays."""
    if not step.expression or step.step_type not in ("metric filter", "metric group"):
        return step.expression and masked_expression(step.expression, dialect)
    names = _REFERENCE.findall(step.expression)
    numbered = _REFERENCE.sub(lambda found: f"__name_{names.index(found[0])}__", step.expression)
    by_mark = {f"__name_{number}__": name for number, name in enumerate(names)}
    return re.sub(r"__name_\d+__", lambda found: by_mark.get(found[0], found[0]), masked_expression(numbered, dialect))
