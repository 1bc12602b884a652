{# One risk and its mitigation for each kind of change that affects something. #}
{% macro mitigations(rows, people, ownership_gaps) %}
    {% set notices = people | selectattr('rows') | map(attribute='notice_days') | reject('none') | list %}
    {% set notice = lineage_graph.counted((notices + [lineage_graph.notice_days()]) | max, 'day') %}
    {% set advice = {
        'drop': ('Readers of what is dropped fail.', 'Announce it, and give ' ~ notice ~ ' of notice. Move each reader off it, then drop it.'),
        'rename': ('Readers of the old name fail.', 'Add the new name beside the old, migrate the readers, then drop the old name after ' ~ notice ~ '.'),
        'retype': ('Comparisons, functions and unions may fail, or cast silently.', 'Add the new type as a second column, or cast where it is read. Update contracts, and fully refresh incremental models.'),
        'logic': ('Figures change, and nothing fails to say so.', 'Compare the outputs before and after, and tell the owners the date. Decide whether to rebuild incremental history.'),
        'rows': ('Counts and totals change, and nothing fails to say so.', 'Compare row counts and key totals before and after, and check that keys are still unique.'),
        'add': ('The new column spreads through `*`.', 'Name the columns in unions, update contracts, and check that it may be shown wherever it arrives.'),
        'timing': ('Data arrives later.', 'Move the schedules below it too, or agree new deadlines with the owners first.'),
        'edit': ('It is not known which columns the edit changes.', 'Build all that it may affect before you merge.'),
        'fault': ('The branch does not build as it is.', 'Repair the files that break.'),
    } %}
    {% set kinds, ranks = [], lineage_graph.verdict_ranks() %}
    {% for row in rows %}
        {# On a branch, what only gets other data from a drop or a rename does not fail. #}
        {% set is_silent = row.root.own_id and row.root.change in ['drop', 'rename'] and row.strength >= ranks.rows_change %}
        {% do kinds.append('logic' if is_silent else row.root.change if not row.root.finding else 'fault' if row.verdict == 'breaks' else none) %}
    {% endfor %}
    {% set listed = [] %}
    {% for kind in kinds | select | unique if kind in advice %}
        {% do listed.append({'change': kind, 'risk': advice[kind][0], 'mitigation': advice[kind][1]}) %}
    {% endfor %}
    {% if ownership_gaps | rejectattr('gap', 'eq', 'no_owner') | list %}
        {% do listed.append({'change': none, 'risk': 'Some of what is affected has no sure owner.', 'mitigation': 'Find one before you deploy, and put them in the owners seed.'}) %}
    {% endif %}
    {{ return(listed) }}
{% endmacro %}


{# Each person, with their assets and a message that is ready to send. #}
{% macro with_messages(people, is_upstream) %}
    {% set listed = [] %}
    {% for each in people %}
        {% set person = dict(each, assets=each.rows | map(attribute='full_name') | list + each.new_readers | map(attribute='asset') | list) %}
        {% do person.update(assets=person.assets | unique(case_sensitive=true) | list, message=none if is_upstream else lineage_graph.message_to(each)) %}
        {% do person.pop('rows') %}
        {% do listed.append(person) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{# None for someone whose assets are unaffected. A test is affected only if it may fail. #}
{% macro message_to(person) %}
    {% set verdicts, changes = lineage_graph.verdicts(), lineage_graph.changes() %}
    {% set roots, plans, effects = {}, [], {} %}
    {% for row in person.rows if row.node_type not in ['test', 'unit_test'] or row.verdict in ['breaks', 'may_break'] %}
        {% do roots.setdefault(row.root.name, row.root) %}
        {% do effects.setdefault(row.verdict, []).append(
            lineage_graph.with_type(row.label, row.bi_type) if row.bi_type and not row.label.endswith(')') else row.label) %}
    {% endfor %}
    {% if not effects %}
        {{ return(none) }}
    {% endif %}
    {% for root in roots.values() %}
        {% do plans.append(changes[root.change or 'edit'].verb ~ ' ' ~ root.label
            ~ (' by ' ~ lineage_graph.duration(root.delay_minutes) if root.delay_minutes else '')) %}
    {% endfor %}
    {% set sentences = ['Hi ' ~ person.person ~ ', we plan to ' ~ lineage_graph.first_few(plans, 3) ~ '.'] %}
    {% for verdict, names in effects.items() %}
        {% do sentences.append('Your ' ~ lineage_graph.first_few(names) ~ ' ' ~ verdicts[verdict].outcome ~ '.') %}
    {% endfor %}
    {% do sentences.extend(lineage_graph.new_reader_sentences(person.new_readers, 'your')) %}
    {% do sentences.append('We will wait the ' ~ lineage_graph.counted(person.notice_days, 'day') ~ ' that you need. Does that work for you?'
        if person.notice_days else 'Does that work for you, and how much notice do you need?') %}
    {{ return(sentences | join(' ')) }}
{% endmacro %}


{% macro new_reader_sentences(new_readers, whose) %}
    {% set sentences = [] %}
    {% for each in new_readers[:3] %}
        {% do sentences.append(each.reader ~ ' will now rely on ' ~ whose ~ ' ' ~ each.asset ~ '.') %}
    {% endfor %}
    {{ return(sentences) }}
{% endmacro %}
