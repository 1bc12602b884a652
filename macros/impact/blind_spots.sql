{# What the graph cannot see that bears on this answer. #}
{% macro blind_spots(root, rows, feeds, request, tables) %}
    {% set spots = [] %}
    {% if tables.waiting_loads %}
        {% do spots.append(lineage_graph.blind_spot('unbuilt_loads',
            'newer data is waiting: run `dbt run --select tag:lineage` or `lineage refresh` to build it in')) %}
    {% endif %}
    {% do spots.extend(lineage_graph.feed_blind_spots(feeds) if not tables.as_of else []) %}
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
    {% set gaps = lineage_graph.ask(tables, 'select node_id, name, gap, reason from ' ~ tables.asset_gaps) | sort(attribute='name,node_id') %}
    {% for gap in gaps if gap.node_id in doubted %}
        {% do spots.append(lineage_graph.blind_spot(gap.gap, gap.reason, gap.node_id, gap.name)) %}
    {% endfor %}
    {% do spots.extend(lineage_graph.guessed_needs(rows, doubted, tables)) %}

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


{% macro feed_blind_spots(feeds) %}
    {% set spots = [] %}
    {% for declared in feeds if declared.feed == 'dbt' %}
        {% if declared.age_minutes < -60 %}
            {% do spots.append(lineage_graph.blind_spot('future_load', 'a load of ' ~ declared.project ~ ' is dated '
                ~ lineage_graph.readable_time(declared.data_through) ~ ', in the future, and hides all later ones until then')) %}
        {% endif %}
        {% for sql in feeds if sql.feed == 'dbt_sql' and sql.project == declared.project and sql.age_minutes > declared.age_minutes + 60 %}
            {% do spots.append(lineage_graph.blind_spot('macros_and_vars', declared.project ~ ' has run since its SQL was loaded, '
                ~ 'and a change made meanwhile through a macro or a var is not seen')) %}
        {% endfor %}
    {% endfor %}
    {{ return(spots) }}
{% endmacro %}


{# Why an asset whose SQL was read may break all the same. #}
{% macro guessed_needs(rows, doubted, tables) %}
    {% set keys = rows | selectattr('strength', 'eq', 2) | map(attribute='node_key') | list %}
    {% set query %}
        select distinct needed.node_id as column_id, reader.node_id, reader.full_name, need.detail
        from {{ tables.links }} as need
        inner join {{ tables.node_keys }} as needed on need.from_key = needed.node_key
        inner join {{ tables.node_keys }} as reader on need.to_key = reader.node_key
        where need.edge_type = 'required' and need.weakness = 3 and need.to_key in ({{ keys | join(', ') }})
    {% endset %}
    {% set reasons = {
        'incremental': 'it is incremental, so its next run fails unless it is a full refresh',
        'uncompiled branch': 'an is_incremental() branch that was not compiled seems to use the column',
        'hook': 'one of its hooks seems to use the column',
        'unit test': 'one of its unit tests names the column, and `dbt build` skips a model whose unit test fails',
        'rebinds': 'it may still compile without the column, but then means something else',
    } %}
    {% set spots = [] %}
    {% for need in (lineage_graph.ask(tables, query, 'full_name, detail') if keys else []) if need.column_id in doubted %}
        {% do spots.append(lineage_graph.blind_spot('guessed_use',
            reasons.get(need.detail, 'it names a column that more than one of its inputs may hold'), need.node_id, need.full_name)) %}
    {% endfor %}
    {{ return(spots) }}
{% endmacro %}


{% macro blind_spot(gap, reason, node_id=none, name=none) %}
    {{ return({'gap': gap, 'node_id': node_id, 'name': name, 'reason': reason}) }}
{% endmacro %}
