{# dbt uses a package's own naming macros for that package's nodes alone, ahead of the host's. #}
{# Any target may store its tests' failures, so those stay out of the graph's schema. #}

{% macro generate_database_name(custom_database_name=none, node=none) -%}
    {{ target.database if node.resource_type == 'test' else lineage_graph.graph_location().database }}
{%- endmacro %}

{% macro generate_schema_name(custom_schema_name=none, node=none) -%}
    {%- if node.resource_type == 'test' -%}
        {{ lineage_graph.stored_case(default__generate_schema_name(custom_schema_name, node) | trim) }}
    {%- else -%}
        {{ lineage_graph.graph_location().schema }}
    {%- endif -%}
{%- endmacro %}

{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {{ lineage_graph.stored_case(custom_alias_name or node.name) }}
{%- endmacro %}
