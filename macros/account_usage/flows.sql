{#
    One row per column that a statement uses, for each table that it writes. to_key is null where it writes none,
    and to_column is set where the column is a source of its values. The column * stands for any or all.
#}
{% macro usage_flows() %}
    with objects as (select * from {{ lineage_graph.scratch('objects') }}),

    moves as ({{ lineage_graph.usage_moves() }}),

    -- What a view reads comes from OBJECT_DEPENDENCIES, which also knows when that ends.
    inputs as (
        select *
        from {{ lineage_graph.scratch('inputs') }}
        where is_relation and statement_id not in (
            select objects.statement_id from objects
            where objects.side in ('old_name', 'dropped')
                or (objects.side = 'made' and objects.domain = 'VIEW' and objects.object_key not like '#%')
        )
    ),

    targets as (
        select distinct statement_id, object_key, node_id
        from objects
        where side in ('modified', 'made') and is_relation
            and statement_id not in (select others.statement_id from objects as others where others.side in ('old_name', 'dropped'))
    ),

    listed_columns as (
        select inputs.statement_id, inputs.side, inputs.object_key, cast(item.value:columnName as varchar) as column_name
        from inputs, lateral flatten(input => inputs.column_list) as item
    ),

    used as (
        select inputs.statement_id, inputs.object_key, {{ lineage_graph.column_or_any('listed_columns.column_name') }} as from_column
        from inputs
        left join listed_columns
            on inputs.statement_id = listed_columns.statement_id
                and inputs.side = listed_columns.side
                and inputs.object_key = listed_columns.object_key
        union
        select inputs.statement_id, inputs.object_key, '*'
        from inputs
        inner join {{ lineage_graph.scratch('statements') }} as statements on inputs.statement_id = statements.statement_id
        where statements.is_truncated
    ),

    written_columns as (
        select modified.statement_id, modified.object_key, item.value as written
        from (select * from objects where side = 'modified' and is_relation) as modified,
            lateral flatten(input => modified.column_list) as item
    ),

    sources as (
        {% for side in ['direct', 'base'] %}
        select
            written_columns.statement_id,
            written_columns.object_key as to_key,
            cast(written_columns.written:columnName as varchar) as to_name,
            cast('{{ side }}' as varchar) as side,
            cast(item.value:objectName as varchar) as object_name,
            cast(item.value:columnName as varchar) as from_name
        from written_columns, lateral flatten(input => written_columns.written:{{ side }}Sources) as item
        {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    flows as (
        select used.statement_id, targets.object_key as to_key, null as to_column, used.object_key as from_key, used.from_column
        from used
        left join targets on used.statement_id = targets.statement_id

        union

        select
            sources.statement_id,
            sources.to_key,
            nullif({{ lineage_graph.column_or_any('sources.to_name') }}, '*'),
            inputs.object_key,
            {{ lineage_graph.column_or_any('sources.from_name') }}
        from sources
        inner join inputs
            on sources.statement_id = inputs.statement_id and sources.side = inputs.side and sources.object_name = inputs.object_name

        union

        select statement_id, to_key, '*', from_key, '*' from moves

        union

        -- A table that is only loaded is a node too.
        select statement_id, object_key, null, null, null from targets
    )

    select
        statement_id
        {%- for name in ['to_key', 'to_column', 'from_key', 'from_column'] %},
        cast({{ name }} as varchar) as {{ name }}
        {%- endfor %}
    from flows
{% endmacro %}


{# Renames and swaps. That of a schema or a database moves each table known to be in it. #}
{% macro usage_moves() %}
    with renamed as (
        select old_name.statement_id, old_name.is_relation, old_name.domain, old_name.object_key as from_key, new_name.object_key as to_key
        from {{ lineage_graph.scratch('objects') }} as old_name
        inner join {{ lineage_graph.scratch('objects') }} as new_name on old_name.statement_id = new_name.statement_id
        where old_name.side = 'old_name' and new_name.side = 'new_name'
    ),

    known as (
        select node_id from {{ lineage_graph.completed('resources') }} as resources
        union
        select object_key from {{ lineage_graph.scratch('objects') }} where is_relation
    )

    select statement_id, from_key, to_key from renamed where is_relation
    union all
    select renamed.statement_id, known.node_id, renamed.to_key || substr(known.node_id, length(renamed.from_key) + 1)
    from renamed
    inner join known on substr(known.node_id, 1, length(renamed.from_key) + 1) = renamed.from_key || '.'
    where renamed.domain in ('SCHEMA', 'DATABASE')
{% endmacro %}


{# Whoever reads a temporary relation needs all that filled it, and takes values from where that took them. #}
{% macro usage_flows_through_temporaries() %}
    with reading as (select * from {{ lineage_graph.scratch('flows') }} where from_key like '#%'),

    filling as (
        select distinct to_key, to_column, from_key, from_column
        from {{ lineage_graph.scratch('flows') }}
        where to_key like '#%' and from_key is not null
    )

    select readers.statement_id, readers.to_key, null as to_column, filling.from_key, filling.from_column
    from (select distinct statement_id, to_key, from_key from reading) as readers
    inner join filling on readers.from_key = filling.to_key

    union

    select reading.statement_id, reading.to_key, reading.to_column, filling.from_key, filling.from_column
    from reading
    inner join filling on reading.from_key = filling.to_key and reading.from_column = filling.to_column
    where reading.to_column is not null

    union

    select reading.statement_id, reading.to_key, filling.to_column, filling.from_key, filling.from_column
    from reading
    inner join filling on reading.from_key = filling.to_key
    where reading.to_column = '*'
{% endmacro %}


{% macro column_or_any(name) -%}
    case when coalesce({{ name }}, '') in ('', 'TRUNCATED') then '*' else {{ lineage_graph.stored_id_part(name) }} end
{%- endmacro %}
