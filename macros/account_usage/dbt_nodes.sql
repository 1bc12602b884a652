{# One row per relation that dbt builds, or once built, and parent that it declares. #}
{% macro usage_dbt_nodes() %}
    select distinct
        resources.unique_id,
        resources.package_name,
        resources.node_id,
        resources.materialized,
        edges.from_node_id as parent_id
    from {{ lineage_graph.completed('resources', 'dbt') }} as resources
    left join {{ lineage_graph.completed('edges', 'dbt') }} as edges on resources.resource_hash = edges.content_hash
    where resources.node_type in ('model', 'snapshot', 'seed') and resources.file_path is not null
{% endmacro %}
