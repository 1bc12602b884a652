{# The report for a pull request. It lists less until it fits in a GitHub comment of 65,536 characters. #}
{% macro markdown_report(report) %}
    {% set most = lineage_graph.whole_number('lineage_report_rows', 60) %}
    {% for rows in [most, most // 3, 5, 1] %}
        {% set text = lineage_graph.markdown_of(report, rows) %}
        {% if text.encode() | length <= 65000 or loop.last %}
            {{ return(text.encode()[:65000].decode(errors='ignore')) }}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro markdown_of(report, most) %}
    {% set listed, left_out = lineage_graph.worst_impacts(report, most) %}
    {% set diagram, risks = lineage_graph.mermaid_lines(listed), [] %}
    {% for each in report.mitigations %}
        {% do risks.append('- **' ~ each.risk ~ '** ' ~ each.mitigation) %}
    {% endfor %}
    {% set sections = [
        ('## Impact', ['**' ~ lineage_graph.markdown_text(lineage_graph.summary_line(report)) ~ '**']),
        (none, [lineage_graph.markdown_text(lineage_graph.gate_line(report.gate))] if report.gate else []),
        ('### Changes', lineage_graph.bullets(lineage_graph.change_lines(report, most))),
        ('### Possible causes, likeliest first', lineage_graph.bullets(lineage_graph.cause_lines(report.causes))),
        (none, ['```mermaid'] + diagram + ['```'] if diagram else []),
        (none, lineage_graph.markdown_table(listed)),
        (none, [left_out] if left_out else []),
        ('### Risks', risks),
        ('### Ask' if report.direction == 'upstream' else '### Tell', lineage_graph.markdown_checklist(report, most)),
        ('### Retest', lineage_graph.markdown_commands(report.retest, most * 200)),
        ('### Blind spots', lineage_graph.bullets(lineage_graph.blind_spot_lines(report.blind_spots, most))),
        ('### Feeds', lineage_graph.bullets(lineage_graph.feed_lines(report.feeds)[:most + 10])),
    ] %}
    {% set paragraphs = [] %}
    {% for title, lines in sections if lines %}
        {% do paragraphs.extend(([title] if title else []) + [lines | join('\n')]) %}
    {% endfor %}
    {{ return(paragraphs | join('\n\n')) }}
{% endmacro %}


{% macro markdown_table(impacts) %}
    {% set lines = ['| Asset | Type | Verdict | Reason | Criticality | Owner | Evidence | File |', '|---' * 8 ~ '|'] %}
    {% for each in impacts %}
        {% set cells = [] %}
        {% for cell in [each.name, each.node_type, lineage_graph.verdict_label(each), each.reason, each.criticality, each.owner, each.evidence, each.file_path] %}
            {% do cells.append(lineage_graph.markdown_text(cell | truncate(200, true)) if cell else '') %}
        {% endfor %}
        {% do lines.append('| ' ~ cells | join(' | ') ~ ' |') %}
    {% endfor %}
    {{ return(lines if impacts else []) }}
{% endmacro %}


{% macro markdown_checklist(report, most) %}
    {% set lines = [] %}
    {% for each in report.notify[:most] %}
        {% do lines.append('- [ ] **' ~ lineage_graph.markdown_text(lineage_graph.person_line(each)) ~ '**') %}
        {% do lines.append('  > ' ~ lineage_graph.markdown_text(each.message or lineage_graph.first_few(each.assets))) %}
    {% endfor %}
    {% do lines.extend(['- [ ] and ' ~ (report.notify | length - most) ~ ' more people'] if report.notify | length > most else []) %}
    {{ return(lines + lineage_graph.bullets(lineage_graph.ownership_lines(report.ownership_gaps), '- [ ] ')) }}
{% endmacro %}


{# An indented block, which no text can close. #}
{% macro markdown_commands(retest, most_characters) %}
    {% set lines = [] %}
    {% for each in retest %}
        {% do lines.append('    ' ~ (lineage_graph.plain(each.command) if each.command | length <= most_characters
            else '# ' ~ each.select | length ~ ' selectors, which the JSON format lists')) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro bullets(lines, mark='- ') %}
    {% set items = [] %}
    {% for line in lines %}
        {% do items.append(mark ~ lineage_graph.markdown_text(line | truncate(1000, true))) %}
    {% endfor %}
    {{ return(items) }}
{% endmacro %}


{# No markup, link, mention or issue reference comes of it. An invisible joiner stops the last two, which escapes do not. #}
{% macro markdown_text(text) %}
    {% set markup = '[\\\\`*\\[\\]<>|~$&!#]|(?<![^\\W_])_|_(?![^\\W_])|^[-+=]|(?<=[0-9])[.)](?= )|:(?=[/\\w])|(?<=www)[.]' %}
    {% set escaped = modules.re.sub(markup, '\\\\\\g<0>', lineage_graph.plain(text) | trim) %}
    {{ return(modules.re.sub('(?<!\\w)(@|\\\\#)(?=\\w)', '\\1&#8288;', escaped)) }}
{% endmacro %}
