-- One row per planned change, asset that it affects and person to tell. A change that affects nothing has one row.
{% set graph_tables = {
    'node_keys': ref('lineage_node_keys'),
    'keyed_edges': ref('lineage_keyed_edges'),
    'column_hits': ref('lineage_column_hits'),
    'asset_closure': ref('lineage_asset_closure'),
    'inline_closure': ref('lineage_inline_closure'),
    'star_closure': ref('lineage_star_closure'),
    'value_closure': ref('lineage_value_closure'),
} %}

with hits as ({{ lineage_graph.hits_of(ref('lineage_planned_roots'), graph_tables) }}),

effects as ({{ lineage_graph.spread('hits', graph_tables.asset_closure, ['change_key']) }}),

affected as (
    select
        effects.change_key,
        assets.node_id,
        assets.full_name,
        assets.node_type,
        assets.criticality,
        assets.owner_gap,
        assets.is_archived,
        min(effects.verdict) as verdict
    from effects
    inner join {{ ref('lineage_assets') }} as assets on effects.asset_key = assets.node_key
    where assets.node_type != 'test' and effects.asset_key != effects.root_key
    group by
        effects.change_key, assets.node_id, assets.full_name, assets.node_type, assets.criticality, assets.owner_gap,
        assets.is_archived
),

operators as (
    select
        node_id,
        {{ lineage_graph.listed('person') }} as people
    from {{ ref('lineage_owners') }}
    where role = 'operator' and status != 'left'
    group by node_id
),

{% set notice = 'coalesce(owners.notice_days, ' ~ lineage_graph.notice_days() ~ ')' %}

people as (
    select
        planned.root_node_id,
        planned.asset_name as root_name,
        planned.change,
        planned.planned_on,
        coalesce(planned.operator_name, operators.people) as operator_name,
        planned.description,
        affected.node_id,
        affected.full_name as name,
        affected.node_type,
        {{ lineage_graph.verdict_of('affected.verdict') }} as verdict,
        affected.criticality,
        owners.person,
        owners.email,
        affected.owner_gap,
        {{ notice }} as notice_days,
        {{ lineage_graph.days_after('planned.planned_on', '-least(greatest(' ~ notice ~ ', 0), 99999)') }} as tell_by
    from {{ ref('lineage_planned_roots') }} as planned
    left join operators on planned.asset_id = operators.node_id
    left join affected on planned.change_key = affected.change_key
    left join {{ ref('lineage_owners') }} as owners
        on affected.node_id = owners.node_id and owners.status not in ('left', 'team') and not affected.is_archived
)

select * from people
