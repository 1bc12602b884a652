{#
    One row per object that a statement names. Its side is direct, base or modified, as in ACCESS_HISTORY, or for
    DDL made, dropped, old_name or new_name. Its key is its node id, or for a temporary relation # and its object id
    before that, since many sessions use one name.
#}
{% macro usage_objects() %}
    with statements as (select * from {{ lineage_graph.scratch('statements') }}),

    definitions as (
        select
            statement_id,
            upper(cast(ddl:operationType as varchar)) as operation,
            upper(cast(ddl:objectDomain as varchar)) as domain,
            cast(ddl:objectName as varchar) as object_name,
            cast(ddl:objectId as varchar) as object_id,
            {# A swap has a row for each side. Until the 2026_01 bundle, a property is wrapped in an object. #}
            coalesce(
                cast(ddl:properties:swapTargetName:value as varchar), cast(ddl:properties:swapTargetName as varchar),
                cast(ddl:properties:objectName:value as varchar), cast(ddl:properties:objectName as varchar)
            ) as new_name
        from statements
    ),

    listed as (
        {% for side in ['direct', 'base', 'modified'] %}
        select
            statements.statement_id,
            cast('{{ side }}' as varchar) as side,
            upper(cast(item.value:objectDomain as varchar)) as domain,
            cast(item.value:objectName as varchar) as object_name,
            cast(item.value:objectId as varchar) as object_id,
            item.value:columns as column_list
        from statements, lateral flatten(input => statements.{{ side }}_objects) as item
        union all
        {% endfor %}
        select
            statement_id,
            case operation when 'ALTER' then 'old_name' when 'DROP' then 'dropped' else 'made' end,
            domain, object_name, object_id, null
        from definitions
        where operation in ('CREATE', 'REPLACE', 'UNDROP', 'DROP') or (operation = 'ALTER' and new_name is not null)
        union all
        select statement_id, 'new_name', domain, new_name, object_id, null
        from definitions
        where operation = 'ALTER' and new_name is not null
    ),

    ids as ({{ lineage_graph.ids_of_names('listed') }}),

    named as (
        select
            listed.*,
            ids.node_id,
            {# A stream's hidden view has no place in the graph. Its table is among the base objects. #}
            coalesce({{ lineage_graph.is_relation_domain('listed.domain') }} and not regexp_like(listed.object_name, '.*[$]SYS_VIEW_.*'), false)
                as is_relation,
            statements.makes_temporary,
            statements.seen_at
        from listed
        inner join ids on listed.object_name = ids.object_name
        inner join statements on listed.statement_id = statements.statement_id
    ),

    gone as (
        select node_id
        from named
        where side in ('made', 'dropped', 'new_name')
        group by node_id
        having max(case when side = 'dropped' then seen_at end) > max(case when side != 'dropped' then seen_at end)
    ),

    temporaries as (
        select node_id, object_id from named
        where makes_temporary and side in ('made', 'modified')
        union
        -- A job's scratch table, which it makes and drops again within a day.
        select node_id, object_id from named
        where side in ('made', 'dropped') and node_id in (select gone.node_id from gone)
        group by node_id, object_id
        having count(distinct side) = 2 and datediff('minute', min(seen_at), max(seen_at)) < 1440
    )

    select
        named.statement_id, named.side, named.domain, named.node_id, named.object_id, named.is_relation, named.column_list,
        case
            when temporaries.node_id is not null or {{ lineage_graph.has_temporary_name('named.node_id') }}
                then '#' || coalesce(named.object_id, '') || ':'
            else ''
        end || named.node_id as object_key,
        named.object_name
    from named
    left join temporaries on named.node_id = temporaries.node_id and named.object_id = temporaries.object_id
{% endmacro %}
