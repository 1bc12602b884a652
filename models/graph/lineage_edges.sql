-- One row per current edge.
{{ config(materialized='lineage_view') }}

with seen as (
    select
        project,
        node_id,
        max(declared_at) as declared_at,
        max(analysed_at) as analysed_at
    from {{ ref('lineage_resources') }}
    group by project, node_id
)

select
    links.from_node_id,
    links.to_node_id,
    links.edge_type,
    links.detail,
    links.is_star,
    links.drop_group,
    links.evidence,
    links.feed,
    links.project,
    links.valid_from,
    case when links.feed = 'dbt' then seen.declared_at else seen.analysed_at end as last_seen_at
from {{ ref('lineage_links_history') }} as links
inner join seen on links.project = seen.project and links.to_asset_id = seen.node_id
where links.valid_to is null and links.edge_type != 'reads'
