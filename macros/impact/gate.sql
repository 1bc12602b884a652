{# A gate fails on its own verdict and on every one before it here. #}
{% macro gate_levels() %}
    {{ return(['breaks', 'may_break', 'loses_column', 'rows_change', 'values_change', 'may_change']) }}
{% endmacro %}


{# It fails closed: a graph that may be behind the truth never passes. Depth hides nothing from it. #}
{% macro gate(fail_on, rows, feeds, tables) %}
    {% set levels = lineage_graph.gate_levels() %}
    {% set hits = rows | selectattr('verdict', 'in', levels[:levels.index(fail_on) + 1] + ['blocked']) | map(attribute='full_name') | list %}
    {# Run results shape no verdict. #}
    {% set stale = feeds | selectattr('is_stale') | rejectattr('feed', 'eq', 'dbt_results') | list %}
    {% if hits %}
        {% set status, reason = 'failed', 'the change hits ' ~ lineage_graph.first_few(hits) %}
    {% elif tables.waiting_loads %}
        {% set status, reason = 'no_answer', 'newer data is waiting to be built' %}
    {% elif stale and not tables.as_of %}
        {% set status, reason = 'no_answer', 'the feed ' ~ stale[0].feed ~ ' of ' ~ stale[0].project ~ ' is stale' %}
    {% else %}
        {% set status, reason = 'passed', none %}
    {% endif %}
    {{ return({'fail_on': fail_on, 'status': status, 'reason': reason}) }}
{% endmacro %}


{# dbt exits 1 for either. The `lineage` command tells them apart by these words. #}
{% macro enforce_gate(gate) %}
    {% if gate and gate.status != 'passed' %}
        {% set outcome = 'Gate failed: ' if gate.status == 'failed' else 'The gate cannot pass: ' %}
        {% do lineage_graph.fail(outcome ~ lineage_graph.plain(gate.reason) ~ '.') %}
    {% endif %}
{% endmacro %}
