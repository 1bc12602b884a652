-- One row per asset that has no owner.
{{ config(materialized='lineage_view') }}

with leads as (
    select
        node_id,
        {{ lineage_graph.listed('person') }} as people,
        {{ lineage_graph.listed('email') }} as emails
    from {{ ref('lineage_owners') }}
    group by node_id
),

-- lineage_hubs ranks nothing of a BI tool.
bi_dependents as (
    select
        closure.root_key,
        cast(count(*) as integer) as total_dependents,
        count(case
            when coalesce(below.bi_type, '') not in ('field', 'bi_dataset') and not coalesce(below.is_unviewed, false)
                then 1
        end) > 0 as is_shown
    from {{ ref('lineage_assets') }} as assets
    inner join {{ ref('lineage_asset_closure') }} as closure on assets.node_key = closure.root_key
    inner join {{ ref('lineage_assets') }} as below on closure.node_key = below.node_key
    where assets.bi_type is not null and not below.is_archived
    group by closure.root_key
),

gaps as (
    select
        assets.*,
        leads.people,
        leads.emails,
        -- What nothing depends on is in use if it is itself something that people look at.
        case
            when assets.is_unviewed or assets.bi_type = 'bi_dataset' then coalesce(bi_dependents.is_shown, false)
            else
                hubs.node_id is not null
                or assets.node_type not in ('model', 'snapshot', 'seed', 'source', 'table', 'view', 'dataset')
        end as is_in_use,
        coalesce(hubs.total_dependents, bi_dependents.total_dependents, 0) as total_dependents
    from {{ ref('lineage_assets') }} as assets
    left join leads on assets.node_id = leads.node_id
    left join {{ ref('lineage_hubs') }} as hubs on assets.node_id = hubs.node_id
    left join bi_dependents on assets.node_key = bi_dependents.root_key
    where
        assets.owner_gap is not null
        and assets.node_type not in ('test', 'operation', 'analysis')
        and not {{ lineage_graph.is_own_seed('assets.full_name') }}
)

select
    node_id,
    full_name as name,
    node_type,
    owner_gap as gap,
    people as person,
    emails as email,
    is_in_use,
    total_dependents,
    criticality,
    cast(row_number() over (
        order by
            is_in_use desc,
            case when owner_gap = 'left' then 0 else 1 end asc,
            coalesce(view_count, 0) desc,
            {{ lineage_graph.level_of('criticality') }} asc,
            total_dependents desc,
            node_key asc
    ) as integer) as gap_rank,
    view_count,
    last_used_at,
    url
from gaps
order by gap_rank
