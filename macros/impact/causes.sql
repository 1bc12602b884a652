{#
    What has gone wrong at the roots' tables or above them, likeliest cause first: a failed build, a late source, a
    failing test, a recent change, and last a skipped build, which only follows from another. Among equals, one that
    is above more of the roots comes first, then one on a column's own trail, then the furthest upstream.
#}
{% macro likely_causes(roots, rows, tables) %}
    {% set until = lineage_graph.timestamp_literal(tables.as_of or '9999-12-31') %}
    {% set keys = roots | map(attribute='asset_key') | join(', ') %}
    {% set pairs %}
        select root_key as node_key, node_key as asked_key, hops from {{ tables.assets_above }} where node_key in ({{ keys }})
        union all
        select node_key, node_key, 0 from {{ tables.node_keys }} where node_key in ({{ keys }})
    {% endset %}
    {% set asked_below = {} %}
    {% for pair in lineage_graph.ask(tables, 'select keyed.node_id, pairs.asked_key from (' ~ pairs ~ ') as pairs inner join '
        ~ tables.node_keys ~ ' as keyed on pairs.node_key = keyed.node_key') %}
        {% do asked_below.setdefault(pair.node_id, []).append(pair.asked_key) %}
    {% endfor %}
    {% set query %}
        with above as (select node_key, min(hops) as hops from ({{ pairs }}) as pairs group by node_key),

        latest as (
            select
                resources.node_id,
                resources.node_type,
                resources.full_name,
                results.status,
                results.completed_at,
                row_number() over (
                    partition by results.project, results.unique_id order by results.completed_at desc, results.status
                ) as place
            from {{ tables.results }} as results
            inner join {{ tables.resources }} as resources
                on results.project = resources.project and results.unique_id = resources.unique_id
            where results.completed_at <= {{ until }}
        ),

        troubles as (
            select latest.*, keyed.node_key
            from latest
            inner join {{ tables.node_keys }} as keyed on latest.node_id = keyed.node_id
            where latest.place = 1
                and latest.status in ('error', 'runtime error', 'fail', 'warn', 'skipped', 'partial success')
        ),

        findings as (
            select
                node_key,
                case when node_type = 'source' then 'late' when status = 'skipped' then 'skipped' else 'failed' end as finding,
                status,
                cast(null as varchar) as subject,
                completed_at as found_at
            from troubles
            where node_type != 'test'

            union all

            select tested.from_key, 'failing_test', troubles.status, troubles.full_name, troubles.completed_at
            from troubles
            inner join {{ tables.keyed_edges }} as tested on troubles.node_key = tested.to_key and tested.edge_type = 'depends_on'
            where troubles.node_type = 'test' and troubles.status != 'skipped'

            union all

            select
                keyed.node_key,
                'changed',
                recent.change,
                case when recent.subject = 'column' then substr(recent.node_id, length(recent.asset_id) + 2) end,
                recent.changed_at
            from {{ tables.changes }} as recent
            inner join {{ tables.node_keys }} as keyed on recent.asset_id = keyed.node_id
            {# Only a list, and only these columns, reach through the view's windows, which would otherwise sort all history. #}
            where recent.edge_type is null and recent.subject != 'tag' and {{ lineage_graph.may_be_among('recent.asset_id', asked_below | list, most=200000) }}
                and not recent.is_baseline and recent.changed_at <= {{ until }}
                {{ "and not (recent.subject = 'column' and recent.change = 'added')" if not roots | rejectattr('node_type', 'eq', 'column') | list }}
                and recent.changed_at >= {{ lineage_graph.recent_since(tables) }}
        )

        select keyed.node_id, keyed.full_name, above.hops, findings.finding, findings.status, findings.subject, findings.found_at
        from findings
        inner join above on findings.node_key = above.node_key
        inner join {{ tables.node_keys }} as keyed on findings.node_key = keyed.node_key
    {% endset %}
    {% set trail = rows | selectattr('node_type', 'eq', 'column') | list + rows | selectattr('root.node_type', 'eq', 'column') | list %}
    {% set on_trail = dict.fromkeys((trail or rows) | map(attribute='asset_id')) %}
    {% set grouped = {} %}
    {% for row in lineage_graph.ask(tables, query, 'found_at desc') %}
        {% set cause = grouped.setdefault((row.node_id, row.finding), {'first': row, 'details': []}) %}
        {% do cause.details.append(lineage_graph.finding_text(row)) %}
    {% endfor %}
    {% set ranked = [] %}
    {% for cause in grouped.values() %}
        {% set row = cause.first %}
        {% set explained = roots | selectattr('asset_key', 'in', asked_below[row.node_id]) | map(attribute='name') | list %}
        {% do ranked.append({
            'order': (
                ['failed', 'late', 'failing_test', 'changed', 'skipped'].index(row.finding),
                row.status == 'warn',
                -(explained | length),
                row.hops > 0 and row.node_id not in on_trail,
                -row.hops,
                row.node_id,
            ),
            'cause': {
                'node_id': row.node_id,
                'name': row.full_name,
                'finding': row.finding,
                'detail': 'it was added' if 'it was added' in cause.details else lineage_graph.first_few(cause.details | unique | sort),
                'hops': row.hops | int,
                'at': lineage_graph.iso_time(row.found_at),
                'above': explained,
            },
        }) %}
    {% endfor %}
    {{ return(ranked | sort(attribute='order') | map(attribute='cause') | list) }}
{% endmacro %}


{# Counted back from the newest load, so that a graph which has stood still does not hide its last changes. #}
{% macro recent_since(tables) %}
    {% set until = lineage_graph.timestamp_literal(tables.as_of or '9999-12-31') %}
    {% set newest = run_query('select max(observed_at) from ' ~ tables.loads ~ ' where observed_at <= ' ~ until).rows[0][0] %}
    {% set since = newest - modules.datetime.timedelta(days=lineage_graph.whole_number('lineage_recent_days', 7)) %}
    {{ return(lineage_graph.timestamp_literal(since.strftime('%Y-%m-%d %H:%M:%S'))) }}
{% endmacro %}


{% macro finding_text(row) %}
    {{ return({
        'failed': 'its last build failed',
        'skipped': 'its last build was skipped',
        'late': 'its freshness check could not run' if row.status == 'runtime error' else 'its data is late (' ~ row.status ~ ')',
        'failing_test': 'test ' ~ row.subject ~ (' warns' if row.status == 'warn' else ' fails'),
        'changed': 'column ' ~ row.subject ~ ' was ' ~ row.status if row.subject
            else 'its SQL or config was edited' if row.status == 'redefined' else 'it was ' ~ row.status,
    }[row.finding]) }}
{% endmacro %}
