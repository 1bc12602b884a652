{# The report as data: what `format: json` prints, and macros/report/ lays out. docs/report.schema.json describes it. #}
{% macro impact_report(changes, request, tables) %}
    {% set is_upstream = request.direction == 'upstream' %}
    {% set rows = lineage_graph.upstream_rows(changes, tables) if is_upstream else lineage_graph.affected_rows(changes, tables) %}
    {% set tables = lineage_graph.sized_for(tables, rows | length) %}
    {% for root in changes if root.unknown_column and root.change != 'add' and not rows %}
        {% do lineage_graph.fail('No columns of ' ~ root.full_name ~ ' are known, so ' ~ lineage_graph.plain(root.unknown_column)
            ~ ' cannot be found. Ask about the table, or load the artifacts of `dbt docs generate`.', 'unknown_name') %}
    {% endfor %}
    {% set undated = lineage_graph.mark_missed_deadlines(rows, changes, tables) if 'timing' in changes | map(attribute='effect') else [] %}
    {% set causes = lineage_graph.likely_causes(changes, rows, tables) if is_upstream else [] %}
    {% set rows = lineage_graph.suspects_first(rows, causes) if is_upstream else rows | sort(attribute='strength') %}
    {% do lineage_graph.add_labels(changes, rows) %}

    {% set shown = lineage_graph.listed_changes(changes) %}
    {% set impacts = lineage_graph.listed_impacts(rows, changes, request.depth) %}
    {% set live = rows | rejectattr('is_archived') | list %}
    {% set people, ownership_gaps = lineage_graph.people_of_report(lineage_graph.without_repeats(live) if is_upstream else live, tables) %}
    {% set feeds = lineage_graph.feed_ages(tables) %}
    {{ return({
        'changes': shown,
        'direction': request.direction,
        'depth': request.depth,
        'as_of': request.as_of[:19] | replace(' ', 'T') ~ 'Z' if request.as_of else none,
        'is_proposal': true if tables.proposal else false,
        'risk': none if is_upstream else lineage_graph.risk_of(changes, live, tables.proposal),
        'causes': causes,
        'impacts': impacts,
        'beyond_depth': rows | length - impacts | length,
        'mitigations': [] if is_upstream else lineage_graph.mitigations(live, people, ownership_gaps),
        'notify': lineage_graph.with_messages(people, is_upstream),
        'ownership_gaps': [] if is_upstream else ownership_gaps,
        'retest': [] if is_upstream or request.as_of else lineage_graph.retest(changes, rows, tables),
        'full_refresh': lineage_graph.full_refresh_commands(tables.proposal or {}),
        'new_tags': (tables.proposal or {}).get('new_tags', []),
        'blind_spots': lineage_graph.blind_spots(changes, rows, feeds, undated, request, tables),
        'feeds': feeds,
        'gate': lineage_graph.gate(request, changes, rows, feeds, undated, tables) if request.fail_on else none,
    }) }}
{% endmacro %}


{% macro affected_rows(changes, tables) %}
    {% set removed = dict.fromkeys((tables.proposal or {}).get('removed', [])) %}
    {% set rows = lineage_graph.downstream_rows(changes, tables) | rejectattr('node_id', 'in', removed) | list %}
    {% do lineage_graph.add_reasons(rows) %}
    {{ return(rows + lineage_graph.rows_of_new_nodes(changes)) }}
{% endmacro %}


{% macro suspects_first(rows, causes) %}
    {% set suspects = {} %}
    {% for cause in causes %}
        {% do suspects.setdefault(cause.node_id, {'strength': suspects | length, 'findings': []}).findings.append(cause.finding) %}
    {% endfor %}
    {% for row in rows %}
        {% do row.update(suspects.get(row.asset_id) or {'strength': suspects | length}) %}
    {% endfor %}
    {{ return(rows | sort(attribute='strength')) }}
{% endmacro %}


{# A label is a name for use in a sentence. #}
{% macro add_labels(changes, rows) %}
    {% for row in rows %}
        {% do row.update(label=row.full_name) %}
    {% endfor %}
    {% for change in changes %}
        {% do change.update(label=change.name) %}
    {% endfor %}
    {% set labels = lineage_graph.labels_by_id(changes + rows, 'label') %}
    {% for each in (changes + rows if labels else []) if each.node_id in labels and labels[each.node_id].startswith(each.label ~ ' (') %}
        {% do each.update(label=labels[each.node_id]) %}
    {% endfor %}
{% endmacro %}


{% macro listed_changes(changes) %}
    {% set listed = [] %}
    {% for each in changes if not each.is_hidden %}
        {% do listed.append({
            'node_id': each.get('own_id', each.node_id),
            'unique_id': each.get('unique_id'),
            'name': each.name,
            'node_type': each.get('node_type') or 'project',
            'change': each.change,
            'detail': each.get('detail'),
            'old_value': each.get('old_value'),
            'new_value': each.get('new_value'),
            'delay_minutes': each.get('delay_minutes'),
            'file_path': each.get('edited_file') or each.get('file_path'),
        }) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{% macro listed_impacts(rows, changes, depth) %}
    {% set impacts = [] %}
    {% for row in rows if not depth or row.hops <= depth %}
        {% set root = row.get('root', changes[0]) %}
        {% do impacts.append({
            'node_id': row.node_id,
            'unique_id': row.unique_id,
            'name': row.full_name,
            'node_type': row.node_type,
            'verdict': row.verdict,
            'reason': row.get('reason'),
            'is_blocked': true if row.is_blocked else false,
            'hops': row.hops | int,
            'criticality': row.criticality,
            'owner': row.owner,
            'evidence': row.evidence,
            'file_path': row.file_path,
            'findings': row.get('findings', []),
            'route': [root.node_id] + row.route_ids,
            'route_names': [root.get('full_name', root.name)] + row.route_names,
            'url': row.get('url'),
            'state': row.get('state'),
        }) %}
    {% endfor %}
    {{ return(impacts) }}
{% endmacro %}


{# docs/impact.md has the rule. #}
{% macro risk_of(changes, rows, proposal) %}
    {% set levels, failures = [], ['breaks', 'blocked', 'misses_sla'] %}
    {% for row in rows if row.verdict != 'gains_column' or row.is_blocked %}
        {% do levels.extend([row.criticality, 'high'] if row.verdict in failures or row.is_blocked
            else [row.criticality, 'medium'] if not proposal
            else ['high' if row.criticality == 'critical' else 'medium']) %}
    {% endfor %}
    {% if proposal and (proposal.get('unanalysed') or proposal.get('full_refresh') or proposal.get('new_tags') or changes | selectattr('is_unsure') | list
        or changes | rejectattr('node_type', 'eq', 'test') | selectattr('change', 'in', ['logic', 'rows', 'retype']) | list) %}
        {% do levels.append('medium') %}
    {% endif %}
    {{ return(lineage_graph.criticality_levels() | select('in', levels) | first | default('low')) }}
{% endmacro %}


{% macro feed_ages(tables) %}
    {% set feeds = [] %}
    {% for feed in lineage_graph.sorted_by(lineage_graph.fetch('select * from ' ~ tables.feeds), 'project', 'feed') %}
        {% do feeds.append({
            'project': feed.project,
            'feed': feed.feed,
            'last_loaded_at': lineage_graph.iso_time(feed.last_loaded_at),
            'data_through': lineage_graph.iso_time(feed.data_through),
            'lag_minutes': feed.lag_minutes | int,
            'max_age_hours': feed.max_age_hours | int,
            'age_minutes': feed.age_minutes | int,
            'is_stale': true if feed.is_stale else false,
        }) %}
    {% endfor %}
    {{ return(feeds) }}
{% endmacro %}
