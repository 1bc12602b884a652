{# What the graph cannot see that bears on this answer. #}
{% macro blind_spots(changes, rows, feeds, undated, request, tables) %}
    {% set spots, proposal = [], tables.proposal or {} %}
    {% if tables.waiting_loads %}
        {% do spots.append(lineage_graph.blind_spot('unbuilt_loads',
            'newer data is waiting: run `dbt run --select tag:lineage` or `lineage refresh` to build it in')) %}
    {% endif %}
    {% if proposal.is_table_level %}
        {% do spots.append(lineage_graph.blind_spot('table_level', 'this compares files and config, so it cannot tell which '
            ~ 'columns change, nor see changes made through macros or vars; `lineage diff` does both')) %}
    {% endif %}
    {% for each in proposal.get('unanalysed', []) + proposal.get('blind_spots', []) %}
        {% do spots.append(lineage_graph.blind_spot(each.get('gap', 'unanalysed'), each.reason, each.get('node_id'), each.name)) %}
    {% endfor %}
    {% do spots.extend(lineage_graph.feed_blind_spots(feeds) if not tables.as_of else []) %}
    {% for root in changes if root.is_unsure and root.change != 'edit' and not root.is_doubt %}
        {% do spots.append(lineage_graph.blind_spot('unknown_column', 'the graph does not know its columns, so this answer is '
            ~ 'for the whole table; load the artifacts of `dbt docs generate` for columns', root.node_id, root.full_name)) %}
    {% endfor %}
    {% for row in undated %}
        {% do spots.append(lineage_graph.blind_spot('no_run_times', 'it has a deadline, but no run is recorded to judge it by', row.node_id, row.full_name)) %}
    {% endfor %}
    {% do spots.extend(lineage_graph.asset_blind_spots(rows, changes, tables)) %}
    {% do spots.extend(lineage_graph.unmapped_blind_spots(rows, changes, tables) if request.direction == 'downstream' else []) %}
    {% if 'add' in changes | map(attribute='effect') and not proposal %}
        {% do spots.append(lineage_graph.blind_spot('ambiguous_name',
            'a join may already have a column of the new name, which makes that name ambiguous; `lineage diff` sees that')) %}
    {% endif %}
    {% set watching = feeds | map(attribute='feed') | list %}
    {% if request.direction == 'upstream' %}
        {% do spots.append(lineage_graph.blind_spot('outside_dbt', 'what loads the sources is seen only where a feed or a seed reports it')) %}
    {% elif not lineage_graph.feeds_with('sees_every_read') | select('in', watching) | list %}
        {% do spots.append(lineage_graph.blind_spot('outside_dbt', 'readers outside dbt are seen only where an exposure, a seed or a feed reports them')) %}
    {% endif %}
    {{ return(spots) }}
{% endmacro %}


{# Why the doubts on this answer's routes are doubts, and what code has not been read at all. #}
{% macro asset_blind_spots(rows, changes, tables) %}
    {% set spots, doubted = [], {} %}
    {% for row in rows if row.verdict.startswith('may_') and row.get('root', changes[0]).node_type == 'column' %}
        {% do doubted.update(dict.fromkeys([row.get('root', changes[0]).node_id] + row.route_ids)) %}
    {% endfor %}
    {# A column's id is its table's and one more part. #}
    {% for node_id in doubted | list %}
        {% do doubted.setdefault(modules.re.sub(lineage_graph.column_part(), '', node_id), none) %}
    {% endfor %}
    {# A graph that an earlier release built has no is_in_bi. #}
    {% set gaps = lineage_graph.ask(tables, 'select * from ' ~ tables.asset_gaps
        ~ ' where is_unread or ' ~ lineage_graph.may_be_among('node_id', doubted | list)) %}
    {% for gap in lineage_graph.sorted_by(gaps | selectattr('node_id', 'in', doubted) | rejectattr('gap', 'eq', 'unmatched_table'), 'name', 'node_id') %}
        {% do spots.append(lineage_graph.blind_spot(gap.gap, gap.reason, gap.node_id, gap.name)) %}
    {% endfor %}
    {% do spots.extend(lineage_graph.guessed_needs(rows, doubted, tables)) %}
    {% do spots.extend(lineage_graph.unmatched_blind_spots(gaps | selectattr('gap', 'eq', 'unmatched_table') | list, changes + rows)) %}
    {% set in_bi = gaps | selectattr('is_unread') | selectattr('is_in_bi') | map(attribute='name') | sort %}
    {% if in_bi %}
        {% do spots.append(lineage_graph.blind_spot('unread_code', 'in BI tools, not all the tables of '
            ~ lineage_graph.first_few(in_bi) ~ ' are known; lineage_coverage says why')) %}
    {% endif %}
    {% set unread = gaps | selectattr('is_unread') | rejectattr('is_in_bi') | rejectattr('gap', 'eq', 'unmatched_table') | list | length %}
    {% if unread %}
        {% do spots.append(lineage_graph.blind_spot('unread_code', 'the current code of ' ~ lineage_graph.counted(unread, 'asset')
            ~ ' has not been read, so a table that is named there without ref() or source() is not seen')) %}
    {% endif %}
    {{ return(spots) }}
{% endmacro %}


{# A table that a BI tool reads, and that matches nothing, may be one of these under another name. Likeliest is a namesake. #}
{% macro unmatched_blind_spots(gaps, nodes) %}
    {% set spots, words = [], {} %}
    {% for each in (nodes if gaps else []) if each.node_id %}
        {% set table_id = modules.re.sub(lineage_graph.column_part(), '', each.node_id) if each.node_type == 'column' else each.node_id %}
        {% do words.setdefault(table_id.replace('"', '').lower().rpartition('.')[2], []).append(each.node_id) %}
    {% endfor %}
    {% for gap in lineage_graph.sorted_by(gaps, 'name', 'node_id') %}
        {% set namesakes = words.get(gap.name.rpartition('.')[2] | lower, []) %}
        {% if namesakes and not namesakes[0].startswith(gap.node_id) %}
            {% do spots.append(lineage_graph.blind_spot(gap.gap, gap.reason, gap.node_id, gap.name)) %}
        {% endif %}
    {% endfor %}
    {% if gaps | length > spots | length %}
        {% do spots.append(lineage_graph.blind_spot('unmatched_table', 'BI tools read '
            ~ lineage_graph.counted(gaps | length, 'table') ~ ' that no other feed knows; see lineage_coverage')) %}
    {% endif %}
    {{ return(spots) }}
{% endmacro %}


{% macro unmapped_blind_spots(rows, changes, tables) %}
    {% set touched = dict.fromkeys(rows | map(attribute='node_key') | list + changes | map(attribute='asset_key') | list) %}
    {% set spots, query = [], lineage_graph.unmapped_tables(tables) %}
    {% for system, read in lineage_graph.ask(tables, query, 'node_key') | selectattr('node_key', 'in', touched) | groupby('system_name') %}
        {% do spots.append(lineage_graph.unmapped_system_spot(system, read | map(attribute='full_name') | list)) %}
    {% endfor %}
    {% for link in lineage_graph.links_to_nothing(changes, rows, tables) %}
        {% do spots.append(lineage_graph.unknown_reader_spot(link)) %}
    {% endfor %}
    {% set query = 'select name, gap, reason from ' ~ tables.feed_gaps ~ " where gap not in ('unmapped_system', 'unmatched_name')" %}
    {% for gap in (lineage_graph.sorted_by(lineage_graph.ask(tables, query), 'gap', 'name') if not tables.as_of else []) %}
        {% do spots.append(lineage_graph.blind_spot(gap.gap, gap.reason, none, gap.name)) %}
    {% endfor %}
    {{ return(spots) }}
{% endmacro %}


{% macro feed_blind_spots(feeds) %}
    {% set spots = [] %}
    {% for feed in lineage_graph.future_feeds(feeds) | unique(case_sensitive=true, attribute='project') %}
        {% do spots.append(lineage_graph.blind_spot('future_load', 'a load of ' ~ feed.project ~ ' is dated '
            ~ lineage_graph.readable_time(feed.data_through) ~ ', in the future, and hides all later ones until then, or until `lineage withdraw` takes it back')) %}
    {% endfor %}
    {% for declared in feeds if declared.feed == 'dbt' %}
        {% for sql in feeds if sql.feed == 'dbt_sql' and sql.project == declared.project and sql.age_minutes > declared.age_minutes + 60 %}
            {% do spots.append(lineage_graph.blind_spot('macros_and_vars', declared.project ~ ' has run since its SQL was loaded, '
                ~ 'and a change made meanwhile through a macro or a var is not seen')) %}
        {% endfor %}
    {% endfor %}
    {{ return(spots) }}
{% endmacro %}


{# Of those that shape a verdict. Clocks may differ by an hour. #}
{% macro future_feeds(feeds) %}
    {% set shaping = lineage_graph.feeds_with('has_edges') + lineage_graph.feeds_with('has_columns') %}
    {{ return(feeds | selectattr('feed', 'in', shaping) | selectattr('age_minutes', 'lt', -60) | list) }}
{% endmacro %}


{% macro links_to_nothing(changes, rows, tables) %}
    {% set touched = dict.fromkeys(rows | rejectattr('verdict', 'eq', 'gains_column') | map(attribute='node_key') | list
        + changes | selectattr('effect') | rejectattr('effect', 'eq', 'add') | map(attribute='asset_key') | list) %}
    {% set query = lineage_graph.dangling_links(tables) %}
    {{ return(lineage_graph.sorted_by(lineage_graph.ask(tables, query) | selectattr('node_key', 'in', touched), 'reader', 'full_name') if touched else []) }}
{% endmacro %}


{# Why an asset whose SQL was read may break all the same. #}
{% macro guessed_needs(rows, doubted, tables) %}
    {% set keys = rows | selectattr('strength', 'eq', lineage_graph.verdict_ranks().may_break) | map(attribute='node_key') | select | list %}
    {% set query %}
        select distinct needed.node_id as column_id, reader.node_id, reader.full_name, reader.node_type, need.detail
        from {{ tables.keyed_edges }} as need
        inner join {{ tables.node_keys }} as needed on need.from_key = needed.node_key
        inner join {{ tables.node_keys }} as reader on need.to_key = reader.node_key
        where need.edge_type = 'required' and need.evidence_rank = {{ lineage_graph.evidence_ranks().inferred }} and need.to_key in ({{ lineage_graph.listed_keys(keys, tables) }})
    {% endset %}
    {% set spots = [] %}
    {% for need in (lineage_graph.ask(tables, query, 'full_name, detail') if keys else []) if need.column_id in doubted %}
        {% do spots.append(lineage_graph.guessed_use_spot(need)) %}
    {% endfor %}
    {{ return(spots) }}
{% endmacro %}


{% macro blind_spot(gap, reason, node_id=none, name=none) %}
    {{ return({'gap': gap, 'node_id': node_id, 'name': name, 'reason': reason}) }}
{% endmacro %}
