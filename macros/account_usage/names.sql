{# The rules of macros/names/node_id.sql, in SQL. #}

{# For a name as Snowflake stores it, such as a column's. #}
{% macro stored_id_part(name) -%}
    case when regexp_like({{ name }}, '[A-Z_][A-Z0-9_$]*') then lower({{ name }}) else '"' || replace({{ name }}, '"', '""') || '"' end
{%- endmacro %}


{# One row per object_name of `relation`, which is dotted and may have quoted parts, with its node id. #}
{% macro ids_of_names(relation) %}
    with parts as (
        select
            object_name
            {%- for n in [1, 2, 3, 4] %},
            regexp_substr(object_name, '"([^"]|"")+"|[^."]+', 1, {{ n }}) as part_{{ n }}
            {%- endfor %}
        from (select distinct object_name from {{ relation }}) as distinct_names
    ),

    stored as (
        select
            object_name,
            part_4
            {%- for n in [1, 2, 3] %},
            case
                when part_{{ n }} like '"%' then replace(substr(part_{{ n }}, 2, length(part_{{ n }}) - 2), '""', '"')
                when regexp_like(part_{{ n }}, '[A-Za-z_][A-Za-z0-9_$]*') then upper(part_{{ n }})
                else part_{{ n }}
            end as name_{{ n }}
            {%- endfor %}
        from parts
    )

    select
        object_name,
        case
            when part_4 is not null then {{ lineage_graph.stored_id_part('object_name') }}
            else {{ lineage_graph.stored_id_part('name_1') }}
                || coalesce('.' || {{ lineage_graph.stored_id_part('name_2') }}, '')
                || coalesce('.' || {{ lineage_graph.stored_id_part('name_3') }}, '')
        end as node_id
    from stored
{% endmacro %}


{# Snowflake's own, those in lineage_ignored_schemas, and the graph's, whose schema may hold others too. #}
{% macro is_ignored_relation(node_id) -%}
    {%- set location = lineage_graph.graph_location() -%}
    {%- set name = "lower(replace(" ~ node_id ~ ", '\"', ''))" -%}
    (
        {{ name }} like {{ lineage_graph.like_pattern(location.database ~ '.' ~ location.schema ~ '.lineage_*') }}
        {%- for glob in ['snowflake', '*.information_schema'] + lineage_graph.text_list('lineage_ignored_schemas') %}
        or {{ name }} like {{ lineage_graph.like_pattern(glob ~ '.*') }}
        {%- endfor %}
    )
{%- endmacro %}


{# What dbt, Snowpark and Great Expectations call the relations that they stage rows in. #}
{% macro has_temporary_name(node_id) -%}
    regexp_like(
        lower(replace({{ node_id }}, '"', '')),
        '.*__dbt_(tmp|backup)[0-9_]*|.*[.](snowpark_temp_|sn_temp_object_|g[ex]_te?mp_)[^.]*'
    )
{%- endmacro %}


{% macro is_relation_domain(domain) -%}
    ({{ domain }} like '%TABLE' or {{ domain }} like '%VIEW')
{%- endmacro %}


{% macro like_pattern(glob) -%}
    {%- set pattern = modules.re.sub('([!%_])', '!\\1', glob | lower) | replace('*', '%') | replace('?', '_') -%}
    {{ lineage_graph.text_literal(pattern) }} escape '!'
{%- endmacro %}
