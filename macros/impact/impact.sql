{# Prints what a change affects, or where something comes from. It only reads. See docs/impact.md. #}
{% macro impact(
    select=none, change='drop', delay=none, direction='downstream', depth=none, as_of=none, format='text',
    fail_on=none, accept=none, accept_unseen=false, proposal=none
) %}
    {% if execute %}
        {% set request = lineage_graph.checked_request({
            'select': select, 'change': change, 'delay': delay, 'direction': direction, 'depth': depth, 'as_of': as_of,
            'format': format, 'fail_on': fail_on, 'accept': accept, 'accept_unseen': accept_unseen,
        }, kwargs) %}
        {% set report = lineage_graph.answer(request, proposal) %}
        {% do print(lineage_graph.formatted(report, request.format)) %}
        {% do lineage_graph.enforce_gate(report.gate) %}
    {% endif %}
{% endmacro %}

{# The report on a checked request. Without names, it is on the proposal, or else on the working tree. #}
{% macro answer(request, proposal=none) %}
    {% set tables = lineage_graph.built_graph() %}
    {% set tables = lineage_graph.graph_as_of(tables, request.as_of) if request.as_of else tables %}
    {% if request.requested_changes %}
        {% set changes, tables = lineage_graph.with_named_changes(request, tables) %}
    {% else %}
        {% set changes, tables = lineage_graph.with_proposal(proposal or lineage_graph.working_tree(tables), tables) %}
    {% endif %}
    {% do lineage_graph.require_known_tags(request, tables.proposal or {}) if request.fail_on %}
    {% set request = dict(request, accept=lineage_graph.accepted_names(request.accept, tables)) %}
    {{ return(lineage_graph.impact_report(changes, request, tables)) }}
{% endmacro %}

{% macro formatted(report, format) %}
    {{ return(tojson(report) if format == 'json'
        else lineage_graph.markdown_report(report) if format == 'markdown' else lineage_graph.text_report(report)) }}
{% endmacro %}
