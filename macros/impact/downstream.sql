{# Every asset that the changes affect, with its strongest verdict and that verdict's route. #}
{% macro downstream_rows(changes, tables) %}
    {% set tables = lineage_graph.sized_for(tables, changes | length) %}
    {% do lineage_graph.keep(tables, 'chosen', lineage_graph.strongest_effects(changes, tables)) %}
    {% set tables = lineage_graph.sized_for(tables, tables.chosen) %}
    {% set query %}
        with chosen as (select * from {{ tables.chosen }}),

        legs as (
            select column_closure as closure, root_key, via_key as node_key from chosen
            union
            select closure, origin_key, asset_key from chosen
        ),

        {{ lineage_graph.routes_of_legs(['inline', 'asset'] + (['star', 'value'] if 'column' in changes | map(attribute='node_type') else []), tables) }},

        uses as (
            select
                chosen.asset_key,
                min(case when edge.edge_type = 'required' then edge.detail end) as need,
                min(case when edge.edge_type = 'rows' then edge.detail end) as row_use
            from chosen
            inner join {{ tables.keyed_edges }} as edge on chosen.via_key = edge.from_key and chosen.origin_key = edge.to_key
            where chosen.origin_key = chosen.asset_key
            group by chosen.asset_key
        )

        select
            assets.*,
            chosen.change_key,
            {{ lineage_graph.verdict_of('chosen.verdict') }} as verdict,
            chosen.verdict as strength,
            chosen.is_blocked,
            chosen.late_by,
            chosen.hops,
            {{ lineage_graph.evidence_of('chosen.evidence_rank') }} as evidence,
            via.full_name as via_name,
            origin.full_name as origin_name,
            origin.node_id as origin_id,
            origin.node_type as origin_type,
            chosen.closure,
            uses.need,
            uses.row_use,
            {# A route that ends in one of the asset's own columns need not name the asset again. #}
            {% for route, label in [('route_ids', 'node_id'), ('route_names', 'full_name')] %}
            columns_leg.{{ route }}
                || case
                    when via.asset_key != origin.node_key or (via.node_key = chosen.root_key and via.node_type = 'column')
                        then chr(31) || origin.{{ label }}
                    else ''
                end
                || assets_leg.{{ route }} as {{ route }}{{ ',' if not loop.last }}
            {% endfor %}
        from chosen
        inner join {{ tables.assets }} as assets on chosen.asset_key = assets.node_key
        inner join {{ tables.node_keys }} as via on chosen.via_key = via.node_key
        inner join {{ tables.node_keys }} as origin on chosen.origin_key = origin.node_key
        inner join routes as columns_leg
            on chosen.column_closure = columns_leg.closure and chosen.root_key = columns_leg.root_key and chosen.via_key = columns_leg.node_key
        inner join routes as assets_leg
            on chosen.closure = assets_leg.closure and chosen.origin_key = assets_leg.root_key and chosen.asset_key = assets_leg.node_key
        left join uses on chosen.asset_key = uses.asset_key
    {% endset %}
    {% set rows = lineage_graph.ask(tables, query, "strength, case when node_type = 'test' then 1 else 0 end, hops, node_key") %}
    {% for row in rows %}
        {% do row.update(route_ids=row.route_ids.split('\u001f')[1:], route_names=row.route_names.split('\u001f')[1:], root=changes[row.change_key | int]) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# One row per affected asset, by keys alone. #}
{% macro strongest_effects(changes, tables) %}
    {% set ranks = lineage_graph.verdict_ranks() %}
    with changes as ({{ lineage_graph.changes_relation(changes) }}),

    direct_hits as ({{ 'select * from ' ~ tables.direct_hits if tables.as_of else lineage_graph.direct_hits(changes, tables) }}),

    hits as ({{ lineage_graph.proposed_hits('direct_hits', changes, tables) if tables.proposal else 'select * from direct_hits' }}),

    unaccepted as (
        select hits.*
        from hits
        {% if tables.accepted %}
        inner join {{ tables.node_keys }} as origin on hits.origin_key = origin.node_key
        where {% for name in ['full_name', 'node_id', 'unique_id'] %}
            not {{ lineage_graph.is_among("lower(coalesce(origin." ~ name ~ ", ''))", tables.accepted) }} {{ 'and' if not loop.last }}
        {% endfor %}
        {% endif %}
    ),

    effects as ({{ lineage_graph.spread('unaccepted', tables.asset_closure, ['change_key', 'column_closure']) }}),

    ranked as (
        select
            *,
            max(case when verdict = {{ ranks.blocked }} then 1 else 0 end) over (partition by asset_key) as is_blocked,
            max(case when verdict = {{ ranks.late }} then change_key end) over (partition by asset_key) as late_by,
            row_number() over (partition by asset_key order by verdict, hops, evidence_rank, via_key, origin_key, change_key) as place
        from effects
        where asset_key != root_key or hops = 0
    )

    select * from ranked where place = 1
{% endmacro %}


{# Continues a WITH that has `changes`. #}
{% macro direct_hits(changes, tables) %}
    {{ lineage_graph.hits_of('changes', tables, ['table'] + changes | map(attribute='node_type') | list + changes | map(attribute='effect') | list) }}
{% endmacro %}


{# The changes as hits_of() takes them. #}
{% macro changes_relation(changes) %}
    {% set rows = ["(-1, -1, -1, 'rows', 'table', false)"] %}
    {% for change in changes %}
        {% set change_key = loop.index0 %}
        {% for from_key in change.get('from_keys', [change.node_key]) if change.effect and change.node_key %}
            {% do rows.append("(%d, %d, %d, '%s', '%s', %s)" % (change_key, change.node_key, from_key, change.effect,
                change.node_type if change.node_type in ['column', 'job'] else 'table', 'true' if change.is_unsure else 'false')) %}
        {% endfor %}
    {% endfor %}
    select *, {{ lineage_graph.kind_of_change('effect', 'node_type') }} as kind
    from (values {{ rows | join(', ') }}) as listed (change_key, root_key, from_key, effect, node_type, is_unsure)
{% endmacro %}


{# Continues a WITH that has `legs`, and adds `routes`. `within` is a query for the keys that they can pass, if those are known. #}
{% macro routes_of_legs(closures, tables, within=none) %}
    steps as {{ 'materialized' if target.type != 'snowflake' }} (
        {% for closure in closures %}
        select '{{ closure }}' as closure, root_key, node_key, previous_key
        from {{ tables[closure ~ '_closure'] }}
        where {{ lineage_graph.key_among('root_key', "select distinct root_key from legs where closure = '" ~ closure ~ "' and root_key != node_key", tables) }}
            {{ 'and node_key in (' ~ within ~ ')' if within }}
        {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    routes as ({{ lineage_graph.routes('legs', 'steps', tables.node_keys) }})
{% endmacro %}
