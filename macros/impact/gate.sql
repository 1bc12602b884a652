{# A gate fails on its own verdict and on every one before it here. #}
{% macro gate_levels() %}
    {{ return(lineage_graph.verdicts().items() | rejectattr('1.shown_as') | rejectattr('1.gates_as') | map('first') | list) }}
{% endmacro %}


{# Each rule is VERDICT, CRITICALITY, VERDICT:CRITICALITY, tag, or tag:NAME. #}
{% macro gate_rules(fail_on) %}
    {% set levels, grades, rules = lineage_graph.gate_levels(), lineage_graph.criticality_levels() | list, [] %}
    {% for text in (lineage_graph.as_list(fail_on) | join(',')).lower().replace(' ', '').split(',') %}
        {% if text.partition(':')[0] == 'tag' %}
            {% do rules.append({'text': text, 'tag': text.partition(':')[2], 'verdicts': [], 'grades': []}) %}
            {% continue %}
        {% endif %}
        {% set verdict, _, grade = (levels[-1] ~ ':' ~ text if text in grades else text).partition(':') %}
        {% set verdict = lineage_graph.one_of('fail_on', lineage_graph.verdicts().get(verdict, {}).get('gates_as', verdict), levels) %}
        {% set grade = lineage_graph.one_of('fail_on', grade or grades[-1], grades, part='The criticality in ') %}
        {% do rules.append({'text': text, 'verdicts': levels[:levels.index(verdict) + 1], 'grades': grades[:grades.index(grade) + 1]}) %}
    {% endfor %}
    {{ return(rules) }}
{% endmacro %}


{# It fails closed: a graph that may be behind the truth never passes. Depth hides nothing from it. #}
{% macro gate(request, changes, rows, feeds, undated, tables) %}
    {% set hit_rows, accept = lineage_graph.gate_hits(request, rows, []), request.accept %}
    {% set met = hit_rows | map(attribute='full_name') | list %}
    {# What an accepted asset passes on is accepted too, but it may hide a weaker verdict that comes another way. #}
    {% if met and accept %}
        {% set others = lineage_graph.affected_rows(changes, dict(tables, accepted=accept)) %}
        {% do lineage_graph.mark_missed_deadlines(others, changes, tables) %}
        {% do lineage_graph.add_labels(changes, others) %}
        {% set hit_rows = lineage_graph.gate_hits(request, others, accept) %}
    {% endif %}
    {% set tagged, unaccepted = lineage_graph.tag_hits(request, tables.proposal or {}), [] %}
    {% for each in tagged if not lineage_graph.is_accepted(each, accept) %}
        {% do unaccepted.append(each) %}
    {% endfor %}
    {% set hits = hit_rows | map(attribute='full_name') | list %}
    {% set hits = hits + unaccepted | map(attribute='name') | reject('in', hits) | unique | list %}
    {% set met = met + tagged | map(attribute='name') | reject('in', met) | unique | list %}
    {% set reasons = (['the change hits ' ~ lineage_graph.first_few(hit_rows | map(attribute='label') | list)] if hit_rows else [])
        + ([lineage_graph.reach_of(unaccepted)] if unaccepted else []) %}
    {% set doubt = lineage_graph.gate_doubt(request, changes, rows, feeds, undated, tables) %}
    {% set unsure = rows | selectattr('verdict', 'eq', 'may_break') | rejectattr('is_archived') | map(attribute='full_name') %}
    {{ return({
        'fail_on': request.fail_on | map(attribute='text') | join(', '),
        'status': 'failed' if hits else 'no_answer' if doubt else 'passed',
        'reason': reasons | join('; ') or doubt,
        'hits': hits,
        'accepted': met | reject('in', dict.fromkeys(hits)) | list,
        'may_break': unsure | reject('in', dict.fromkeys(met)) | list,
    }) }}
{% endmacro %}


{% macro gate_hits(request, rows, accept) %}
    {% set hits = [] %}
    {% for row in rows if not row.is_archived and not (accept and lineage_graph.is_accepted(row, accept)) %}
        {% for rule in request.fail_on if row.criticality in rule.grades and (row.is_blocked or row.verdict in rule.verdicts) %}
            {% do hits.extend([row] if loop.first else []) %}
        {% endfor %}
    {% endfor %}
    {{ return(hits) }}
{% endmacro %}


{% macro gate_doubt(request, changes, rows, feeds, undated, tables) %}
    {% set proposal, accept = tables.proposal or {}, request.accept %}
    {% if tables.waiting_loads %}
        {{ return('newer data is waiting to be built') }}
    {% endif %}
    {% set shaping = lineage_graph.feeds_with('has_edges') + lineage_graph.feeds_with('has_columns') %}
    {# A past answer is judged by how far the feed reached then. #}
    {% for feed in feeds if feed.is_stale and feed.feed in shaping and not lineage_graph.was_fresh(feed, tables.as_of) %}
        {{ return('the feed ' ~ feed.feed ~ ' of ' ~ feed.project ~ ' is stale') }}
    {% endfor %}
    {% for feed in lineage_graph.future_feeds(feeds) if not tables.as_of %}
        {{ return('a load of ' ~ feed.project ~ ' is dated ' ~ lineage_graph.readable_time(feed.data_through) ~ ', in the future, and hides all later ones. `lineage withdraw` takes it back') }}
    {% endfor %}
    {% for link in lineage_graph.links_to_nothing(changes, rows, tables) if link.reader | lower not in accept %}
        {{ return('the links seed says that ' ~ link.reader ~ ' reads ' ~ link.full_name ~ ', but nothing has that name. Correct the row, or add the reader to the assets seed') }}
    {% endfor %}
    {% for each in proposal.get('unanalysed', []) if not lineage_graph.is_accepted(each, accept) %}
        {{ return(each.name ~ ' has changed, but cannot be analysed: ' ~ each.reason) }}
    {% endfor %}
    {% for row in undated if not lineage_graph.is_accepted(row, accept) and 'misses_sla' in request.fail_on | map(attribute='verdicts') | sum(start=[]) %}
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
