{# What a query's text and tag say of who sent it. A comment counts only at the end, where tools put it. #}

{% macro dbt_marker(text) -%}
    try_parse_json(regexp_substr(right({{ text }}, 8000), '/[*] *([{].*"app": ?"dbt".*[}]) *[*]/[;[:space:]]*$', 1, 1, 'e'))
{%- endmacro %}


{% macro tool_marker(text) -%}
    try_parse_json(regexp_substr(right({{ text }}, 8000), '-- [^{}[:cntrl:]]*([{].*[}])[;[:space:]]*$', 1, 1, 'e'))
{%- endmacro %}


{% macro makes_temporary(text) -%}
    coalesce(regexp_like(
        lower(substr({{ text }}, 1, 200)),
        '{{ ' *create +(or +replace +)?((local|global|scoped|secure) +)*(temp|temporary|volatile) .*' | replace(' ', '[[:space:]]') }}',
        's'
    ), false)
{%- endmacro %}


{# TOOL.ID, where the marker names a dashboard, a workbook or the like. Anyone can write one, so ids are kept plain. #}
{% macro tool_reader() -%}
    {%- set id = '([A-Za-z0-9_-]{1,64})' -%}
    coalesce(
        case when cast(tool_marker:client as varchar) = 'Metabase' then coalesce(
            'metabase.' || regexp_substr(cast(tool_marker:dashboardId as varchar), '^[0-9]{1,20}$'),
            'metabase.card_' || regexp_substr(cast(tool_marker:cardId as varchar), '^[0-9]{1,20}$')
        ) end,
        case when cast(tool_marker:project_url as varchar) is not null
            then 'hex.' || regexp_substr(cast(tool_marker:project_id as varchar), '^{{ id }}$') end,
        'mode.' || regexp_substr(cast(tool_marker:url as varchar), '^https://[a-z.]*mode(analytics)?[.]com/[^/]+/reports/{{ id }}', 1, 1, 'e', 2),
        'sigma.' || regexp_substr(cast(tool_marker:sourceUrl as varchar), '/workbook/([^/?#]*-)?([A-Za-z0-9]{1,64})', 1, 1, 'e', 2),
        'tableau.' || regexp_substr(query_tag, '"dashboard-luid": ?"{{ id }}"', 1, 1, 'e'),
        'tableau.' || regexp_substr(query_tag, '"workbook-luid": ?"{{ id }}"', 1, 1, 'e')
    )
{%- endmacro %}


{# Without the parts that name one run or one cell, or that may hold a filter's values. #}
{% macro tool_url() -%}
    case when {{ lineage_graph.tool_reader() }} is not null then coalesce(
        regexp_substr(cast(tool_marker:project_url as varchar), '^https://[^?#[:space:]]{1,500}'),
        regexp_substr(cast(tool_marker:url as varchar), '^https://[^?#[:space:]]{1,200}/reports/[A-Za-z0-9_-]+'),
        regexp_substr(cast(tool_marker:sourceUrl as varchar), '^https://[^?#[:space:]]{1,200}/workbook/[^/?#[:space:]]+')
    ) end
{%- endmacro %}
