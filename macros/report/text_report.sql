{# The report for a terminal. #}
{% macro text_report(report) %}
    {% set most = lineage_graph.whole_number('lineage_report_rows', 60) %}
    {% set is_upstream = report.direction == 'upstream' %}
    {% set leading, others = [], [] %}
    {% for group in ([] if is_upstream else lineage_graph.outcome_groups(report, most)) %}
        {% do (leading if group.is_leading else others).append((group.title, lineage_graph.text_rows(group.rows) + [group.note] | select | list)) %}
    {% endfor %}
    {% set risks = [] %}
    {% for each in report.mitigations %}
        {% do risks.append(each.risk ~ ' ' ~ each.mitigation) %}
    {% endfor %}
    {% set unanalysed, blind_spots = lineage_graph.blind_spot_lines(report, most) %}
    {% set sections = [
        (none, lineage_graph.headlines(report)),
        ('Needs a full refresh:', report.full_refresh | map(attribute='command') | list),
    ] + leading + [
        ('Tags that reach somewhere new:', lineage_graph.new_tag_lines(report, most)),
        ('Could not be analysed:', unanalysed),
        ('Changes:', lineage_graph.text_changes(report, most)),
        ('Possible causes, likeliest first:', lineage_graph.cause_lines(report)),
        (none, lineage_graph.route_tree(report.impacts[:most]) + lineage_graph.and_more(report.impacts, most) if is_upstream else []),
    ] + others + [
        ('Risks:', risks),
        ('Ask:' if is_upstream else 'Tell:', lineage_graph.checklist(report, most)),
        ('Retest:', report.retest | map(attribute='command') | list),
        ('Blind spots:', blind_spots),
        ('Feeds:', lineage_graph.feed_lines(report.feeds)),
    ] %}
    {% set paragraphs = [] %}
    {% for title, lines in sections if lines %}
        {% set safe = [title] if title else [] %}
        {% for line in lines %}
            {% do safe.append(('  ' if title else '') ~ lineage_graph.plain(line)) %}
        {% endfor %}
        {% do paragraphs.append(safe | join('\n')) %}
    {% endfor %}
    {{ return(paragraphs | join('\n\n')) }}
{% endmacro %}


{# The verdict and its reason on one line, and what it takes to act on the next. #}
{% macro text_rows(rows) %}
    {% set lines = [] %}
    {% for row in rows %}
        {% set facts = [row.type, row.criticality, row.owner, row.evidence, row.file, row.route and 'from ' ~ row.route, row.url] | select | list %}
        {% do lines.append(lineage_graph.shortened(row.name, 56) ~ '  [' ~ row.verdict ~ ']  ' ~ row.reason) %}
        {% do lines.extend(['    ' ~ facts | join(' | ')] if row.criticality else []) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro text_changes(report, most) %}
    {% set lines = [] %}
    {% for file in lineage_graph.changes_by_file(report, most) %}
        {% do lines.extend([file.path] if file.path else []) %}
        {% for each in file.lines %}
            {% do lines.append(('    ' if file.path else '') ~ lineage_graph.change_line(each.what, each.old, each.new, '  ->  ')) %}
        {% endfor %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro checklist(report, most) %}
    {% set lines, people = [], lineage_graph.people_listed(report) %}
    {% for each in people[:most] %}
        {% do lines.append('[ ] ' ~ each.who ~ (': ' ~ each.note if each.note else '')) %}
        {% for line in (lineage_graph.plain(each.message or '') | wordwrap(110, false, break_on_hyphens=false)).splitlines() %}
            {% do lines.append('    ' ~ line) %}
        {% endfor %}
    {% endfor %}
    {% for line in lineage_graph.and_more(people, most) + lineage_graph.ownership_lines(report) %}
        {% do lines.append('[ ] ' ~ line) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
