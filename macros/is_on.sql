{# A var that is true or false. From env_var() it comes as text. #}
{% macro is_on(name, default=false) %}
    {% set value = var(name, default) | string | lower %}
    {% if value not in ['true', 'false'] %}
        {% do lineage_graph.fail(name ~ ' must be true or false, not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(value == 'true') }}
{% endmacro %}
