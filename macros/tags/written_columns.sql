{# From a column's name, as a person wrote it, to its node. #}

{# What dbt's resources have said, with the period of each row of lineage_raw_annotations. #}
{% macro annotation_periods(spans) %}
    select annotations.*, spans.project, spans.unique_id like 'source.%' as is_of_source, spans.valid_from, spans.valid_until
    from {{ spans }} as spans
    inner join {{ lineage_graph.staged_rows('annotations') }} as annotations on spans.content_hash = annotations.content_hash
    where spans.aspect = 'annotations' and spans.valid_from < spans.valid_until
{% endmacro %}


{# SQL for the id that a column would have, if the graph knew it. #}
{% macro presumed_column_id(asset_id, name) -%}
    {%- set bare = "replace(" ~ name ~ ", '\"', '')" -%}
    {%- set pattern = "'^[A-Za-z_][A-Za-z0-9_]*$'" -%}
    {{ asset_id }} || '.' || case
        when {{ 'regexp_like(' ~ bare ~ ', ' ~ pattern ~ ')' if target.type == 'snowflake' else bare ~ ' ~ ' ~ pattern }} then lower({{ bare }})
        else '"' || {{ bare }} || '"'
    end
{%- endmacro %}


{# SQL for what comes before the first dot. A field of a struct is documented as address.street. #}
{% macro before_first_dot(text) -%}
    case when {{ text }} like '%.%' then substr({{ text }}, 1, position('.' in {{ text }}) - 1) else {{ text }} end
{%- endmacro %}
