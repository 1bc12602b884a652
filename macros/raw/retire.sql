{# Ends a project's nodes and edges at the next build. Its history stays, and a later load brings it back. #}
{% macro lineage_retire(project) %}
    {% if execute %}
        {% set query = 'select distinct project from ' ~ lineage_graph.raw_table('loads') ~ ' order by project' %}
        {% set projects = run_query(query).columns[0].values() if lineage_graph.is_built('lineage_raw_loads') else [] %}
        {% if project not in projects %}
            {% do lineage_graph.fail(lineage_graph.plain('The graph has no project ' ~ project ~ '. It has: '
                ~ (projects | join(', ') or 'none') ~ '.')) %}
        {% endif %}
        {% do lineage_graph.prepare_raw_tables() %}
        {% do lineage_graph.complete_load(lineage_graph.new_load_id(), {
            'project': project,
            'route': 'retire',
            'observed_at': lineage_graph.utc_now(),
            'resources_set': lineage_graph.hashed_set({})[0],
        }) %}
        {% do adapter.commit() %}
        {% do print('Retired ' ~ lineage_graph.plain(project) ~ ' as of the next build. Its history stays.') %}
    {% endif %}
{% endmacro %}
