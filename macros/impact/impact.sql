{# Prints what a change affects, or where something comes from. It only reads. See docs/impact.md. #}
{% macro impact(select=none, change='drop', direction='downstream', depth=none, format='text', as_of=none, fail_on=none) %}
    {% if execute %}
        {% set request = lineage_graph.checked_request(select, change, direction, depth, format, as_of, fail_on, kwargs) %}
        {% set tables = lineage_graph.built_graph() %}
        {% set tables = lineage_graph.graph_as_of(tables, request.as_of) if request.as_of else tables %}
        {% set root = lineage_graph.find_root(request.select, tables) %}
        {% set report = lineage_graph.impact_report(root, request, tables) %}
        {% do print(tojson(report) if request.format == 'json' else lineage_graph.text_report(report)) %}
        {% do lineage_graph.enforce_gate(report.gate) %}
    {% endif %}
{% endmacro %}


{% macro checked_request(select, change, direction, depth, format, as_of, fail_on, others) %}
    {% do lineage_graph.require_supported_engine() %}
    {% if others %}
        {% do lineage_graph.fail('impact has no argument ' ~ others | list | first
            ~ '. It takes select, change, direction, depth, format, as_of and fail_on.') %}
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
    {% if fail_on is not none and direction | string | lower == 'upstream' %}
        {% do lineage_graph.fail('fail_on judges a change, so it needs direction: downstream.') %}
    {% endif %}
    {{ return({
        'select': select | trim,
        'change': lineage_graph.one_of('change', change, ['drop', 'rename', 'logic', 'rows']),
        'direction': lineage_graph.one_of('direction', direction, ['downstream', 'upstream']),
        'format': lineage_graph.one_of('format', format, ['text', 'json']),
        'depth': depth | int if depth else none,
        'as_of': lineage_graph.moment_of(as_of) if as_of is not none else none,
        'fail_on': lineage_graph.one_of('fail_on', fail_on, lineage_graph.gate_levels()) if fail_on is not none else none,
    }) }}
{% endmacro %}


{% macro one_of(argument, value, choices) %}
    {% if value | string | lower not in choices %}
        {% do lineage_graph.fail(argument ~ ' must be one of ' ~ choices | join(', ') ~ ', not ' ~ value ~ '.') %}
    {% endif %}
    {{ return(value | lower) }}
{% endmacro %}
