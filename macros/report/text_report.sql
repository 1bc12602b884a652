{# The report for a terminal: a summary, a tree, a table, people, blind spots and feeds. #}
{% macro text_report(report) %}
    {% set most = var('lineage_report_rows', 60) | int %}
    {# Tests that are merely skipped or rerun would drown the rest, so they are only counted. #}
    {% set worth_listing = [] %}
    {% for each in report.impacts if each.node_type != 'test' or each.verdict == 'breaks' %}
        {% do worth_listing.append(each) %}
    {% endfor %}
    {# The people at the far end matter as much as the first breaks, so exposures are never cut. #}
    {% set listed = worth_listing[:most] + worth_listing[most:] | selectattr('node_type', 'eq', 'exposure') | list %}
    {% set past = ['As of ' ~ lineage_graph.readable_time(report.as_of) ~ ':'] if report.as_of else [] %}
    {% set sections = [past + [lineage_graph.summary_line(report)], lineage_graph.cause_lines(report.causes)] %}
    {% if listed %}
        {% do sections.append(lineage_graph.route_tree(report.changes[0].name, listed)) %}
        {% do sections.append(lineage_graph.impact_table(listed)) %}
    {% endif %}
    {% if report.impacts | length > listed | length %}
        {% set tests = report.impacts | length - worth_listing | length %}
        {% set others = worth_listing | length - listed | length %}
        {% set left_out = ([others ~ ' more'] if others else []) + ([lineage_graph.counted(tests, 'test')] if tests else []) %}
        {% do sections.append(['Not listed: ' ~ left_out | join(' and ') ~ '. The JSON format has them all.']) %}
    {% endif %}
    {% do sections.append(lineage_graph.people_lines(report)) %}
    {% do sections.append(lineage_graph.blind_spot_lines(report.blind_spots)) %}
    {% do sections.append(lineage_graph.feed_lines(report.feeds)) %}
    {% do sections.append(['Gate passed.'] if report.gate and report.gate.status == 'passed' else []) %}

    {% set lines = [] %}
    {% for section in sections if section %}
        {% for line in ([] if loop.first else ['']) + section %}
            {% do lines.append(lineage_graph.plain(line)) %}
        {% endfor %}
    {% endfor %}
    {{ return(lines | join('\n')) }}
{% endmacro %}


{% macro summary_line(report) %}
    {% set change = report.changes[0] %}
    {% set tests = report.impacts | selectattr('node_type', 'eq', 'test') | list %}
    {% set assets = report.impacts | rejectattr('node_type', 'eq', 'test') | list %}
    {% set within = ' within ' ~ lineage_graph.counted(report.depth, 'hop') if report.depth else '' %}
    {% set beyond = ' Further away: ' ~ report.beyond_depth ~ ' more.' if report.beyond_depth else '' %}
    {% if report.direction == 'upstream' %}
        {% set columns = assets | selectattr('node_type', 'eq', 'column') | list | length %}
        {% set counts = ([lineage_graph.counted(columns, 'column')] if columns else [])
            + ([lineage_graph.counted(assets | length - columns, 'asset')] if assets | length > columns else []) %}
        {{ return(change.name ~ (' comes from ' ~ counts | join(' and ') if counts else ' has no known source') ~ within ~ '.' ~ beyond) }}
    {% endif %}
    {% set verb = {'drop': 'Dropping', 'rename': 'Renaming', 'logic': 'Changing the logic of', 'rows': 'Changing the rows of'} %}
    {% set counts = ([lineage_graph.verdict_counts(assets, 'asset')] if assets else [])
        + ([lineage_graph.verdict_counts(tests, 'test')] if tests else []) %}
    {{ return(verb[change.change] ~ ' ' ~ change.name ~ ' affects ' ~ (counts | join(' and ') or 'nothing that the graph can see')
        ~ within ~ '.' ~ beyond ~ ' Risk: ' ~ report.risk ~ '.') }}
{% endmacro %}


{# "5 assets (breaks: 2, blocked: 3)" #}
{% macro verdict_counts(impacts, noun) %}
    {% set verdicts = impacts | map(attribute='verdict') | list %}
    {% set counts = [] %}
    {% for verdict in verdicts | unique %}
        {% do counts.append(verdict ~ ': ' ~ verdicts.count(verdict)) %}
    {% endfor %}
    {{ return(lineage_graph.counted(impacts | length, noun) ~ ' (' ~ counts | join(', ') ~ ')') }}
{% endmacro %}


{% macro impact_table(impacts) %}
    {% set rows = [['NAME', 'TYPE', 'VERDICT', 'HOPS', 'CRITICALITY', 'OWNER', 'EVIDENCE']] %}
    {% for each in impacts %}
        {% do rows.append([each.name | truncate(64, true, leeway=0), each.node_type, lineage_graph.verdict_label(each),
            each.hops | string, each.criticality, each.owner or '-', each.evidence]) %}
    {% endfor %}
    {% set widths = [] %}
    {% for column in zip(*rows) %}
        {% do widths.append(column | map('length') | max) %}
    {% endfor %}
    {% set lines = [] %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for cell in row %}
            {% do cells.append(cell.ljust(widths[loop.index0])) %}
        {% endfor %}
        {% do lines.append(cells | join('  ') | trim) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro verdict_label(impact) %}
    {% set blocked = ['blocked'] if impact.is_blocked and impact.verdict not in ['breaks', 'blocked'] else [] %}
    {{ return(([impact.verdict] + blocked + impact.findings) | join(', ')) }}
{% endmacro %}


{% macro cause_lines(causes) %}
    {% set lines = [] %}
    {% for cause in causes[:10] %}
        {% do lines.append('  ' ~ loop.index ~ '. ' ~ cause.name ~ ': ' ~ cause.detail ~ ' (' ~ lineage_graph.readable_time(cause.at) ~ ')') %}
    {% endfor %}
    {% set more = ['  and ' ~ (causes | length - 10) ~ ' more'] if causes | length > 10 else [] %}
    {{ return(['Possible causes, likeliest first:'] + lines + more if lines else []) }}
{% endmacro %}


{% macro people_lines(report) %}
    {% set lines = [] %}
    {% for each in report.notify %}
        {% set address = ' <' ~ each.email ~ '>' if each.email and each.email != each.person else '' %}
        {% do lines.append('  ' ~ each.person ~ address ~ ': ' ~ lineage_graph.first_few(each.assets)) %}
    {% endfor %}
    {{ return(['Ask:' if report.direction == 'upstream' else 'Tell:'] + lines if lines else []) }}
{% endmacro %}


{% macro blind_spot_lines(spots) %}
    {% set by_reason, lines = {}, ['Blind spots:'] %}
    {% for spot in spots %}
        {% do by_reason.setdefault(spot.reason, []).extend([spot.name] if spot.name else []) %}
    {% endfor %}
    {% for reason, names in by_reason.items() %}
        {% do lines.append('  ' ~ (lineage_graph.first_few(names | unique | list) ~ ': ' ~ reason if names else reason[0] | upper ~ reason[1:]) ~ '.') %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro feed_lines(feeds) %}
    {% set lines = ['Feeds:'] %}
    {% for feed in feeds %}
        {% set minutes = [feed.age_minutes, 0] | max %}
        {% set age = lineage_graph.counted(minutes, 'minute') if minutes < 120
            else lineage_graph.counted(minutes // 60, 'hour') if minutes < 2880 else lineage_graph.counted(minutes // 1440, 'day') %}
        {% set what = {'dbt': 'declarations', 'dbt_sql': 'compiled SQL', 'dbt_catalog': 'catalog', 'dbt_results': 'run results'}.get(feed.feed, feed.feed) %}
        {% do lines.append('  ' ~ feed.project ~ ', ' ~ what ~ ': ' ~ age ~ ' old, ' ~ ('STALE' if feed.is_stale else 'fresh')
            ~ ' (allowed ' ~ lineage_graph.counted(feed.max_age_hours, 'hour') ~ ', lag ' ~ lineage_graph.counted(feed.lag_minutes, 'minute')
            ~ ', loaded ' ~ lineage_graph.readable_time(feed.last_loaded_at) ~ ')') %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
