{# What the BI tools say of their own charts, dashboards, fields and datasets. #}

{% macro bi_types() %}
    {{ return(['chart', 'dashboard', 'field', 'bi_dataset']) }}
{% endmacro %}


{# The assets seed has dashboards too. #}
{% macro is_bi(resources, feed=none) -%}
    ({{ resources }}.node_type in ({{ lineage_graph.text_literals(lineage_graph.bi_types()) }}) and {{ feed or resources ~ '.feed' }} != 'seeds')
{%- endmacro %}


{# One row per node of a BI tool. Where two scopes hold it, the livelier account counts. docs/owners.md has the rule for its level. #}
{% macro bi_standing(resources, view_counts) %}
    {% set levels = lineage_graph.criticality_levels() %}
    select
        *,
        case
            when state = 'archived' or bi_type in ('field', 'bi_dataset') then {{ levels.low }}
            else least(
                case when bi_type = 'dashboard' then {{ levels.high }} else {{ levels.medium }} end
                    + case when state = 'draft' then 1 else 0 end
                    + case when is_unviewed then 1 else 0 end,
                {{ levels.low }}
            )
        end as bi_level
    from (
        select
            resources.node_id,
            min(resources.node_type) as bi_type,
            min(resources.feed) as bi_tool,
            min({{ lineage_graph.in_byte_order('resources.url') }}) as url,
            case when count(resources.state) = count(*) then max(resources.state) end as state,
            max(counts.view_count) as view_count,
            max(counts.last_used_at) as last_used_at,
            min(case when counts.is_unviewed then 1 when not counts.is_unviewed then 0 end) = 1 as is_unviewed
        from {{ resources }} as resources
        left join {{ view_counts }} as counts on resources.stream = counts.stream and resources.unique_id = counts.unique_id
        where {{ lineage_graph.is_bi('resources') }}
        group by resources.node_id
    ) as told
{% endmacro %}
