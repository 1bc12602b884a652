"""Turn a query of before Metabase 0.57 into the stages of MBQL 5, so that all else reads one format.

There, every clause is [operator, options, *arguments].
"""

from typing import Any

from lineage_graph.feeds.bi.tools.metabase.instance import Json

_CONVERTED = {"source-query", "source-table", "source-metadata", "filter", "expressions", "aggregation", "joins"}
_OF_JOIN = ("alias", "strategy", "fields", "condition", "fk-field-id", "ident")


def stages_of(query: Json) -> list[Json]:
    """Of a card's `dataset_query`, or of a segment's or a measure's `definition`, in either format."""
    if "stages" in query:
        return list(query["stages"])
    if query.get("type") == "native":
        return [_native(query["native"])]
    return _stages(query.get("query", query))


def clause_of(old: Any) -> Any:
    """Also for the target of a filter, which keeps the old format in every version."""
    if not isinstance(old, list):
        return old
    if not old or not isinstance(old[0], str):
        return [clause_of(each) for each in old]
    match old:
        case ["field-id", number]:
            return clause_of(number) if isinstance(number, list) else ["field", {}, number]
        case ["field-literal", name, *_]:
            return ["field", {}, name]
        case ["fk->", key, field]:
            return _with(_field(field), {"source-field": _field(key)[2]})
        case ["joined-field", alias, field]:
            return _with(_field(field), {"join-alias": alias})
        case ["datetime-field", field, *_, unit]:
            return _with(_field(field), {"temporal-unit": unit})
        case ["binning-strategy", field, strategy, *_]:
            return _with(_field(field), {"binning": {"strategy": strategy}})
        case ["aggregation-options", inner, dict(options)]:
            return _with(clause_of(inner), options)
        case ["named", inner, name, *_]:
            return _with(clause_of(inner), {"name": name})
        case ["aggregation", int(position), *_]:
            return ["aggregation", {}, str(position)]
        case ["case" | "if" as operator, pairs, dict(options)]:
            default = [clause_of(options["default"])] if "default" in options else []
            return [
                operator,
                {key: each for key, each in options.items() if key != "default"},
                clause_of(pairs),
                *default,
            ]
        case [operator, dict(options), *arguments] | [operator, *arguments, dict(options)]:
            return [operator, options, *map(clause_of, arguments)]
        case ["field" | "expression" | "value" as operator, value, None]:
            return [operator, {}, value]
    return [old[0], {}, *map(clause_of, old[1:])]


def _stages(query: Json) -> list[Json]:
    if "native" in query:
        return [_native({"query": query["native"]} | query)]
    stage = {key: each for key, each in query.items() if key not in _CONVERTED}
    source = query.get("source-table")
    if isinstance(source, str) and source.startswith("card__"):
        stage["source-card"] = int(source.removeprefix("card__"))
    elif source is not None:
        stage["source-table"] = source
    expressions = (query.get("expressions") or {}).items()
    stage |= {
        "joins": [_join(each) for each in query.get("joins") or ()],
        "expressions": [_with(_as_clause(each), {"lib/expression-name": name}) for name, each in expressions],
        "filters": _conditions(query.get("filter")),
        "aggregation": _aggregations(query.get("aggregation") or []),
        "order-by": [clause_of(each) for each in query.get("order-by") or ()],
        **{key: [_field(each) for each in query.get(key) or ()] for key in ("fields", "breakout")},
    }
    earlier = _stages(query["source-query"]) if query.get("source-query") else []
    return [*earlier, {key: each for key, each in stage.items() if each != []}]


def _native(native: Json) -> Json:
    tags = native.get("template-tags") or native.get("template_tags")
    stage = {"native": native["query"], "collection": native.get("collection"), "template-tags": tags}
    return {key: each for key, each in stage.items() if each or key == "native"}


def _join(join: Json) -> Json:
    fields = join.get("fields")
    return {
        **{key: join[key] for key in ("alias", "strategy") if key in join},
        "stages": _stages({key: each for key, each in join.items() if key not in _OF_JOIN}),
        "conditions": _conditions(join.get("condition")),
        **({"fields": [_field(each) for each in fields] if isinstance(fields, list) else fields} if fields else {}),
    }


def _aggregations(old: list[Any]) -> list[Any]:
    """One is referred to by its position in the old format, and by its `lib/uuid` in the new."""
    listed = [old] if old and isinstance(old[0], str) else old
    real = (each for each in listed if each != ["rows"])
    return [_with(clause_of(each), {"lib/uuid": str(position)}) for position, each in enumerate(real)]


def _conditions(old: Any) -> list[Any]:
    return [clause_of(each) for each in (old[1:] if old[0] == "and" else [old])] if old else []


def _field(old: Any) -> Any:
    return ["field", {}, old] if isinstance(old, int) else clause_of(old)


def _as_clause(old: Any) -> Any:
    return clause_of(old) if isinstance(old, list) else ["value", {}, old]


def _with(clause: list[Any], options: Json) -> list[Any]:
    return [clause[0], clause[1] | options, *clause[2:]]
