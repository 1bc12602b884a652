"""Read from a resource's config what dbt will ask of its columns."""

from typing import Any

from lineage_graph.analysis.incremental import unseen_branches
from lineage_graph.analysis.job import Rules
from lineage_graph.feeds.dbt.resources import Resource
from lineage_graph.names import Naming
from lineage_graph.sql.relation import ANY_COLUMN

_LAYOUT_KEYS = ("cluster_by", "partition_by", "indexes", "sort", "dist", "liquid_clustered_by")


def rules_of(resource: Resource, naming: Naming) -> Rules:
    config = resource.config
    if resource.kind not in ("model", "snapshot") or resource.is_ephemeral:
        return Rules()
    materialized = config.get("materialized")
    hooks = " ".join(_texts([config.get(key) for key in ("pre-hook", "post-hook", "pre_hook", "post_hook")]))
    rules = Rules(hooks=hooks, contract=_contract(resource, naming))
    if materialized != "view":
        rules = rules._replace(keys=_texts([config.get(key) for key in _LAYOUT_KEYS]))
    if resource.kind == "snapshot":
        return _snapshot(rules, config, naming)
    if materialized != "incremental":
        return rules
    keys = _texts(config.get("unique_key"))
    if config.get("incremental_strategy") == "microbatch":
        keys += _texts(config.get("event_time"))
    unseen = unseen_branches(resource.raw_code, resource.compiled_sql or "", resource.node.get("relation_name"))
    return rules._replace(
        keys=rules.keys + keys + _texts([config.get("merge_update_columns"), config.get("incremental_predicates")]),
        row_keys=keys,
        keeps_columns=config.get("on_schema_change") in (None, "ignore", "fail"),
        unseen_code="\n".join(branch.code for branch in unseen),
        is_first_build=any(branch.is_incremental for branch in unseen),
    )


def _texts(value: Any) -> tuple[str, ...]:
    """The names or SQL in a config value, which may be text, a list, or a mapping such as an index."""
    if isinstance(value, dict):
        return _texts([value.get(key) for key in ("sql", "columns", "field")])
    if isinstance(value, list):
        return tuple(text for item in value for text in _texts(item))
    return (value,) if isinstance(value, str) and value else ()


def _contract(resource: Resource, naming: Naming) -> tuple[str, ...]:
    if not (resource.config.get("contract") or {}).get("enforced"):
        return ()
    return tuple(documented_columns(resource, naming))


def documented_columns(resource: Resource, naming: Naming) -> list[str]:
    columns = (resource.node.get("columns") or {}).items()
    names = ((str(column.get("name") or name), bool(column.get("quote"))) for name, column in columns)
    return [naming.written_part(*name) for name in names if naming.engine != "bigquery" or "." not in name[0]]


def _snapshot(rules: Rules, config: dict[str, Any], naming: Naming) -> Rules:
    keys = _texts(config.get("unique_key"))
    updated_at = _texts(config.get("updated_at"))
    checks_all = config.get("check_cols") == "all"
    checked = () if checks_all else _texts(config.get("check_cols"))
    added = {
        "dbt_scd_id": keys + updated_at,
        **dict.fromkeys(("dbt_updated_at", "dbt_valid_from", "dbt_valid_to"), updated_at),
    }
    if config.get("hard_deletes") == "new_record":
        added["dbt_is_deleted"] = keys
    renamed = config.get("snapshot_meta_column_names") or {}
    return rules._replace(
        keys=rules.keys + keys + updated_at + checked,
        row_keys=(ANY_COLUMN,) if checks_all else keys + updated_at + checked,
        snapshot_columns=tuple(
            (naming.written_part(renamed.get(name) or name), texts) for name, texts in added.items()
        ),
    )
