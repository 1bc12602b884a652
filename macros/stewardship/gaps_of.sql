{# Why each opaque reader is opaque. #}
{% macro gaps_of(keys, links, resources) %}
    with opaque as (
        select
            links.to_key,
            count(*) as input_count,
            min({{ lineage_graph.in_byte_order('inputs.full_name') }}) as first_input
        from {{ links }} as links
        inner join {{ keys }} as inputs on links.from_key = inputs.node_key
        where links.is_opaque
        group by links.to_key
    ),

    gaps as (
        select
            keyed.node_id,
            keyed.unique_id,
            keyed.full_name as name,
            resources.analysis_reason,
            resources.failure,
            opaque.input_count,
            opaque.first_input,
            case
                when keyed.node_type in ('exposure', 'operation', 'function') then 'unknown_columns'
                when resources.analysis_status is null then 'not_loaded'
                when resources.analysis_status = 'parsed' then 'ref_outside_sql'
                else resources.analysis_status
            end as gap
        from opaque
        inner join {{ keys }} as keyed on opaque.to_key = keyed.node_key
        left join {{ resources }} as resources
            on keyed.unique_id = resources.unique_id and keyed.node_id = resources.node_id
    )

    select distinct
        node_id,
        unique_id,
        name,
        gap,
        case gap
            when 'unknown_columns' then 'it does not say which columns it uses'
            when 'not_loaded' then 'its compiled SQL has not been loaded'
            when 'ref_outside_sql' then 'it depends on a table that its query does not read, so a macro or a hook may'
            when 'out_of_date' then coalesce(failure, 'its code has changed since its SQL was loaded')
            else analysis_reason
        end as reason,
        'any column of ' || first_input
        || case when input_count > 1 then ' and ' || cast(input_count - 1 as varchar) || ' more' else '' end as may_touch
    from gaps
{% endmacro %}
