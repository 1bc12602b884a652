{# Ends what a project, a feed or one scope of a feed reports. Its history stays, and a later load brings it back. #}
{% macro lineage_retire(project) %}
    {% if execute %}
        {% set query = 'select distinct project, feed, scope from ' ~ lineage_graph.raw_table('loads')
            ~ ' where ' ~ lineage_graph.is_standing() ~ ' order by 1, 2, 3' %}
        {% set streams = lineage_graph.fetch(query) if lineage_graph.is_built('lineage_raw_loads') else [] %}
        {% set chosen = streams | selectattr('project', 'eq', project) | list
            or streams | selectattr('feed', 'in', lineage_graph.feeds_with('retires_by_scope')) | selectattr('scope', 'eq', project) | list %}
        {% if not chosen %}
            {% do lineage_graph.fail(lineage_graph.plain('The graph has no project ' ~ project ~ '. It has: '
                ~ (streams | map(attribute='project') | unique | join(', ') or 'none') ~ '.'), 'unknown_name') %}
        {% endif %}
        {% do lineage_graph.prepare_raw_tables() %}
        {% set nothing = lineage_graph.hashed_set({})[0] %}
        {% for stream in chosen %}
            {% do lineage_graph.complete_load(lineage_graph.new_load_id(), dict(stream,
                route='retire', observed_at=lineage_graph.utc_now(), resources_set=nothing, annotations_set=nothing, entries_hash='none',
            )) %}
        {% endfor %}
        {% do adapter.commit() %}
        {% do print('Retired ' ~ lineage_graph.plain(project) ~ lineage_graph.until_built() ~ '. Its history stays.') %}
    {% endif %}
{% endmacro %}
