-- One row per current node, tag and origin.
{{ config(materialized='lineage_view') }}

select
    node_id,
    node_type,
    tag,
    origin_node_id,
    hops,
    evidence,
    asset_id,
    previous_node_id
from {{ ref('lineage_tags_history') }}
where valid_to is null
