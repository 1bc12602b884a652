{# A gate fails on its own verdict and on every one before it here. A blocked asset counts as one that breaks. #}
{% macro gate_levels() %}
    {{ return([
        'breaks', 'misses_sla', 'may_break', 'loses_column', 'rows_change', 'values_change', 'may_change', 'type_changes',
        'gains_column', 'late',
    ]) }}
{% endmacro %}


{# Each rule is VERDICT, CRITICALITY, or VERDICT:CRITICALITY. #}
{% macro gate_rules(fail_on) %}
    {% set levels, grades, rules = lineage_graph.gate_levels(), ['critical', 'high', 'medium', 'low'], [] %}
    {% for text in (lineage_graph.as_list(fail_on) | join(',')).lower().replace(' ', '').split(',') %}
        {% set verdict, _, grade = (levels[-1] ~ ':' ~ text if text in grades else text).partition(':') %}
        {% set verdict = lineage_graph.one_of('fail_on', 'breaks' if verdict == 'blocked' else verdict, levels) %}
        {% set grade = lineage_graph.one_of('The criticality in fail_on', grade or 'low', grades) %}
        {% do rules.append({'text': text, 'verdicts': levels[:levels.index(verdict) + 1], 'grades': grades[:grades.index(grade) + 1]}) %}
    {% endfor %}
    {{ return(rules) }}
{% endmacro %}


{# It fails closed: a graph that may be behind the truth never passes. Depth hides nothing from it. #}
{% macro gate(request, rows, feeds, undated, tables) %}
    {% set accept = request.accept | map('lower') | list %}
    {% set hits, accepted = [], [] %}
    {% for row in rows %}
        {% for rule in request.fail_on if row.criticality in rule.grades and (row.is_blocked or row.verdict in rule.verdicts) %}
            {# To accept a break is to accept what it blocks. #}
            {% set names = [row.full_name, row.node_id, row.unique_id, row.origin_name, row.origin_id, row.origin_unique_id] %}
            {% set is_accepted = accept and names | select | map('lower') | select('in', accept) | list %}
            {% do (accepted if is_accepted else hits).extend([row.full_name] if loop.first else []) %}
        {% endfor %}
    {% endfor %}
    {% set doubt = lineage_graph.gate_doubt(request, feeds, undated, tables) %}
    {{ return({
        'fail_on': request.fail_on | map(attribute='text') | join(', '),
        'status': 'failed' if hits else 'no_answer' if doubt else 'passed',
        'reason': 'the change hits ' ~ lineage_graph.first_few(hits) if hits else doubt,
        'hits': hits,
        'accepted': accepted,
    }) }}
{% endmacro %}


{% macro gate_doubt(request, feeds, undated, tables) %}
    {% set proposal, accept = tables.proposal or {}, request.accept | map('lower') | list %}
    {% if tables.waiting_loads %}
        {{ return('newer data is waiting to be built') }}
    {% endif %}
    {# Run results shape no verdict. A past answer is judged by how far the feed reached then. #}
    {% for feed in feeds if feed.is_stale and feed.feed != 'dbt_results' and not lineage_graph.was_fresh(feed, tables.as_of) %}
        {{ return('the feed ' ~ feed.feed ~ ' of ' ~ feed.project ~ ' is stale') }}
    {% endfor %}
    {% for each in proposal.get('unanalysed', []) if each.name | lower not in accept %}
        {{ return(each.name ~ ' has changed, but cannot be analysed: ' ~ each.reason) }}
    {% endfor %}
    {% for row in undated if row.full_name | lower not in accept and 'misses_sla' in request.fail_on | sum(attribute='verdicts', start=[]) %}
        {{ return(row.full_name ~ ' has a deadline, but no run is recorded to judge it by') }}
    {% endfor %}
    {% if proposal.is_table_level and not request.accept_unseen %}
        {{ return('changes made through macros or vars are not seen. Use `lineage diff`, or add accept_unseen: true') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro was_fresh(feed, moment) %}
    {% set through = modules.datetime.datetime.fromisoformat(feed.data_through[:-1]) %}
    {{ return(moment and moment <= (through + modules.datetime.timedelta(hours=feed.max_age_hours)) | string) }}
{% endmacro %}


{# dbt exits 1 for either. The `lineage` command tells them apart by these words. #}
{% macro enforce_gate(gate) %}
    {% if gate and gate.status != 'passed' %}
        {% set outcome = 'Gate failed: ' if gate.status == 'failed' else 'The gate cannot pass: ' %}
        {% do lineage_graph.fail(outcome ~ lineage_graph.plain(gate.reason) ~ '.') %}
    {% endif %}
{% endmacro %}
