"""Which columns a semantic model, a metric or a saved query reads."""

import re
from typing import Any

from lineage_graph.feeds.dbt.artifacts import Json
from lineage_graph.feeds.dbt.implied_sql import ImpliedQuery
from lineage_graph.feeds.dbt.project import Project
from lineage_graph.feeds.dbt.resources import Resource
from lineage_graph.feeds.dbt.stated_steps import semantic_steps
from lineage_graph.records import Step

_REFERENCE = re.compile(r"\b(TimeDimension|Dimension|Entity|Metric)\(\s*['\"]([^'\"]+)['\"]")


class SemanticLayer:
    """Follows metrics down to the columns of the models beneath them."""

    def __init__(self, project: Project) -> None:
        resources = project.resources.values()
        self._models = [each for each in resources if each.kind == "semantic_model" and each.parents]
        self._metrics = {each.node["name"]: each for each in resources if each.kind == "metric"}

    def query(self, resource: Resource) -> ImpliedQuery:
        query = ImpliedQuery()
        if resource.kind == "semantic_model":
            for kind in ("entities", "dimensions", "measures") if resource.parents else ():
                query.values[resource.parents[0]] += map(_expression, resource.node.get(kind) or ())
        else:
            self._add(resource, query, set())
        return query

    def steps(self, resource: Resource) -> tuple[Step, ...]:
        return semantic_steps(resource, self._metrics)

    def _add(self, resource: Resource, query: ImpliedQuery, seen: set[Resource]) -> list[Resource]:
        """Returns the semantic models that the resource measures."""
        if resource in seen:
            return []
        seen.add(resource)
        node, measured = resource.node, []
        for parent in resource.parents:
            if parent.kind == "metric":
                measured += self._add(parent, query, seen)
            elif parent in self._models:
                measured.append(parent)
                self._add_measures(node.get("type_params") or {}, parent, query)
            else:
                _add_legacy_metric(node, parent, query)
        for kind, name in _REFERENCE.findall(
            "\n".join(_strings([node.get(k) for k in ("filter", "type_params", "query_params")]))
        ):
            if kind == "Metric" and name in self._metrics:
                self._add(self._metrics[name], query, seen)
            elif name.split("__")[0] != "metric_time":
                self._add_dimension(name.split("__"), measured, query)
        return measured

    def _add_measures(self, parameters: Json, model: Resource, query: ImpliedQuery) -> None:
        inputs = [parameters.get("measure"), *(parameters.get("input_measures") or ())]
        names = {each["name"] for each in inputs if each}
        measures = [each for each in model.node.get("measures") or () if each["name"] in names]
        if inline := parameters.get("metric_aggregation_params"):  # dbt 1.12 has metrics without measures
            measures.append({**inline, "expr": inline.get("expr") or parameters.get("expr"), "name": None})
        query.is_complete &= bool(measures) and all(each.get("expr") or each["name"] for each in measures)
        for measure in measures:
            query.values[model.parents[0]].append(_expression(measure))
            window = measure.get("non_additive_dimension") or {}
            time = measure.get("agg_time_dimension") or (model.node.get("defaults") or {}).get("agg_time_dimension")
            for name in filter(None, (time, window.get("name"), *(window.get("window_groupings") or ()))):
                self._add_dimension([name], [model], query)
        if conversion := parameters.get("conversion_type_params"):
            self._add_dimension([conversion["entity"]], [model], query)
            query.is_complete &= not conversion.get("constant_properties")

    def _add_dimension(self, path: list[str], measured: list[Resource], query: ImpliedQuery) -> None:
        """`customer__region` is the dimension `region` of a model that has the entity `customer`, joined by it."""
        while path and not any(_element(model, path[-1]) for model in self._models):
            path = path[:-1]  # a time grain
        holders = [
            m for m in self._models if path and _element(m, path[-1]) and all(_element(m, e) for e in path[-2:-1])
        ]
        holders = [model for model in holders if model in measured] or holders
        query.is_complete &= bool(holders)
        for holder in holders:
            query.rows[holder.parents[0]].append(_expression(_element(holder, path[-1]) or {}))
            for model in () if holder in measured else (holder, *measured):
                query.rows[model.parents[0]] += [_expression(e) for name in path[:-1] if (e := _element(model, name))]


def _add_legacy_metric(node: Json, table: Resource, query: ImpliedQuery) -> None:
    """Before dbt 1.6 a metric read a model directly."""
    query.values[table].append(str(node.get("expression") or node.get("sql") or "1"))
    filters = (each["field"] for each in node.get("filters") or ())
    query.rows[table] += filter(None, (node.get("timestamp"), *(node.get("dimensions") or ()), *filters))


def _element(model: Resource, name: str) -> Json | None:
    elements = (each for kind in ("dimensions", "entities") for each in model.node.get(kind) or ())
    return next((each for each in elements if each["name"] == name), None)


def _expression(element: Json) -> str:
    return str(element.get("expr") or element.get("name") or "1")


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [value] if isinstance(value, str) else []
