"""Dependencies on columns that dbt adds around a model's SQL: keys, contracts, snapshots, incremental runs."""

import re
from collections.abc import Iterable

from lineage_graph.analysis.edges import EdgeList
from lineage_graph.analysis.inputs import Inputs
from lineage_graph.analysis.job import Job
from lineage_graph.names import unquote
from lineage_graph.sql.relation import (
    ANY_COLUMN,
    FILTER,
    GROUP,
    TRANSFORMED,
    Column,
    Field,
    Relation,
    Sources,
    as_guess,
    merge,
)
from lineage_graph.sql.scope import Context

_WORDS = re.compile(r'"((?:[^"\n]|"")+)"|`([^`\n]+)`|([\w$]+)')


def apply_rules(job: Job, output: Relation, inputs: Inputs, edges: EdgeList, context: Context) -> None:
    rules, naming, needs = job.rules, context.naming, edges.needs

    def require_own(fields: Iterable[Field], detail: str, evidence: str = "parsed") -> None:
        """The model fails without its own column, and so without what `*` carried into it."""
        for each in fields:
            edges.require([Column(job.node_id, each.name), *each.through], detail, evidence)

    if job.node_id in needs.tables:
        read_back = {column.name for column in needs.named | needs.positional if column.table == job.node_id}
        require_own((each for each in output.fields if each.name in read_back), "name")
    require_own(named_in(rules.keys, output), "key")
    require_own((each for name in rules.contract if (each := context.find(output, naming.key(name)))), "contract")
    require_own(named_in([rules.hooks], output), "hook", "inferred")
    for each in named_in(rules.row_keys, output):
        merge(output.rows, each.sources, GROUP)
    if rules.keeps_columns:
        edges.require((c for f in output.fields if len(f.through) == 1 for c in f.through), "incremental")
    for text, detail in ((rules.unseen_code, "uncompiled branch"), (rules.hooks, "hook")):
        for _, table in job.inputs if text else ():
            for each in named_in([text], inputs.relation(table)):
                if table.node_id != job.node_id:
                    edges.require(each.through, detail, "inferred")
                    merge(output.rows, as_guess(each.sources), FILTER)
    for each in named_in([rules.unseen_code], output):
        if job.node_id not in needs.tables:
            require_own([each], "uncompiled branch", "inferred")
    _add_snapshot_columns(job, output)


def named_in(texts: Iterable[str], relation: Relation) -> list[Field]:
    """The columns that appear in any of these names or pieces of SQL."""
    words = set()
    for text in filter(None, texts):
        if text == ANY_COLUMN:
            return list(relation.fields)
        words |= {text.lower(), *("".join(match).lower() for match in _WORDS.findall(text))}
        words.update(re.findall(r"[\w$]+", text.lower()) if "{" in text else ())  # quotes in Jinja hold code
    return [each for each in relation.fields if unquote(each.name).lower() in words] if words else []


def _add_snapshot_columns(job: Job, output: Relation) -> None:
    added = []
    for name, computed_from in job.rules.snapshot_columns:
        sources: Sources = {}
        for each in named_in(computed_from, output):
            merge(sources, each.sources, TRANSFORMED)
        added.append(Field(name, sources))
    names = {each.name for each in added}
    output.fields = [each for each in output.fields if each.name not in names] + added
