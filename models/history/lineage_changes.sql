-- One row per change to an asset, one of its settings, a column, an edge or a declared tag.
{{ config(materialized='lineage_view') }}

with versions as (
    select
        node_id,
        cast(null as varchar) as from_node_id,
        cast(null as varchar) as edge_type,
        case when node_type = 'column' then 'column' else 'asset' end as subject,
        case when node_type = 'column' then parent_node_id else node_id end as asset_id,
        project,
        data_type,
        expression,
        logic_hash,
        valid_from,
        valid_to
    from {{ ref('lineage_nodes_history') }}

    union all

    select
        to_node_id as node_id,
        from_node_id,
        edge_type,
        'edge' as subject,
        to_asset_id as asset_id,
        project,
        null as data_type,
        null as expression,
        null as logic_hash,
        valid_from,
        valid_to
    from {{ ref('lineage_edge_versions') }}
    where edge_type != 'reads'
),

{% set in_order = 'over (partition by asset_id, node_id, from_node_id, edge_type order by valid_from)' %}

neighbours as (
    select
        *,
        coalesce(lag(valid_to) {{ in_order }} = valid_from, false) as continues,
        coalesce(lead(valid_from) {{ in_order }} = valid_to, false) as is_continued,
        lag(data_type) {{ in_order }} as old_type,
        lag(expression) {{ in_order }} as old_expression,
        lag(logic_hash) {{ in_order }} as old_hash
    from versions
),

kinds as (
    select 'added' as change
    union all
    select 'removed' as change
    union all
    select 'retyped' as change
    union all
    select 'redefined' as change
),

-- A type or an expression that merely becomes known is no change: comparing with null gives null.
node_and_edge_changes as (
    select
        case when kinds.change = 'removed' then neighbours.valid_to else neighbours.valid_from end as changed_at,
        kinds.change,
        neighbours.subject,
        neighbours.node_id,
        neighbours.asset_id,
        neighbours.from_node_id,
        neighbours.edge_type,
        case kinds.change when 'retyped' then neighbours.old_type when 'redefined' then neighbours.old_expression end
            as old_value,
        case kinds.change when 'retyped' then neighbours.data_type when 'redefined' then neighbours.expression end
            as new_value,
        neighbours.project,
        cast(null as varchar) as setting
    from neighbours
    cross join kinds
    where
        case kinds.change
            when 'added' then not neighbours.continues
            when 'removed' then neighbours.valid_to is not null and not neighbours.is_continued
            when 'retyped' then neighbours.continues and neighbours.old_type != neighbours.data_type
            else neighbours.continues and neighbours.old_hash != neighbours.logic_hash
        end
),

model_versions as (
    select
        node_id,
        project,
        valid_from,
        sql_hash != lag(sql_hash) over (partition by stream, unique_id order by valid_from)
        and valid_from = lag(valid_until) over (partition by stream, unique_id order by valid_from) as is_redefined
    from {{ ref('lineage_resource_history') }}
    where node_type in ('model', 'snapshot', 'view')
),

tag_changes as (
    select
        declared.*,
        kinds.change,
        case kinds.change when 'added' then declared.valid_from when 'removed' then declared.valid_to end as changed_at
    from {{ ref('lineage_declared_tags_history') }} as declared
    cross join kinds
),

-- These found tags that may have been there for years, as after an upgrade.
first_tag_loads as (
    select
        project,
        min(observed_at) as observed_at
    from {{ ref('lineage_loads') }}
    where annotations_set is not null or (feed = 'seeds' and scope = 'tags')
    group by project, stream
),

all_changes as (
    select * from node_and_edge_changes

    union all

    select
        valid_from as changed_at,
        'redefined' as change,
        'asset' as subject,
        node_id,
        node_id as asset_id,
        null as from_node_id,
        null as edge_type,
        null as old_value,
        null as new_value,
        project,
        null as setting
    from model_versions
    where is_redefined

    union all

    select
        changed_at,
        'redefined' as change,
        'asset' as subject,
        node_id,
        node_id as asset_id,
        null as from_node_id,
        null as edge_type,
        old_value,
        new_value,
        project,
        setting
    from {{ ref('lineage_setting_changes') }}

    union all

    select
        tags.changed_at,
        tags.change,
        'tag' as subject,
        tags.node_id,
        tags.asset_id,
        null as from_node_id,
        null as edge_type,
        case when tags.change = 'removed' then tags.tag end as old_value,
        case when tags.change = 'added' then tags.tag end as new_value,
        tags.project,
        case when tags.kind = 'clears' then 'clears' else 'tag' end as setting
    from tag_changes as tags
    left join first_tag_loads
        on
            tags.change = 'added'
            and tags.project = first_tag_loads.project
            and tags.changed_at = first_tag_loads.observed_at
    where tags.changed_at is not null and first_tag_loads.project is null
)

select
    all_changes.changed_at,
    all_changes.change,
    all_changes.subject,
    all_changes.node_id,
    all_changes.asset_id,
    all_changes.from_node_id,
    all_changes.edge_type,
    all_changes.old_value,
    all_changes.new_value,
    all_changes.project,
    all_changes.change = 'added' and first_loads.observed_at is not null as is_baseline,
    all_changes.setting
from all_changes
left join {{ ref('lineage_baselines') }} as first_loads on all_changes.changed_at = first_loads.observed_at
