{# The report as data: what `format: json` prints, and text_report() lays out. #}
{% macro impact_report(root, request, tables) %}
    {% set is_upstream = request.direction == 'upstream' %}
    {% if request.change == 'rows' and (root.node_type == 'column' or root.unknown_column) %}
        {% do lineage_graph.fail('Rows belong to a table. For a column, use the change `logic`.') %}
    {% endif %}
    {% set traversed = lineage_graph.with_closures(tables, [root], is_upstream) if request.as_of else tables %}
    {% set rows = lineage_graph.upstream_rows(root, traversed) if is_upstream
        else lineage_graph.downstream_rows([dict(root, is_unsure=root.unknown_column, kind=('column_' ~ ('drop' if request.change in ['drop', 'rename'] else 'logic')) if root.node_type == 'column' else 'table_' ~ ('drop' if request.change in ['drop', 'rename'] else 'rows'))], traversed) %}
    {% set causes = lineage_graph.likely_causes(root, rows, traversed) if is_upstream else [] %}
    {% if root.unknown_column and not rows %}
        {% do lineage_graph.fail('No columns of ' ~ root.full_name ~ ' are known, so ' ~ lineage_graph.plain(root.unknown_column)
            ~ ' cannot be found. Ask about the table, or load the artifacts of `dbt docs generate`.') %}
    {% endif %}

    {% set findings = {} %}
    {% for cause in causes %}
        {% do findings.setdefault(cause.node_id, []).append(cause.finding) %}
    {% endfor %}
    {% set suspects = findings | list %}
    {% for row in rows if findings %}
        {% do row.update(place=suspects.index(row.asset_id) if row.asset_id in findings else suspects | length) %}
    {% endfor %}
    {% set impacts = [] %}
    {% for row in (rows | sort(attribute='place') if findings else rows) if not request.depth or row.hops <= request.depth %}
        {% do impacts.append({
            'node_id': row.node_id,
            'unique_id': row.unique_id,
            'name': row.full_name,
            'node_type': row.node_type,
            'verdict': row.verdict,
            'is_blocked': row.get('is_blocked') == 1,
            'hops': row.hops | int,
            'criticality': row.criticality,
            'owner': row.owner,
            'evidence': row.evidence,
            'file_path': row.file_path,
            'findings': findings.get(row.get('asset_id'), []) | unique | list,
            'route': [root.node_id] + row.route_ids,
            'route_names': [root.full_name] + row.route_names,
        }) %}
    {% endfor %}
    {% set feeds = lineage_graph.feed_ages(tables) %}
    {{ return({
        'changes': [{
            'node_id': root.node_id,
            'unique_id': root.unique_id,
            'name': root.full_name ~ ('.' ~ root.unknown_column if root.unknown_column else ''),
            'node_type': root.node_type,
            'change': none if is_upstream else request.change,
        }],
        'direction': request.direction,
        'depth': request.depth,
        'as_of': request.as_of[:19] | replace(' ', 'T') ~ 'Z' if request.as_of else none,
        'risk': none if is_upstream else lineage_graph.risk_of(rows),
        'causes': causes,
        'impacts': impacts,
        'beyond_depth': rows | length - impacts | length,
        'notify': lineage_graph.people_to_notify(rows, tables),
        'blind_spots': lineage_graph.blind_spots(root, rows, feeds, request, tables),
        'feeds': feeds,
        'gate': lineage_graph.gate(request.fail_on, rows, feeds, tables) if request.fail_on else none,
    }) }}
{% endmacro %}


{# The highest criticality affected, and at least high if anything breaks. Depth does not lower it. #}
{% macro risk_of(rows) %}
    {% set levels = rows | map(attribute='criticality') | list + (['high'] if rows and rows[0].verdict == 'breaks' else []) %}
    {{ return(['critical', 'high', 'medium'] | select('in', levels) | first | default('low')) }}
{% endmacro %}


{% macro people_to_notify(rows, tables) %}
    {% set affected, people = {}, {} %}
    {% for row in rows if row.owner %}
        {% do affected.setdefault(row.get('asset_id') or row.node_id, []).append(row.full_name) %}
    {% endfor %}
    {% set query = 'select node_id, person, email from ' ~ tables.owners %}
    {% for owner in (lineage_graph.ask(tables, query) if affected else []) | sort(attribute='person,node_id') if owner.node_id in affected %}
        {% set person = people.setdefault((owner.email or owner.person) | lower, {'person': owner.person, 'email': owner.email, 'assets': []}) %}
        {% do person.assets.extend(affected[owner.node_id]) %}
        {% if owner.person != owner.email %}
            {% do person.update(person=owner.person) %}
        {% endif %}
    {% endfor %}
    {{ return(people.values() | sort(attribute='person')) }}
{% endmacro %}


{% macro feed_ages(tables) %}
    {% set feeds = [] %}
    {% for feed in lineage_graph.fetch('select * from ' ~ tables.feeds) | sort(attribute='project,feed') %}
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
