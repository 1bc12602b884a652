{# Every asset that the change affects, with its strongest verdict and that verdict's route. #}
{% macro downstream_rows(root, change, tables) %}
    {% set fails = change in ['drop', 'rename'] %}
    {% set query %}
        with hits as (
            {% if root.node_type == 'column' %}
                select * from {{ tables.column_hits }} where root_key = {{ root.node_key }} {{ 'and verdict >= 6' if not fails }}
            {% else %}
                {{ lineage_graph.table_hits(root, fails, tables) }}
            {% endif %}
        ),

        effects as ({{ lineage_graph.spread('hits', tables.asset_closure) }}),

        ranked as (
            select
                *,
                case when verdict <= 5 then 'star' else 'value' end as column_closure,
                max(case when verdict = 4 then 1 else 0 end) over (partition by asset_key) as is_blocked,
                row_number() over (partition by asset_key order by verdict, hops, weakness, via_key, origin_key) as place
            from effects
        ),

        chosen as (select * from ranked where place = 1),

        legs as (
            select column_closure as closure, root_key, via_key as node_key from chosen
            union
            select closure, origin_key, asset_key from chosen
        ),

        {{ lineage_graph.routes_of_legs(['star', 'value', 'inline', 'asset'], tables) }}

        select
            assets.*,
            {{ lineage_graph.verdict_of('chosen.verdict') }} as verdict,
            chosen.verdict as strength,
            chosen.is_blocked,
            chosen.hops,
            {{ lineage_graph.evidence_of('chosen.weakness') }} as evidence,
            {# A route that ends in one of the asset's own columns need not name the asset again. #}
            {% for route, label in [('route_ids', 'node_id'), ('route_names', 'full_name')] %}
            columns_leg.{{ route }}
                || case when via.asset_key != origin.node_key or via.node_key = chosen.root_key then chr(31) || origin.{{ label }} else '' end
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
        where chosen.asset_key != chosen.root_key
    {% endset %}
    {% set rows = lineage_graph.ask(tables, query, "strength, case when node_type = 'test' then 1 else 0 end, hops, node_key") %}
    {% for row in rows %}
        {% do row.update(route_ids=row.route_ids.split('\x1f')[1:], route_names=row.route_names.split('\x1f')[1:]) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# A table's readers, in the shape of lineage_column_hits. For a column we do not know, each is only a doubt. #}
{% macro table_hits(root, fails, tables) %}
    with readers as (
        select
            from_key,
            to_key,
            weakness,
            case
                when weakness = 3 or {{ 'true' if root.unknown_column else 'false' }} then {{ 2 if fails else 8 }}
                else {{ 1 if fails else 6 }}
            end as verdict
        from {{ tables.links }}
        where from_key = {{ root.node_key }} and edge_type = 'depends_on'
    )

    select
        from_key as root_key, to_key as asset_key, to_key as origin_key, verdict,
        verdict + {{ 3 if fails else 0 }} as verdict_below, 1 as hops, weakness, from_key as via_key
    from readers
    {% if fails %}

    union all

    select
        readers.from_key, inliner.node_key, readers.to_key, readers.verdict,
        null, 1 + inliner.hops, greatest(readers.weakness, inliner.weakness), readers.from_key
    from readers
    inner join {{ tables.inline_closure }} as inliner on readers.to_key = inliner.root_key
    {% endif %}
{% endmacro %}


{# Continues a WITH that has `legs`, and adds `routes`. #}
{% macro routes_of_legs(closures, tables) %}
    steps as (
        {% for closure in closures %}
        select '{{ closure }}' as closure, root_key, node_key, previous_key
        from {{ tables[closure ~ '_closure'] }}
        where root_key in (select root_key from legs where closure = '{{ closure }}')
        {{ 'union all' if not loop.last }}
        {% endfor %}
    ),

    routes as ({{ lineage_graph.routes('legs', 'steps', tables.node_keys) }})
{% endmacro %}
