-- One row per asset that has no owner.
{{ config(materialized='lineage_view') }}

with leads as (
    select
        node_id,
        {{ lineage_graph.listed('person') }} as people,
        {{ lineage_graph.listed('email') }} as emails
    from {{ ref('lineage_owners') }}
    group by node_id
)

select
    assets.node_id,
    assets.full_name as name,
    assets.node_type,
    assets.owner_gap as gap,
    leads.people as person,
    leads.emails as email,
    -- What nothing depends on is in use if it is itself something that people look at.
    hubs.node_id is not null
    or assets.node_type not in ('model', 'snapshot', 'seed', 'source', 'table', 'view', 'dataset') as is_in_use,
    coalesce(hubs.total_dependents, 0) as total_dependents,
    assets.criticality
from {{ ref('lineage_assets') }} as assets
left join leads on assets.node_id = leads.node_id
left join {{ ref('lineage_hubs') }} as hubs on assets.node_id = hubs.node_id
where
    assets.owner is null
    and assets.node_type not in ('test', 'operation', 'analysis')
    and not {{ lineage_graph.is_own_seed('assets.full_name') }}
