{# Quotes text as a SQL literal: it's gives 'it''s'. #}
{% macro text_literal(value) %}
    {{ return(adapter.dispatch('text_literal', 'lineage_graph')(value | string | replace('\u0000', ''))) }}
{% endmacro %}

{% macro default__text_literal(value) %}
    {{ return("'" ~ value | replace("'", "''") ~ "'") }}
{% endmacro %}

{# Snowflake also reads a backslash as an escape, and dbt splits its statements line by line. #}
{% macro snowflake__text_literal(value) %}
    {% set escaped = value | replace('\\', '\\\\') | replace('\n', '\\n') | replace('\r', '\\r') %}
    {{ return(lineage_graph.default__text_literal(escaped)) }}
{% endmacro %}


{% macro text_literals(values) -%}
    {% for value in values %}{{ lineage_graph.text_literal(value) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{# SQL for the second of the pair whose first equals the expression. Each is a number, or a word of our own. #}
{% macro looked_up(expression, pairs) -%}
    case {{ expression }}
    {%- for key, value in pairs %} when {{ key if key is number else "'" ~ key ~ "'" }} then {{ value if value is number else "'" ~ value ~ "'" }}{% endfor %} end
{%- endmacro %}


{# Sorts text by its bytes, so that every engine breaks ties alike. #}
{% macro in_byte_order(expression) %}
    {{ return(adapter.dispatch('in_byte_order', 'lineage_graph')(expression)) }}
{% endmacro %}

{% macro default__in_byte_order(expression) %}
    {{ return(expression) }}
{% endmacro %}

{% macro postgres__in_byte_order(expression) %}
    {{ return(expression ~ ' collate "C"') }}
{% endmacro %}


{# Much faster than listed(), for millions of rows. #}
{% macro listed_in_any_order(expression) -%}
    {{ 'listagg' if target.type == 'snowflake' else 'string_agg' }}({{ expression }}, ',')
{%- endmacro %}


{# The values of a group as one text, sorted and separated by commas. #}
{% macro listed(expression) %}
    {{ return(adapter.dispatch('listed', 'lineage_graph')(expression)) }}
{% endmacro %}

{% macro default__listed(expression) -%}
    string_agg({{ expression }}, ', ' order by {{ lineage_graph.in_byte_order(expression) }})
{%- endmacro %}

{% macro snowflake__listed(expression) -%}
    nullif(listagg({{ expression }}, ', ') within group (order by {{ expression }}), '')
{%- endmacro %}


{# SQL for a glob as a LIKE pattern, with its escape clause. #}
{% macro glob_pattern(glob) -%}
    replace(replace(replace(replace(replace({{ glob }}, '!', '!!'), '%', '!%'), '_', '!_'), '*', '%'), '?', '_') escape '!'
{%- endmacro %}


{% macro after_first_dot(text) -%}
    substr({{ text }}, position('.' in {{ text }}) + 1)
{%- endmacro %}
