{# dbt uses a package's own naming macros for that package's nodes alone, ahead of the host's. #}

{% macro generate_database_name(custom_database_name=none, node=none) -%}
    {{ lineage_graph.graph_location().database }}
{%- endmacro %}

{% macro generate_schema_name(custom_schema_name=none, node=none) -%}
    {{ lineage_graph.graph_location().schema }}
{%- endmacro %}

{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {{ lineage_graph.stored_case(custom_alias_name or node.name) }}
{%- endmacro %}
