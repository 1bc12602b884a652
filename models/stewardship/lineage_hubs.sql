-- One row per asset that something depends on, ranked so that a much-joined asset which nobody owns comes first.
with dependents as (
    select
        closure.root_key,
        closure.hops,
        assets.node_id
    from {{ ref('lineage_asset_closure') }} as closure
    inner join {{ ref('lineage_assets') }} as assets on closure.node_key = assets.node_key
    -- A job is counted by the tables that it writes.
    where
        assets.node_type != 'test'
        and not assets.is_archived
        and assets.node_key not in (
            select edges.from_key from {{ ref('lineage_keyed_edges') }} as edges
            where edges.edge_type = 'writes'
        )
),

counted as (
    select
        root_key,
        cast(count(case when hops = 1 then 1 end) as integer) as direct_dependents,
        cast(count(*) as integer) as total_dependents
    from dependents
    group by root_key
),

people as (
    select
        dependents.root_key,
        cast(count(distinct lower(owners.person)) as integer) as people_affected
    from dependents
    inner join {{ ref('lineage_owners') }} as owners on dependents.node_id = owners.node_id
    where owners.status not in ('left', 'team')
    group by dependents.root_key
)

select
    cast(row_number() over (
        order by
            case when assets.owner is null and counted.direct_dependents > 1 then 0 else 1 end asc,
            counted.direct_dependents desc,
            counted.total_dependents desc,
            assets.node_key asc
    ) as integer) as hub_rank,
    assets.node_id,
    assets.full_name as name,
    assets.node_type,
    counted.direct_dependents,
    counted.total_dependents,
    coalesce(people.people_affected, 0) as people_affected,
    assets.owner is not null as is_owned,
    assets.owner,
    assets.owner_gap,
    assets.criticality
from counted
inner join {{ ref('lineage_assets') }} as assets on counted.root_key = assets.node_key
left join people on counted.root_key = people.root_key
where assets.bi_type is null
order by hub_rank
