"""The steps that YAML or a config states, as the user wrote them: a metric's, and how dbt stores a model's rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from lineage_graph.feeds.dbt.artifacts import Json
from lineage_graph.feeds.dbt.resources import Resource
from lineage_graph.records import Step
from lineage_graph.sql import limits
from lineage_graph.sql.steps.drafts import Draft, Numbers, listed
from lineage_graph.sql.steps.secret_texts import fit_to_store
from lineage_graph.sql.units import Rules

_STORAGE = {
    "incremental": (
        "incremental_strategy",
        "unique_key",
        "merge_update_columns",
        "merge_exclude_columns",
        "event_time",
    ),
    "snapshot": ("strategy", "unique_key", "updated_at", "check_cols", "hard_deletes"),
}
_TIME_OPTIONS = ("window", "grain_to_date", "offset_window", "offset_to_grain")


def storage_steps(resource: Resource, rules: Rules) -> tuple[Step, ...]:
    kind = "snapshot" if resource.kind == "snapshot" else resource.config.get("materialized")
    if kind not in _STORAGE:
        return ()
    keeps = "keeps each version of a row" if kind == "snapshot" else "keeps the rows of earlier runs"
    said = [(kind, f"{kind}: {keeps}{_options(resource.config, *_STORAGE[kind])}")]
    if any(use.detail == "uncompiled branch" for use in rules.uses):
        said.append(("unknown", "a branch on is_incremental() was not compiled, so its steps are missing"))
    return tuple(Step(None, number, step_type, None, None, text) for number, (step_type, text) in enumerate(said, 1))


def semantic_steps(resource: Resource, metrics: Mapping[str, Resource]) -> tuple[Step, ...]:
    """`metrics` are the project's, by name."""
    numbers, stated = Numbers(limits.MAX_STEPS), _Metrics(metrics)
    if resource.kind == "metric":
        numbers.add_values([stated.metric(resource.node["name"])])
    elif resource.kind == "saved_query":
        numbers.add_values([stated.saved_query(resource)])
    elif resource.parents:
        numbers.add_values(_elements(resource))
    steps = listed(None, numbers, numbers, {})
    return tuple(each._replace(expression=each.expression and fit_to_store(each.expression)) for each in steps)


class _Metrics:
    def __init__(self, metrics: Mapping[str, Resource]) -> None:
        self._metrics = metrics
        self._drafts: dict[str, Draft] = {}

    def metric(self, name: str) -> Draft:
        if name not in self._drafts:
            draft = self._drafts[name] = Draft("unknown", name=name, text="no metric has this name")
            if name in self._metrics:
                draft.step_type = "metric"
                self._fill(draft, self._metrics[name])
                draft.steps += _filters(self._metrics[name].node.get("filter"), name)
        return self._drafts[name]

    def saved_query(self, query: Resource) -> Draft:
        asked, name = query.node.get("query_params") or {}, query.node["name"]
        names = asked.get("metrics") or [each.node["name"] for each in query.parents]
        steps = [*map(self.metric, names), *_filters(asked.get("where"), name)]
        if asked.get("group_by"):
            steps.append(Draft("metric group", name=name, text=", ".join(asked["group_by"])))
        return Draft("metric", name=name, text=", ".join(names), steps=steps)

    def _fill(self, draft: Draft, metric: Resource) -> None:
        given = metric.node.get("type_params") or {}
        cumulative = given.get("cumulative_type_params") or {}
        if conversion := given.get("conversion_type_params"):
            self._conversion(draft, conversion, metric)
        elif given.get("numerator") and given.get("denominator"):
            draft.steps = [self._input(given["numerator"]), self._input(given["denominator"])]
            draft.text = " / ".join(str(each.name) for each in draft.steps)
        elif given.get("metric_aggregation_params"):
            inline = {**given, **{key: value for key, value in given["metric_aggregation_params"].items() if value}}
            model = next((each for each in metric.parents if each.kind == "semantic_model" and each.parents), None)
            _fill_measure(draft, inline | {"name": draft.name}, model)
            draft.text = f"{draft.text}{_options(given, 'fill_nulls_with', 'join_to_timespine')}"
        elif given.get("measure") or cumulative.get("metric"):
            read = _measure(given["measure"], metric) if given.get("measure") else self._input(cumulative["metric"])
            draft.steps, draft.text = [read], read.name
            if metric.node.get("type") == "cumulative":
                options = given | {key: value for key, value in cumulative.items() if value}
                draft.text = f"running total of {read.name}{_options(options, *_TIME_OPTIONS, 'period_agg')}"
            draft.text = f"{draft.text}{_options(given.get('measure') or {}, 'fill_nulls_with', 'join_to_timespine')}"
        elif given:
            named = ({"name": each.node["name"]} for each in metric.parents if each.kind == "metric")
            draft.steps, draft.text = list(map(self._input, given.get("metrics") or named)), given.get("expr")
        else:
            self._legacy(draft, metric)

    def _input(self, use: Json) -> Draft:
        """A metric as another one uses it, perhaps under an alias, filtered or shifted in time."""
        name, options = use.get("alias") or use["name"], _options(use, *_TIME_OPTIONS)
        steps = [self.metric(use["name"]), *_filters(use.get("filter"), name)]
        is_plain = name == use["name"] and not options and not steps[1:]
        return steps[0] if is_plain else Draft("metric", name=name, text=use["name"] + options, steps=steps)

    def _conversion(self, draft: Draft, given: Json, metric: Resource) -> None:
        for side in ("base", "conversion"):
            if measure := given.get(f"{side}_measure"):
                draft.steps.append(_measure(measure, metric))
            elif other := given.get(f"{side}_metric"):
                draft.steps.append(self._input(other))
        names = " to ".join(str(each.name) for each in draft.steps)
        draft.text = (
            f"{given.get('calculation') or 'conversion_rate'} from {names}{_options(given, 'entity', 'window')}"
        )

    def _legacy(self, draft: Draft, metric: Resource) -> None:
        """Before dbt 1.6, a metric read a model or other metrics directly."""
        node = metric.node
        expression = str(node.get("expression") or node.get("sql") or "1")
        draft.steps = [self.metric(each.node["name"]) for each in metric.parents if each.kind == "metric"]
        draft.text = expression
        if not draft.steps:
            _fill_measure(draft, {"agg": node.get("calculation_method") or node.get("type"), "expr": expression}, None)
            draft.nodes = [each.node_id for each in metric.parents]
        for each in node.get("filters") or ():
            text = f"{each['field']} {each.get('operator')} {each.get('value')}"
            draft.steps.append(Draft("metric filter", name=draft.name, text=text))


def _measure(use: Json, metric: Resource) -> Draft:
    draft = Draft("unknown", name=use["name"], text="no semantic model has this measure")
    for model in metric.parents:
        for measure in (model.node.get("measures") or ()) if model.parents else ():
            if measure["name"] == use["name"]:
                _fill_measure(draft, measure, model)
    draft.steps = _filters(use.get("filter"), use["name"])
    return draft


def _fill_measure(draft: Draft, measure: Json, model: Resource | None) -> None:
    expression, window = str(measure.get("expr") or measure.get("name")), measure.get("non_additive_dimension") or {}
    draft.step_type, draft.text = "aggregate", f"{measure.get('agg') or 'aggregate'}({expression})"
    draft.text += _options(measure.get("agg_params") or {}, "percentile")
    if window:
        draft.text += (
            f" at the {window.get('window_choice')} of {window.get('name')}{_options(window, 'window_groupings')}"
        )
    draft.counts = expression.strip() == "*" or expression.strip().isdigit()
    if model:
        draft.cte_name, draft.nodes = model.node["name"], [model.parents[0].node_id]


def _elements(model: Resource) -> Iterator[Draft]:
    for kind in ("measures", "dimensions", "entities"):
        for each in model.node.get(kind) or ():
            text, table = str(each.get("expr") or each["name"]), model.parents[0].node_id
            draft = Draft("expression", model.node["name"], each["name"], text, nodes=[table])
            if kind == "measures":
                _fill_measure(draft, each, model)
            yield draft


def _filters(given: Any, name: str) -> list[Draft]:
    """dbt 1.6 has one filter where later releases have a list."""
    listed_filters = (given.get("where_filters") or [given]) if isinstance(given, dict) else ()
    texts = (str(each.get("where_sql_template") or "").strip() for each in listed_filters)
    return [Draft("metric filter", name=name, text=text) for text in texts if text]


def _options(given: Json, *names: str) -> str:
    said = [f"{name}: {_value(given[name])}" for name in names if given.get(name) or type(given.get(name)) is int]
    return f" ({'; '.join(said)})" if said else ""


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{value.get('count')} {value.get('granularity')}"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
