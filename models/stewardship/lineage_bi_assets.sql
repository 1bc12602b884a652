-- One row per chart, dashboard, field or dataset of a BI tool.
{{ config(materialized='lineage_view') }}

select
    node_id,
    full_name as name,
    bi_type,
    bi_tool as tool,
    url,
    coalesce(state, 'live') as state,
    view_count,
    last_used_at,
    is_unviewed,
    owner,
    criticality
from {{ ref('lineage_assets') }}
where bi_type is not null
