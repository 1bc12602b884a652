-- One row per gap in what the graph can see. A view, so that a feed is stale as of now.
{{ config(materialized='lineage_view') }}

select
    node_id,
    unique_id,
    name,
    gap,
    reason,
    may_touch
from {{ ref('lineage_asset_gaps') }}

union all

select
    null as node_id,
    null as unique_id,
    name,
    gap,
    reason,
    may_touch
from {{ ref('lineage_feed_gaps') }}

union all

select
    null as node_id,
    null as unique_id,
    feed as name,
    'stale_feed' as gap,
    'its data is older than the ' || cast(max_age_hours as varchar) || ' hours allowed' as reason,
    'whatever has changed in ' || project || ' since' as may_touch
from {{ ref('lineage_feeds') }}
where is_stale
