{# The report for a terminal. #}
{% macro text_report(report) %}
    {% set most = lineage_graph.whole_number('lineage_report_rows', 60) %}
    {% set listed, left_out = lineage_graph.worst_impacts(report, most) %}
    {% set risks = [] %}
    {% for each in report.mitigations %}
        {% do risks.append(each.risk ~ ' ' ~ each.mitigation) %}
    {% endfor %}
    {% set sections = [
        (none, [lineage_graph.summary_line(report)]),
        ('Changes:', lineage_graph.change_lines(report, most)),
        ('Possible causes, likeliest first:', lineage_graph.cause_lines(report.causes)),
        (none, lineage_graph.route_tree(listed)),
        (none, lineage_graph.impact_table(listed, report.direction == 'downstream') + ([left_out] if left_out else [])),
        ('Files to edit:', lineage_graph.file_lines(listed)),
        ('Risks:', risks),
        ('Ask:' if report.direction == 'upstream' else 'Tell:', lineage_graph.checklist(report, most)),
        ('Retest:', report.retest | map(attribute='command') | list),
        ('Blind spots:', lineage_graph.blind_spot_lines(report.blind_spots, most)),
        ('Feeds:', lineage_graph.feed_lines(report.feeds)),
        (none, [lineage_graph.gate_line(report.gate)] if report.gate and report.gate.status == 'passed' else []),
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


{% macro impact_table(impacts, has_reasons) %}
    {% set rows = [['ASSET', 'TYPE', 'VERDICT', 'CRITICALITY', 'OWNER', 'EVIDENCE', 'REASON' if has_reasons else 'HOPS']] %}
    {% for each in impacts %}
        {% do rows.append([lineage_graph.shortened(each.name, 56), each.node_type, lineage_graph.verdict_label(each), each.criticality,
            (each.owner or '-') | truncate(32, true, leeway=0), each.evidence, each.reason if has_reasons else each.hops | string]) %}
    {% endfor %}
    {% set widths, lines = [], [] %}
    {% for column in zip(*rows) %}
        {% do widths.append(column | map('length') | max) %}
    {% endfor %}
    {% for row in rows if impacts %}
        {% set cells = [] %}
        {% for cell in row %}
            {% do cells.append(cell.ljust(widths[loop.index0])) %}
        {% endfor %}
        {% do lines.append(cells | join('  ') | trim) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro checklist(report, most) %}
    {% set lines = [] %}
    {% for each in report.notify[:most] %}
        {% do lines.append('[ ] ' ~ lineage_graph.person_line(each) ~ ('' if each.message else ': ' ~ lineage_graph.first_few(each.assets))) %}
        {% for line in (lineage_graph.plain(each.message or '') | wordwrap(110, false, break_on_hyphens=false)).splitlines() %}
            {% do lines.append('    ' ~ line) %}
        {% endfor %}
    {% endfor %}
    {% do lines.extend(['and ' ~ (report.notify | length - most) ~ ' more people'] if report.notify | length > most else []) %}
    {% for line in lineage_graph.ownership_lines(report.ownership_gaps) %}
        {% do lines.append('[ ] ' ~ line) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
