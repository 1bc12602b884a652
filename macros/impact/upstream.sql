{# What the roots come from. A node that is above several of them is listed once, under the nearest. #}
{% macro upstream_rows(roots, tables) %}
    {% set rows = {} %}
    {% for root in roots %}
        {% for closure in lineage_graph.closures_above(root) %}
            {% for row in lineage_graph.rows_above(root, closure, tables) %}
                {% set known = rows.get(row.node_id) %}
                {% if not known or (row.verdict, row.hops) < (known.verdict, known.hops) %}
                    {% do rows.update({row.node_id: dict(row, root=root)}) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {# A route's nearer end goes first, so that a list that is cut short has no holes. #}
    {{ return(rows.values() | sort(attribute='hops') if roots | length > 1 else rows.values() | list) }}
{% endmacro %}


{# A metric or a dashboard has no columns of its own, but comes from those that it reads, as well as from their tables. #}
{% macro closures_above(root) %}
    {{ return(['value'] if root.node_type == 'column'
        else ['asset'] if root.node_type in lineage_graph.table_types() + ['job'] else ['value', 'asset']) }}
{% endmacro %}


{# The metrics that these read directly. What shows a metric comes from that metric's columns. #}
{% macro shown_metrics(keys, tables) %}
    select edge.from_key, edge.evidence_rank
    from {{ tables.keyed_edges }} as edge
    inner join {{ tables.node_keys }} as node on edge.from_key = node.node_key
    where edge.to_key in ({{ keys | join(', ') }}) and edge.edge_type = 'depends_on' and node.node_type = 'metric'
{% endmacro %}


{# Where SQL was not read, each input table may feed a column. #}
{% macro rows_above(root, closure, tables) %}
    {% set evidence = lineage_graph.evidence_ranks() %}
    {% set stored = tables[closure ~ '_closure'] %}
    {% set tables = lineage_graph.sized_for(tables, stored ~ ' where node_key = ' ~ root.node_key) %}
    {% set query %}
        with ends as (
            select {{ root.node_key }} as end_key, 0 as hops, 0 as evidence_rank
            {% if closure == 'value' and root.node_type != 'column' %}
            union all
            select from_key, 1, evidence_rank from {{ tables.keyed_edges }} where to_key = {{ root.node_key }} and edge_type = 'rows'
            {% if root.node_type in ['chart', 'bi_dataset'] %}
            union all
            select from_key, 1, evidence_rank from {{ tables.keyed_edges }} where to_asset_key = {{ root.node_key }} and edge_type = 'value'
            {% endif %}
            {% endif %}
            {% if closure == 'value' and root.node_type not in ('column', 'metric', 'saved_query') %}
            {% set shown = lineage_graph.shown_metrics([root.node_key], tables) %}
            union all
            select from_key, 1, evidence_rank from ({{ shown }}) as shown
            union all
            select edge.from_key, 2, greatest(edge.evidence_rank, shown.evidence_rank)
            from ({{ shown }}) as shown
            inner join {{ tables.keyed_edges }} as edge on shown.from_key = edge.to_key and edge.edge_type = 'rows'
            {% endif %}
        ),

        trail as (
            select
                above.root_key,
                ends.end_key,
                above.hops + ends.hops as hops,
                greatest(above.evidence_rank, ends.evidence_rank) as evidence_rank
            from {{ stored }} as above
            inner join ends on above.node_key = ends.end_key
            where {{ lineage_graph.key_among('above.node_key', 'select end_key from ends', tables) }}
            union all
            select end_key, end_key, hops, evidence_rank from ends
        ),

        legs as (select '{{ closure }}' as closure, root_key, end_key as node_key from trail),

        {{ lineage_graph.routes_of_legs([closure], tables, within='select root_key from trail') }},

        found as (
            select root_key as found_key, root_key as trail_key, end_key, hops, evidence_rank
            from trail
            where hops > 0
            {% if root.node_type == 'column' %}

            union all

            select unread.from_key, trail.root_key, trail.end_key, trail.hops + 1, {{ evidence.inferred }}
            from trail
            inner join {{ tables.node_keys }} as node on trail.root_key = node.node_key
            inner join {{ tables.keyed_edges }} as unread on node.asset_key = unread.to_key and unread.is_opaque
            {% endif %}
        ),

        ranked as (
            select
                *,
                row_number() over (
                    partition by found_key order by hops, trail_key, case when end_key = {{ root.node_key }} then 0 else end_key end
                ) as place
            from found
        )

        select
            node.node_key,
            node.node_id,
            node.node_type,
            node.full_name,
            assets.unique_id,
            assets.node_id as asset_id,
            assets.file_path,
            assets.criticality,
            assets.owner,
            {{ 'assets.url, assets.state, assets.is_archived,' if 'view_counts' in tables }}
            case when ranked.evidence_rank = {{ evidence.inferred }} or {{ 'true' if root.unknown_column else 'false' }} then 'may_feed' else 'feeds' end as verdict,
            ranked.hops,
            {{ lineage_graph.evidence_of('ranked.evidence_rank') }} as evidence,
            ranked.end_key,
            {% for route, label in [('route_ids', 'node_id'), ('route_names', 'full_name')] %}
            node.{{ label }}
                || case when ranked.found_key != ranked.trail_key then chr(31) || on_trail.{{ label }} else '' end
                || routes.{{ route }} as {{ route }}{{ ',' if not loop.last }}
            {% endfor %}
        from ranked
        inner join {{ tables.node_keys }} as node on ranked.found_key = node.node_key
        inner join {{ tables.node_keys }} as on_trail on ranked.trail_key = on_trail.node_key
        inner join {{ tables.assets }} as assets on node.asset_key = assets.node_key
        inner join routes on ranked.trail_key = routes.root_key and ranked.end_key = routes.node_key
        where ranked.place = 1
    {% endset %}
    {% set rows = lineage_graph.ask(tables, query, 'hops, node_key') %}
    {% for row in rows %}
        {# The report reads outward from its root, which a route leaves out. #}
        {% set end = -1 if row.end_key == root.node_key else none %}
        {% do row.update(route_ids=row.route_ids.split('\u001f')[:end] | reverse | list, route_names=row.route_names.split('\u001f')[:end] | reverse | list) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# Above a metric or a dashboard, each column's table is listed too, and is enough to say whom to ask. #}
{% macro without_repeats(rows) %}
    {% set listed, kept = dict.fromkeys(rows | map(attribute='node_id')), [] %}
    {% for row in rows if row.node_type != 'column' or row.root.node_type == 'column' or row.asset_id not in listed %}
        {% do kept.append(row) %}
    {% endfor %}
    {{ return(kept) }}
{% endmacro %}
