{# Why each opaque reader is opaque, and each model whose code has not been read. #}
{% macro gaps_of(keys, edges, resources) %}
    {% set is_unread_in_part = lineage_graph.is_bi('resources') ~ " and analysis_status != 'parsed'" %}
    with opaque as (
        select
            edges.to_key,
            count(*) as input_count,
            max(case when edges.is_overtaken then 1 else 0 end) as is_overtaken,
            min({{ lineage_graph.in_byte_order('inputs.full_name') }}) as first_input
        from {{ edges }} as edges
        inner join {{ keys }} as inputs on edges.from_key = inputs.node_key
        where edges.is_opaque
        group by edges.to_key
    ),

    described as (
        select
            *,
            file_path is not null and node_type in ('model', 'snapshot')
                and coalesce(analysis_status, '') not in ('parsed', 'partial') as is_unread,
            {{ is_unread_in_part }} as is_unread_in_part,
            max(case when {{ lineage_graph.is_bi('resources') }} then 1 end) over (partition by node_id) as has_charts,
            row_number() over (
                partition by node_id order by case when {{ is_unread_in_part }} then 0 else precedence end, analysis_status, project, unique_id
            ) as place
        from {{ resources }} as resources
    ),

    gaps as (
        select
            keyed.node_id,
            keyed.unique_id,
            keyed.full_name as name,
            described.analysis_reason,
            coalesce(described.failure, case when described.analysis_status = 'parsed' then 'an input has gained a column since its SQL was read' end) as failure,
            coalesce(described.is_unread, false) as is_unread,
            coalesce(described.is_unread_in_part or described.node_type = 'listing', false) as is_in_bi,
            described.has_charts = 1 and described.precedence < 9 as is_beyond_charts,
            opaque.input_count,
            opaque.first_input,
            case
                when described.node_type = 'external' and described.analysis_status = 'failed' then 'unmatched_table'
                when described.analysis_status = 'parsed' and opaque.is_overtaken = 1 then 'out_of_date'
                when described.analysis_status = 'parsed' then 'ref_outside_sql'
                when described.analysis_status is not null then described.analysis_status
                when described.feed = 'dbt' and keyed.node_type not in ('exposure', 'operation', 'function', 'source', 'seed')
                    then 'not_loaded'
                else 'unknown_columns'
            end as gap
        from {{ keys }} as keyed
        left join opaque on keyed.node_key = opaque.to_key
        left join described on keyed.node_id = described.node_id and described.place = 1
        where opaque.to_key is not null or described.is_unread or described.is_unread_in_part or described.analysis_status = 'failed'
    )

    select
        node_id,
        unique_id,
        name,
        gap,
        case gap
            when 'unknown_columns' then case
                when is_beyond_charts then 'it is said to use a table that its charts do not account for'
                else 'it does not say which columns it uses'
            end
            when 'not_loaded' then 'its compiled SQL has not been loaded'
            when 'ref_outside_sql' then 'it depends on a table that its query does not read, so a macro or a hook may'
            when 'out_of_date' then coalesce(failure, 'its code has changed since its SQL was loaded')
            else analysis_reason
        end as reason,
        coalesce(
            'any column of ' || first_input
                || case when input_count > 1 then ' and ' || cast(input_count - 1 as varchar) || ' more' else '' end,
            case
                when gap = 'unmatched_table' then 'whatever table was meant'
                when is_in_bi and gap = 'failed' then 'any table that its BI tool can reach'
                else 'any table that its code names'
            end
        ) as may_touch,
        is_unread or gap in ('failed', 'unmatched_table') as is_unread,
        is_in_bi
    from gaps
{% endmacro %}


{# One row per asset and unmapped system that may read it. #}
{% macro unmapped_readers(seed_rows, matches) %}
    select distinct matches.node_id, seed_rows.target as system_name
    from {{ matches }} as matches
    inner join {{ seed_rows }} as seed_rows on matches.project = seed_rows.project and matches.entry_hash = seed_rows.entry_hash
    where seed_rows.seed = 'systems' and seed_rows.status = 'no'
{% endmacro %}
