-- One row per source, its operator and person downstream of it.
with operators as (
    select * from {{ ref('lineage_owners') }}
    where role = 'operator'
),

sources as (
    select node_id from operators
    union
    select node_id from {{ ref('lineage_resources') }}
    group by node_id
    having
        count(case when node_type in ('source', 'system', 'export') then 1 end) > 0
        and count(case when node_type in ('model', 'snapshot') then 1 end) = 0
),

reached as (
    select
        origin.node_id as source_node_id,
        origin.full_name as source_name,
        owners.person,
        owners.email,
        owners.notice_days,
        asset.full_name,
        asset.criticality,
        closure.hops,
        count(*) over (partition by origin.node_id, owners.person) as asset_count,
        row_number() over (
            partition by origin.node_id, owners.person
            order by {{ lineage_graph.level_of('asset.criticality') }} asc, closure.hops desc, asset.node_key asc
        ) as place
    from sources
    inner join {{ ref('lineage_assets') }} as origin on sources.node_id = origin.node_id
    inner join {{ ref('lineage_asset_closure') }} as closure on origin.node_key = closure.root_key
    inner join {{ ref('lineage_assets') }} as asset on closure.node_key = asset.node_key
    inner join {{ ref('lineage_owners') }} as owners on asset.node_id = owners.node_id
    where asset.node_type != 'test' and not asset.is_archived and owners.status not in ('left', 'team')
)

select
    reached.source_node_id,
    reached.source_name,
    operators.person as operator_name,
    operators.email as operator_email,
    operators.status as operator_status,
    reached.person,
    reached.email,
    reached.notice_days,
    cast(reached.asset_count as integer) as asset_count,
    reached.full_name as main_asset,
    reached.criticality,
    reached.hops
from reached
left join operators on reached.source_node_id = operators.node_id
where reached.place = 1 and reached.person != coalesce(operators.person, '')
