{# The body of a closure model. Built level by level, it is only the first level: build_closure() adds the rest. #}
{% macro stored_closure(closure, links) %}
    {{ config(meta={'lineage_closure': closure, 'lineage_is_reusable': true, 'lineage_indexes': ['root_key, node_key', 'node_key']}) }}
    with edges as ({{ lineage_graph.closure_edges(closure, links) }})

    {% if lineage_graph.goes_by_levels() %}
    {{ lineage_graph.first_level('edges') }}
    {% else %}
    select * from ({{ lineage_graph.traverse('edges') }}) as closure
    order by root_key
    {% endif %}
{% endmacro %}


{% macro build_closure(closure, relation, query, indexes) %}
    {% if lineage_graph.goes_by_levels() %}
        {% set edges = '(' ~ lineage_graph.closure_edges(closure, lineage_graph.graph_relation('lineage_links')) ~ ')' %}
        {% set reached = make_temp_relation(relation, lineage_graph.stored_case('__levels')) %}
        {% do lineage_graph.execute_sql(get_create_table_as_sql(true, reached, query)) %}
        {% do lineage_graph.add_levels(reached, edges) %}
        {% do lineage_graph.require_within_cap(lineage_graph.longest_route(reached)) %}
        {% do lineage_graph.replace_relation(relation, 'select * from ' ~ reached ~ ' order by root_key', indexes) %}
        {% do lineage_graph.execute_sql('drop table ' ~ reached) %}
    {% else %}
        {% do lineage_graph.replace_relation(relation, query, indexes) %}
        {% do lineage_graph.require_within_cap(lineage_graph.longest_route(relation)) %}
    {% endif %}
{% endmacro %}


{% macro add_levels(reached, edges) %}
    {% for hops in range(1, lineage_graph.max_hops() + 1) %}
        {% if lineage_graph.longest_route(reached) < hops %}
            {{ return(none) }}
        {% endif %}
        {% do lineage_graph.execute_sql('insert into ' ~ reached ~ lineage_graph.next_level(reached, edges, hops)) %}
    {% endfor %}
{% endmacro %}


{% macro longest_route(closure) %}
    {{ return(run_query('select coalesce(max(hops), 0) from ' ~ closure).rows[0][0] | int) }}
{% endmacro %}


{% macro require_within_cap(hops) %}
    {% if hops > lineage_graph.max_hops() %}
        {% do lineage_graph.fail('A route is longer than ' ~ lineage_graph.max_hops()
            ~ ' hops, so the graph would be cut short. Raise the var lineage_max_hops.') %}
    {% endif %}
{% endmacro %}
