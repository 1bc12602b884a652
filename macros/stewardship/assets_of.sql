{# Each asset's criticality and owners. Level 1 is the most critical; docs/tables.md has the rule. #}
{% macro assets_of(keys, resources, asset_closure, owners) %}
    with own as (
        select
            keyed.node_key,
            min(
                case resources.criticality
                    when 'critical' then 1 when 'high' then 2 when 'medium' then 3 when 'low' then 4
                end
            ) as stated_level,
            min(
                case
                    when resources.node_type in ('metric', 'saved_query') then 3
                    when resources.exposure_type in ('dashboard', 'application', 'ml') and resources.maturity = 'low' then 3
                    when resources.exposure_type = 'dashboard' and coalesce(resources.maturity, '') != 'high' then 2
                    when resources.exposure_type in ('dashboard', 'application', 'ml') then 1
                    when resources.node_type = 'exposure' and coalesce(resources.maturity, '') != 'low' then 3
                    else 4
                end
            ) as usual_level,
            min(resources.file_path) as file_path
        from {{ keys }} as keyed
        left join {{ resources }} as resources on keyed.unique_id = resources.unique_id
        where keyed.node_type != 'column'
        group by keyed.node_key
    ),

    inherited as (
        select
            closure.root_key,
            min(coalesce(own.stated_level, own.usual_level)) as fed_level
        from {{ asset_closure }} as closure
        inner join own on closure.node_key = own.node_key
        group by closure.root_key
    ),

    listed_owners as (
        select
            node_id,
            {{ lineage_graph.listed('person') }} as people
        from {{ owners }}
        group by node_id
    )

    select
        keyed.node_key,
        keyed.node_id,
        keyed.unique_id,
        keyed.node_type,
        keyed.full_name,
        keyed.project,
        own.file_path,
        listed_owners.people as owner,
        case coalesce(own.stated_level, least(own.usual_level, coalesce(inherited.fed_level, 4)))
            when 1 then 'critical' when 2 then 'high' when 3 then 'medium' else 'low'
        end as criticality
    from own
    inner join {{ keys }} as keyed on own.node_key = keyed.node_key
    left join inherited on own.node_key = inherited.root_key
    left join listed_owners on keyed.node_id = listed_owners.node_id
{% endmacro %}
