{#
    Stops with a message for the user. The library raises a typed error for each kind: bad_request, unknown_name,
    ambiguous_name and no_graph.
#}
{% macro fail(message, kind=none) %}
    {% do exceptions.raise_compiler_error('lineage_graph: ' ~ message) %}
{% endmacro %}


{# An argument or a var, as it is written for dbt. The library and the command have their own ways. #}
{% macro argument(name, value=none) %}
    {{ return(name ~ ': ' ~ value if value else name) }}
{% endmacro %}
