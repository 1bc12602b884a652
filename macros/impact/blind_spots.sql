{# What the graph cannot see that bears on this answer. #}
{% macro blind_spots(root, rows, request, tables) %}
    {% set spots = [] %}
    {% if tables.waiting_loads %}
        {% do spots.append(lineage_graph.blind_spot('unbuilt_loads',
            'newer data is waiting: run `dbt run --select tag:lineage` or `lineage refresh` to build it in')) %}
    {% endif %}
    {% if root.unknown_column %}
        {% do spots.append(lineage_graph.blind_spot('unknown_column', 'none of its columns is known, so this answer is '
            ~ 'for the whole table; load the artifacts of `dbt docs generate` for columns', root.node_id, root.full_name)) %}
    {% endif %}

    {% set doubted = {} %}
    {% for row in rows if root.node_type == 'column' and row.verdict.startswith('may_') %}
        {% for node_id in [root.node_id] + row.route_ids %}
            {# A column's id is its table's and one more part. #}
            {% do doubted.update({node_id: true, modules.re.sub('\\.("([^"]|"")*"|[^."]*)$', '', node_id): true}) %}
        {% endfor %}
    {% endfor %}
    {% set gaps = lineage_graph.ask(tables, 'select node_id, name, gap, reason from ' ~ tables.coverage) | sort(attribute='name,node_id') %}
    {% for gap in gaps if gap.node_id in doubted %}
        {% do spots.append(lineage_graph.blind_spot(gap.gap, gap.reason, gap.node_id, gap.name)) %}
    {% endfor %}

    {% set query %}
        select count(*) as unread from {{ tables.resources }}
        where node_type in ('model', 'snapshot') and file_path is not null
            and coalesce(analysis_status, '') not in ('parsed', 'partial')
    {% endset %}
    {% set unread = lineage_graph.ask(tables, query)[0].unread | int %}
    {% if unread %}
        {% do spots.append(lineage_graph.blind_spot('unread_code', 'the current code of ' ~ lineage_graph.counted(unread, 'model')
            ~ ' has not been read, so a table that is named there without ref() or source() is not seen')) %}
    {% endif %}
    {% do spots.append(lineage_graph.blind_spot('outside_dbt', 'what loads the sources is not seen'
        if request.direction == 'upstream' else 'readers outside dbt are seen only where an exposure declares them')) %}
    {{ return(spots) }}
{% endmacro %}


{% macro blind_spot(gap, reason, node_id=none, name=none) %}
    {{ return({'gap': gap, 'node_id': node_id, 'name': name, 'reason': reason}) }}
{% endmacro %}
