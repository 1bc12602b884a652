{# What the text and the Markdown report share. Each part is plain text, which they lay out and escape. #}

{% macro headlines(report) %}
    {% set caveat = ['No graph was used, so most readers outside dbt are not seen.'] if 'no_graph' in report.blind_spots | map(attribute='gap') else [] %}
    {{ return(([lineage_graph.gate_line(report)] if report.gate else []) + [lineage_graph.summary_line(report)] + caveat) }}
{% endmacro %}


{% macro summary_line(report) %}
    {% set within = ' within ' ~ lineage_graph.counted(report.depth, 'hop') if report.depth else '' %}
    {% set beyond = ' Further away: ' ~ report.beyond_depth ~ ' more.' if report.beyond_depth else '' %}
    {% set past = 'As of ' ~ lineage_graph.readable_time(report.as_of) ~ ': ' if report.as_of else '' %}
    {% set change, count = report.changes[0], report.changes | length %}
    {% if report.direction == 'upstream' %}
        {% set assets = report.impacts %}
        {% set columns = assets | selectattr('node_type', 'eq', 'column') | list | length %}
        {% set counts = ([lineage_graph.counted(columns, 'column')] if columns else [])
            + ([lineage_graph.counted(assets | length - columns, 'asset')] if assets | length > columns else []) %}
        {% set verbs = (' comes from ', ' has') if count == 1 else (' come from ', ' have') %}
        {{ return(past ~ lineage_graph.first_few(report.changes | map(attribute='name') | list)
            ~ (verbs[0] ~ counts | join(' and ') if counts else verbs[1] ~ ' no known source') ~ within ~ '.' ~ beyond) }}
    {% elif not count and not report.impacts %}
        {{ return(('Only tags have changed.' if report.new_tags else 'No change was found.') ~ ' Risk: ' ~ report.risk ~ '.') }}
    {% endif %}
    {% set subject = 'This branch affects ' if not count
        else lineage_graph.counted(count, 'change') ~ (' affects ' if count == 1 else ' affect ') if report.is_proposal or count > 1
        else lineage_graph.changes()[change.change].gerund ~ ' ' ~ change.name
            ~ (' by ' ~ lineage_graph.duration(change.delay_minutes) if change.delay_minutes else '') ~ ' affects ' %}
    {% set affected = lineage_graph.asset_counts(report.impacts) or ('nothing else' if report.is_proposal else 'nothing') ~ ' that the graph can see' %}
    {{ return(past ~ subject ~ affected ~ within ~ '.' ~ beyond ~ ' Risk: ' ~ report.risk ~ '.') }}
{% endmacro %}


{# "5 assets and 2 tests" #}
{% macro asset_counts(impacts) %}
    {% set types = impacts | map(attribute='node_type') | list %}
    {% set tests = types.count('test') + types.count('unit_test') %}
    {{ return((([lineage_graph.counted(types | length - tests, 'asset')] if types | length > tests else [])
        + ([lineage_graph.counted(tests, 'test')] if tests else [])) | join(' and ')) }}
{% endmacro %}


{% macro report_labels(report) %}
    {{ return(lineage_graph.labels_by_id(report.changes + report.impacts, 'name')) }}
{% endmacro %}


{% macro cause_lines(report) %}
    {% set lines, causes = [], report.causes %}
    {% for cause in causes[:10] %}
        {% do lines.append(cause.name ~ ': ' ~ cause.detail ~ ' (' ~ lineage_graph.readable_time(cause.at) ~ ')'
            ~ ('; it is above ' ~ lineage_graph.first_few(cause.above) if report.changes | length > 1 else '')) %}
    {% endfor %}
    {{ return(lines + lineage_graph.and_more(causes, 10)) }}
{% endmacro %}


{# Each has a message, or else a note on why they are listed. #}
{% macro people_listed(report) %}
    {% set listed = [] %}
    {% for each in report.notify if each.message or each.new_readers or report.direction == 'upstream' %}
        {% set notes = [each.email if each.email != each.person else none, each.contact,
            lineage_graph.counted(each.notice_days, 'day') ~ ' of notice' if each.notice_days else none,
            {'guessed': 'only a guess', 'unchecked': 'not checked lately'}.get(each.status)] | select | list %}
        {% do listed.append({
            'who': each.person ~ (' (' ~ notes | join(', ') ~ ')' if notes else ''),
            'message': each.message,
            'note': none if each.message else lineage_graph.new_reader_sentences(each.new_readers, 'their') | join(' ') or lineage_graph.first_few(each.assets),
        }) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{% macro ownership_lines(report) %}
    {% set says = {'left': ' has left', 'team': ' is only a team', 'guessed': ' is only a guess', 'unchecked': ' was not checked lately'} %}
    {% set names, lines, labels = {}, [], lineage_graph.report_labels(report) if report.ownership_gaps else {} %}
    {% for each in report.ownership_gaps %}
        {% do names.setdefault(each.person ~ says[each.gap] if each.person else 'nobody is named', []).append(labels.get(each.node_id, each.name)) %}
    {% endfor %}
    {% for why, assets in (names.items() | list)[:20] %}
        {% do lines.append('Find an owner for ' ~ lineage_graph.first_few(assets) ~ ': ' ~ why ~ '.') %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{# What could not be analysed, and the other blind spots. An asset's own row gives the reason for a guess. #}
{% macro blind_spot_lines(report, most) %}
    {% set by_reason, unanalysed, others = {}, [], [] %}
    {% set reasons = dict(zip(report.impacts[:most] | map(attribute='node_id'), report.impacts[:most] | map(attribute='reason'))) %}
    {% for spot in report.blind_spots if spot.gap != 'guessed_use' or reasons.get(spot.node_id) != spot.reason %}
        {% do by_reason.setdefault((spot.gap == 'unanalysed', spot.reason), []).extend([spot.name] if spot.name else []) %}
    {% endfor %}
    {% for (is_unanalysed, reason), names in by_reason.items() %}
        {% do (unanalysed if is_unanalysed else others).append(
            (lineage_graph.first_few(names | unique | list) ~ ': ' ~ reason if names else reason[0] | upper ~ reason[1:]) ~ '.') %}
    {% endfor %}
    {{ return((unanalysed[:most] + lineage_graph.and_more(unanalysed, most), others[:most] + lineage_graph.and_more(others, most))) }}
{% endmacro %}


{# A line for each stale feed, and one for all that are fresh. #}
{% macro feed_lines(feeds) %}
    {% set lines, fresh = [], feeds | rejectattr('is_stale') | list %}
    {% for feed in feeds if feed.is_stale %}
        {% set part = lineage_graph.feeds().get(feed.feed, {}).get('title', feed.feed) %}
        {% do lines.append(feed.project ~ (', ' ~ part if part != feed.project else '') ~ ': ' ~ lineage_graph.rough_age(feed.age_minutes) ~ ' old, STALE'
            ~ ' (allowed ' ~ lineage_graph.counted(feed.max_age_hours, 'hour') ~ ', lag ' ~ lineage_graph.counted(feed.lag_minutes, 'minute')
            ~ ', loaded ' ~ lineage_graph.readable_time(feed.last_loaded_at) ~ ')') %}
    {% endfor %}
    {% if fresh %}
        {% do lines.append(fresh | length ~ ' fresh, at most ' ~ lineage_graph.rough_age(fresh | map(attribute='age_minutes') | max) ~ ' old: '
            ~ lineage_graph.first_few(fresh | map(attribute='project') | unique | list)) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}


{% macro gate_line(report) %}
    {% set gate = report.gate %}
    {% set sentences = [{'passed': 'Gate passed', 'failed': 'Gate failed: ', 'no_answer': 'The gate cannot pass: '}[gate.status] ~ (gate.reason or '') ~ '.'] %}
    {% for opening, names, impacts in [
        ('Accepted: ', gate.accepted, report.impacts),
        ('Its rules let through what may break: ', gate.may_break, report.impacts | selectattr('verdict', 'eq', 'may_break')),
    ] if names %}
        {# The gate has only names, and also knows of what lies beyond the depth. #}
        {% set labels, known, listed = lineage_graph.report_labels(report), {}, [] %}
        {% for each in impacts %}
            {% do known.setdefault(each.name, []).append(labels.get(each.node_id, each.name)) %}
        {% endfor %}
        {% for name in names %}
            {% do listed.append(known[name].pop(0) if known.get(name) else name) %}
        {% endfor %}
        {% do sentences.append(opening ~ lineage_graph.first_few(listed) ~ '.') %}
    {% endfor %}
    {{ return(sentences | join(' ')) }}
{% endmacro %}
