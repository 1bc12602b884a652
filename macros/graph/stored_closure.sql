{#
    The body of a closure model, from the keys of the query `roots`, or else from all.
    Built level by level, it is only the first level: complete_closure() adds the rest.
#}
{% macro stored_closure(closure, edges, roots=none) %}
    with edges as ({{ lineage_graph.closure_edges(closure, edges) }})

    {% if lineage_graph.goes_by_levels() %}
    {{ lineage_graph.first_level('edges', roots) }}
    {% else %}
    select * from ({{ lineage_graph.traverse('edges', roots) }}) as closure
    order by root_key
    {% endif %}
{% endmacro %}


{# `is_stale` is a condition for the rows that were just inserted, where the table has others. #}
{% macro complete_closure(model, suffix='', is_stale=none) %}
    {% set table = lineage_graph.with_suffix(model.relation, suffix) %}
    {% set reached = '(select * from ' ~ table ~ ' where ' ~ (is_stale or 'true') ~ ')' %}
    {% if not lineage_graph.goes_by_levels() %}
        {{ return(lineage_graph.longest_route(reached)) }}
    {% endif %}

    {% set all_edges = lineage_graph.with_suffix(lineage_graph.graph_relation(model.meta.lineage_edges or 'lineage_keyed_edges'), suffix) %}
    {% set edges = '(' ~ lineage_graph.closure_edges(model.meta.lineage_closure, all_edges) ~ ')' %}
    {% for hops in range(1, lineage_graph.max_hops() + 2) %}
        {% if lineage_graph.longest_route(reached) < hops %}
            {% break %}
        {% endif %}
        {% do lineage_graph.execute_sql('insert into ' ~ table ~ lineage_graph.next_level(reached, edges, hops)) %}
    {% endfor %}
    {# So that a query for one root reads little of it. #}
    {% set in_order = 'select * from ' ~ table ~ ' order by root_key' %}
    {% do lineage_graph.execute_sql(adapter.dispatch('overwrite', 'lineage_graph')(dict(model, relation=table), in_order)) if not is_stale %}
{% endmacro %}


{# Fails past the cap. #}
{% macro longest_route(closure) %}
    {% set hops = run_query('select coalesce(max(hops), 0) from ' ~ closure ~ ' as reached').rows[0][0] | int %}
    {% do lineage_graph.require_within_cap(hops) %}
    {{ return(hops) }}
{% endmacro %}


{% macro require_within_cap(hops) %}
    {% if hops > lineage_graph.max_hops() %}
        {% do lineage_graph.fail('A route is longer than ' ~ lineage_graph.max_hops()
            ~ ' hops, so the graph would be cut short. Raise the var lineage_max_hops.') %}
    {% endif %}
{% endmacro %}
