{#
    lineage_builds says how many loads each model covers. Loads are only ever added, so equal counts mean the
    same loads, and a graph whose models disagree is half built.
#}

{% macro ledger() %}
    {{ return(lineage_graph.graph_relation('lineage_builds')) }}
{% endmacro %}


{% macro create_ledger() %}
    {% do lineage_graph.create_if_missing(lineage_graph.ledger(), [
        {'name': 'model_name', 'data_type': 'varchar'},
        {'name': 'loads_covered', 'data_type': 'integer'},
        {'name': 'checksum', 'data_type': 'varchar'},
    ]) %}
{% endmacro %}


{# The count that all these models share, or none. #}
{% macro loads_covered_by(names) %}
    {% set query %}
        select count(distinct model_name), count(*) - count(loads_covered), min(loads_covered), max(loads_covered)
        from {{ lineage_graph.ledger() }}
        where model_name in ('{{ names | join("', '") }}')
    {% endset %}
    {% set built, mixed, fewest, most = run_query(query).rows[0] %}
    {{ return(most | int if built == names | length and not mixed and fewest == most else none) }}
{% endmacro %}


{% macro loads_covered_by_parents() %}
    {% set names = [] %}
    {% for unique_id in model.depends_on.nodes | unique if unique_id in graph.nodes %}
        {% do names.append(graph.nodes[unique_id].name) %}
    {% endfor %}
    {{ return(lineage_graph.loads_covered_by(names)) }}
{% endmacro %}


{# If another run rebuilt a parent meanwhile, this model covers no known set of loads. #}
{% macro stamp(relation, is_first, covered_before, checksum) %}
    {% set is_sound = not is_first and covered_before is not none and covered_before == lineage_graph.loads_covered_by_parents() %}
    {% call statement('lineage_stamp') %}
        insert into {{ lineage_graph.ledger() }} (model_name, loads_covered, checksum)
        {% if is_first %}
            select '{{ model.name }}', count(*), null from {{ relation }}
        {% else %}
            values ('{{ model.name }}', {{ covered_before if is_sound else 'null' }}, {{ "'" ~ checksum ~ "'" if checksum and is_sound else 'null' }})
        {% endif %}
    {% endcall %}
{% endmacro %}


{% macro unstamp() %}
    {% do lineage_graph.execute_sql('delete from ' ~ lineage_graph.ledger() ~ " where model_name = '" ~ model.name ~ "'") %}
{% endmacro %}
