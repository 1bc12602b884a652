{# One row per day, actor and set of objects touched, with who it was and whether it counts. No text is kept. #}
{% macro usage_statements(window) %}
    with queries as ({{ lineage_graph.usage_queries(window) }}),

    marked as (
        select
            *,
            {{ lineage_graph.tool_reader() }} as tool_reader,
            {{ lineage_graph.tool_url() }} as url,
            cast(dbt_marker:node_id as varchar) as dbt_id,
            lower(cast(dbt_marker:target_name as varchar)) as dbt_target
        from queries
    ),

    shaped as (
        select
            *,
            {{ lineage_graph.hash_of([
                "date_trunc('day', queried_at)", 'user_name', 'tool_reader', 'url', 'dbt_id', 'dbt_target', 'makes_temporary', 'objects_hash',
            ]) }} as statement_id
        from marked
    ),

    -- Dashboards repeat their queries, and each need be taken apart only once.
    counted as (
        select
            *,
            count(*) over (partition by statement_id) as query_count,
            min(queried_at) over (partition by statement_id) as started_at,
            max(queried_at) over (partition by statement_id) as seen_at
        from shaped
        qualify row_number() over (partition by statement_id order by queried_at, query_id) = 1
    ),

    described as (
        select
            counted.*,
            users.email as user_email,
            coalesce(users.person, counted.user_name) as user_label,
            coalesce(users.is_service, counted.user_type like '%SERVICE%', false) or counted.user_name = 'SYSTEM' as is_service,
            {{ lineage_graph.is_development('counted.dbt_target', 'projects.package_name is not null') }} as is_development
        from counted
        left join {{ lineage_graph.scratch('users') }} as users on counted.user_name = users.user_name and users.is_latest
        left join (select distinct package_name from {{ lineage_graph.scratch('dbt_nodes') }}) as projects
            on regexp_substr(counted.dbt_id, '[^.]+', 1, 2) = projects.package_name
    ),

    named as (
        select
            *,
            'reader.' || coalesce(
                tool_reader,
                case when is_service then 'service.' else 'person.' end || {{ lineage_graph.stored_id_part('user_name') }}
            ) as reader_id,
            coalesce(replace(tool_reader, '.', ' '), user_label) as reader_name,
            case when tool_reader is null and not is_service then user_label end as person,
            case when tool_reader is null and not is_service then user_email end as email
        from described
    )

    select
        statement_id, query_id, query_count, started_at, seen_at,
        reader_id, reader_name, url, person, email,
        {{ lineage_graph.hash_of(['reader_id', 'reader_name', 'url', 'person', 'email']) }} as reader_hash,
        dbt_id, is_development, makes_temporary, is_truncated,
        direct_objects, base_objects, modified_objects, ddl
    from named
    where not regexp_like(coalesce(dbt_id, ''), '(test|unit_test)[.].*|[a-z_]+[.]lineage_graph[.].*')
        {%- for glob in lineage_graph.text_list('lineage_ignored_users') %}
        and not lower(user_name) like {{ lineage_graph.like_pattern(glob) }}
        {%- endfor %}
{% endmacro %}


{# A query that QUERY_HISTORY lacks, as it does an outside engine's, still counts for its user. #}
{% macro usage_queries(window) %}
    {% set read_from = lineage_graph.utc_instant(window.read_from) %}
    {% set lists = ['direct_objects_accessed', 'base_objects_accessed', 'objects_modified', 'object_modified_by_ddl'] %}
    select
        accesses.query_id,
        {{ lineage_graph.in_utc('accesses.query_start_time') }} as queried_at,
        coalesce(accesses.user_name, 'SYSTEM') as user_name,
        accesses.direct_objects_accessed as direct_objects,
        accesses.base_objects_accessed as base_objects,
        accesses.objects_modified as modified_objects,
        accesses.object_modified_by_ddl as ddl,
        {{ lineage_graph.hash_of(lists) }} as objects_hash,
        coalesce({% for list in lists[:3] %}cast({{ list }} as varchar) like '%"TRUNCATED"%'{{ ' or ' if not loop.last }}{% endfor %}, false)
            as is_truncated,
        history.user_type,
        {{ lineage_graph.makes_temporary('history.query_text') }} as makes_temporary,
        {{ lineage_graph.dbt_marker('history.query_text') }} as dbt_marker,
        {{ lineage_graph.tool_marker('history.query_text') }} as tool_marker,
        history.query_tag
    from {{ lineage_graph.usage_view('access_history') }} as accesses
    left join {{ lineage_graph.usage_view('query_history') }} as history
        on accesses.query_id = history.query_id and history.start_time >= {{ read_from }}
    where accesses.query_start_time >= {{ read_from }}
{% endmacro %}


{# Another project's names for its targets are unknown, so there only dev and ci are taken for development. #}
{% macro is_development(dbt_target, is_known_project) -%}
    {%- set production = lineage_graph.text_list('lineage_production_targets', [target.name, 'prod', 'production']) -%}
    coalesce(
        {{ dbt_target }} not in ({{ lineage_graph.text_literals(production | map('lower') | list or ['']) }})
            and ({{ is_known_project }} or {{ dbt_target }} in ('dev', 'ci')),
        false
    )
{%- endmacro %}


{# Queries so large that Snowflake kept no names of what they read. They show in lineage_coverage. #}
{% macro new_lost_queries() %}
    with lost as (
        select 'Snowflake truncated the list of tables that query ' || statements.query_id || ' read' as reason
        from {{ lineage_graph.scratch('statements') }} as statements
        inner join {{ lineage_graph.scratch('inputs') }} as inputs on statements.statement_id = inputs.statement_id
        where inputs.domain = 'TRUNCATED' and inputs.side = 'base' and not statements.is_development
    ),

    stored as (select * from {{ lineage_graph.completed('problems', 'access_history') }} as problems)

    select
        'ACCESS_HISTORY' as file_path,
        (select coalesce(max(stored.line_number), 0) from stored) + row_number() over (order by reason) as line_number,
        reason
    from (select reason from lost except select reason from stored) as unreported
{% endmacro %}
