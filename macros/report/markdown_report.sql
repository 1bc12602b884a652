{# The report for a pull request. It lists less until it fits in a GitHub comment of 65,536 characters. #}
{% macro markdown_report(report) %}
    {% set most = lineage_graph.whole_number('lineage_report_rows', 60) %}
    {% for rows in [most, most // 3, 5, 1] %}
        {% set text = lineage_graph.markdown_of(report, rows) %}
        {# No character takes more than four bytes. #}
        {% if text | length + 3 * modules.re.findall('[^\\x00-\\x7f]', text) | length <= 65000 %}
            {{ return(text) }}
        {% elif loop.last %}
            {{ return(text[:16000]) }}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro markdown_of(report, most) %}
    {% set is_upstream, labels = report.direction == 'upstream', lineage_graph.report_labels(report) %}
    {% set groups = [lineage_graph.upstream_group(report, most)] if is_upstream else lineage_graph.outcome_groups(report, most) %}
    {% set headlines, leading, others, risks = [], [], [], [] %}
    {% for line in lineage_graph.headlines(report) %}
        {% do headlines.append('**' ~ lineage_graph.markdown_text(line | truncate(2000, true)) ~ '**') %}
    {% endfor %}
    {% for group in groups if group.rows %}
        {% do (leading if group.is_leading else others).append((group.title, lineage_graph.markdown_table(group.rows) + (['', group.note] if group.note else []))) %}
    {% endfor %}
    {% for each in report.mitigations %}
        {% do risks.append('- **' ~ each.risk ~ '** ' ~ each.mitigation) %}
    {% endfor %}
    {% set diagram = lineage_graph.mermaid_lines(groups | map(attribute='rows') | sum(start=[]) | map(attribute='impact'), labels) %}
    {% set unanalysed, blind_spots = lineage_graph.blind_spot_lines(report, most) %}
    {% set changes, stale = lineage_graph.markdown_changes(report, most), report.feeds | selectattr('is_stale') | list | length %}
    {% set open = [
        ('Needs a full refresh', lineage_graph.markdown_commands(report.full_refresh, most * 200)),
        ('Possible causes, likeliest first', lineage_graph.bullets(lineage_graph.cause_lines(report))),
    ] + leading + [
        ('Tags that reach somewhere new', lineage_graph.bullets(lineage_graph.new_tag_lines(report, most))),
        ('Could not be analysed', lineage_graph.bullets(unanalysed)),
        ('Changes', changes[:8]),
    ] %}
    {% set closed = [('Changes, continued', changes[8:])] + others + [
        ('Routes', ['```mermaid'] + diagram + ['```'] if diagram else []),
        ('Risks', risks),
        ('Ask' if is_upstream else 'Tell', lineage_graph.markdown_checklist(report, most)),
        ('Retest', lineage_graph.markdown_commands(report.retest, most * 200)),
        ('Blind spots', lineage_graph.bullets(blind_spots)),
        ('Feeds' ~ (': ' ~ stale ~ ' stale' if stale else ''), lineage_graph.bullets(lineage_graph.feed_lines(report.feeds)[:most + 10])),
    ] %}
    {% set paragraphs = ['## Impact'] + headlines %}
    {% for title, lines in open if lines %}
        {% do paragraphs.extend(['### ' ~ title, lines | join('\n')]) %}
    {% endfor %}
    {# No title holds users' text, which Markdown's escapes would not protect inside HTML. #}
    {% for title, lines in closed if lines %}
        {% do paragraphs.extend(['<details><summary>' ~ title ~ '</summary>', lines | join('\n'), '</details>']) %}
    {% endfor %}
    {{ return(paragraphs | join('\n\n')) }}
{% endmacro %}


{% macro upstream_group(report, most) %}
    {% set entries = [] %}
    {% for each in report.impacts[:most] %}
        {% do entries.append({'impact': each}) %}
    {% endfor %}
    {{ return({'title': 'Comes from', 'is_leading': true, 'rows': lineage_graph.table_rows(entries, lineage_graph.report_labels(report)),
        'note': lineage_graph.and_more(report.impacts, most) | join}) }}
{% endmacro %}


{# Without the columns that no row fills. #}
{% macro markdown_table(rows) %}
    {% set titles = {'name': 'Asset', 'type': 'Type', 'verdict': 'Verdict', 'reason': 'Reason', 'file': 'File',
        'criticality': 'Criticality', 'owner': 'Owner', 'evidence': 'Evidence', 'route': 'From'} %}
    {% set columns, escaped = {}, {} %}
    {% for key, title in titles.items() if rows | selectattr(key) | list %}
        {% do columns.update({key: title}) %}
    {% endfor %}
    {% set lines = ['| ' ~ columns.values() | join(' | ') ~ ' |', '|---' * columns | length ~ '|'] %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for key in columns %}
            {% set text = row[key] or '' %}
            {% do cells.append(escaped[text] if text in escaped else escaped.setdefault(text, lineage_graph.markdown_text(text | truncate(500, true)))) %}
        {% endfor %}
        {% do lines.append('| ' ~ ([lineage_graph.markdown_link(cells[0], row.url)] + cells[1:]) | join(' | ') ~ ' |') %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{# `label` is escaped already. Only a web address is linked, and only if nothing in it could end the link or its cell. #}
{% macro markdown_link(label, url) %}
    {% set address = (url or '') | replace(' ', '%20') | replace('(', '%28') | replace(')', '%29') | replace("'", '%27') %}
    {% set is_plain = lineage_graph.whole_match('https?://[\\w.~:/?#@!&+,;=%-]{1,500}', address, 'i') %}
    {{ return('[' ~ label ~ '](' ~ address ~ ')' if is_plain else label) }}
{% endmacro %}


{# An item for each file. #}
{% macro markdown_changes(report, most) %}
    {% set items = [] %}
    {% for file in lineage_graph.changes_by_file(report, most) %}
        {% set lines = ['- ' ~ lineage_graph.markdown_code(file.path)] if file.path else [] %}
        {% for each in file.lines %}
            {% do lines.append(('  - ' if file.path else '- ') ~ lineage_graph.change_line(lineage_graph.markdown_text(each.what | truncate(1000, true)),
                each.old and lineage_graph.markdown_code(each.old), each.new and lineage_graph.markdown_code(each.new), ' &rarr; ')) %}
        {% endfor %}
        {% do items.append(lines | join('\n')) %}
    {% endfor %}
    {{ return(items) }}
{% endmacro %}


{% macro markdown_checklist(report, most) %}
    {% set lines, people = [], lineage_graph.people_listed(report) %}
    {% for each in people[:most] %}
        {% do lines.append('- [ ] **' ~ lineage_graph.markdown_text(each.who) ~ '**' ~ (': ' ~ lineage_graph.markdown_text(each.note) if each.note else '')) %}
        {% do lines.extend(['  > ' ~ lineage_graph.markdown_text(each.message)] if each.message else []) %}
    {% endfor %}
    {{ return(lines + lineage_graph.bullets(lineage_graph.and_more(people, most) + lineage_graph.ownership_lines(report), '- [ ] ')) }}
{% endmacro %}


{# An indented block, which no text can close. #}
{% macro markdown_commands(commands, most_characters) %}
    {% set lines = [] %}
    {% for each in commands %}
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


{# Between more backticks than the text has in a row. #}
{% macro markdown_code(text) %}
    {% set fence = '`' ~ (modules.re.findall('`+', text) + ['']) | max %}
    {% set gap = ' ' if '`' in text else '' %}
    {{ return(fence ~ gap ~ lineage_graph.plain(text) ~ gap ~ fence) }}
{% endmacro %}


{# No markup, link, mention or issue reference comes of it. An invisible joiner stops the last two, which escapes do not. #}
{% macro markdown_text(text) %}
    {% set markup = '[\\\\`*\\[\\]<>|~$&!#]|(?<![^\\W_])_|_(?![^\\W_])|^[-+=]|(?<=[0-9])[.)](?= )|:(?=[/\\w])|(?<=www)[.]' %}
    {% set escaped = modules.re.sub(markup, '\\\\\\g<0>', lineage_graph.plain(text) | trim) %}
    {{ return(modules.re.sub('(?<!\\w)(@|\\\\#)(?=\\w)', '\\1&#8288;', escaped)) }}
{% endmacro %}
