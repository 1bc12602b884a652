{# Prints what a change affects, or where something comes from. It only reads. See docs/impact.md. #}
{% macro impact(select=none, change='drop', direction='downstream', depth=none, format='text') %}
    {% if execute %}
        {% set request = lineage_graph.checked_request(select, change, direction, depth, format, kwargs) %}
        {% set tables = lineage_graph.built_graph() %}
        {% set report = lineage_graph.impact_report(lineage_graph.find_root(request.select, tables), request, tables) %}
        {% do print(tojson(report) if request.format == 'json' else lineage_graph.text_report(report)) %}
    {% endif %}
{% endmacro %}


{% macro checked_request(select, change, direction, depth, format, others) %}
    {% do lineage_graph.require_supported_engine() %}
    {% if others %}
        {% do lineage_graph.fail('impact has no argument ' ~ others | list | first
            ~ '. It takes select, change, direction, depth and format.') %}
    {% endif %}
    {% if select is not string or not select | trim %}
        {% do lineage_graph.fail("Name one table or column, as in --args '{select: fct_orders.net_revenue}'.") %}
    {% endif %}
    {% if select | length > 2000 %}
        {% do lineage_graph.fail('The name is longer than the limit of 2,000 characters.') %}
    {% endif %}
    {% if depth is not none and not modules.re.fullmatch('[1-9][0-9]*', depth | string) %}
        {% do lineage_graph.fail('depth must be a whole number from 1, not ' ~ depth ~ '.') %}
    {% endif %}
    {{ return({
        'select': select | trim,
        'change': lineage_graph.one_of('change', change, ['drop', 'rename', 'logic', 'rows']),
        'direction': lineage_graph.one_of('direction', direction, ['downstream', 'upstream']),
        'format': lineage_graph.one_of('format', format, ['text', 'json']),
        'depth': depth | int if depth else none,
    }) }}
{% endmacro %}


{% macro one_of(argument, value, choices) %}
    {% if value | string | lower not in choices %}
        {% do lineage_graph.fail(argument ~ ' must be one of ' ~ choices | join(', ') ~ ', not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(value | lower) }}
{% endmacro %}


{# The graph's relations by short name, and how many loads wait to be built. Refuses a half-built graph. #}
{% macro built_graph() %}
    {% set schema = lineage_graph.graph_location().schema %}
    {% if not lineage_graph.is_built('lineage_builds') %}
        {% do lineage_graph.fail('No graph has been built in ' ~ schema ~ '. Run `dbt run` or `lineage refresh`, '
            ~ 'or point the lineage_schema setting at an existing graph.') %}
    {% endif %}
    {% set names = graph.nodes.values()
        | selectattr('package_name', 'eq', 'lineage_graph') | selectattr('resource_type', 'eq', 'model')
        | map(attribute='name') | list %}
    {% set covered = lineage_graph.loads_covered_by(names) %}
    {% if covered is none %}
        {% do lineage_graph.fail('The graph in ' ~ schema ~ ' is half built, so its answers could be wrong. '
            ~ 'Run `dbt run --select tag:lineage` or `lineage refresh`.') %}
    {% endif %}
    {% set loads = run_query('select count(*) from ' ~ lineage_graph.raw_table('loads')).rows[0][0] %}
    {% set tables = {'waiting_loads': loads | int - covered} %}
    {% for name in names %}
        {% do tables.update({name.replace('lineage_', '', 1): lineage_graph.graph_relation(name)}) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}
