{# Stops with a message for the user. The `lineage` command finds it in dbt's output by the prefix. #}
{% macro fail(message) %}
    {% do exceptions.raise_compiler_error('lineage_graph: ' ~ message) %}
{% endmacro %}
