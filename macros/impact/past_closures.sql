{# Adds to a past graph the closures that a report on these changes needs, each only from where the report starts it. #}
{% macro with_closures(past, changes, is_upstream) %}
    {% set tables = dict(past, unchecked=[]) %}
    {% do lineage_graph.define(tables, 'asset_edges', lineage_graph.closure_edges('asset', tables.keyed_edges)) %}
    {% do lineage_graph.define_assets(tables) %}
    {% do lineage_graph.define_upstream(tables, changes) if is_upstream else lineage_graph.define_downstream(tables, changes) %}
    {% do lineage_graph.checked_length(tables, tables.unchecked) if tables.unchecked %}
    {{ return(tables) }}
{% endmacro %}


{# Criticality comes from all that is below an asset. So it walks up, once for each level, from a root whose key is minus that level. #}
{% macro define_assets(tables) %}
    {% set view_counts = '(' ~ lineage_graph.periods_as_of(tables.view_counts, tables.as_of) ~ ')' %}
    {% do lineage_graph.keep(tables, 'own', lineage_graph.own_standing(tables.node_keys, tables.resources, tables.seed_rows, tables.matches, view_counts)) %}
    {% set edges %}
        select to_key as from_key, from_key as to_key, 0 as evidence_rank from {{ tables.asset_edges }}
        union all
        select 0 - coalesce(own.stated_level, own.usual_level), edge.from_key, 0
        from {{ tables.asset_edges }} as edge
        inner join {{ tables.own }} as own on edge.to_key = own.node_key
    {% endset %}
    {% do lineage_graph.define_closure(tables, 'feeding', edges, '-' ~ (lineage_graph.criticality_levels().values() | list)[:-1] | join(', -')) %}
    {% set inherited = 'select node_key, min(0 - root_key) as fed_level from ' ~ tables.feeding ~ ' group by node_key' %}
    {% do lineage_graph.keep(tables, 'assets', lineage_graph.described_assets(tables.node_keys, tables.own, inherited, tables.owners)) %}
{% endmacro %}


{% macro define_upstream(tables, roots) %}
    {% do lineage_graph.define_above(tables, 'assets_above', tables.asset_edges, roots | map(attribute='asset_key') | join(', ')) %}
    {% for closure in ['asset', 'value'] %}
        {% set keys = [] %}
        {% for root in roots if closure in lineage_graph.closures_above(root) %}
            {% do keys.append(root.node_key) %}
        {% endfor %}
        {% if keys %}
            {% set edges = '(' ~ lineage_graph.closure_edges(closure, tables.keyed_edges) ~ ') as edges' %}
            {% set shown = 'select from_key from (' ~ lineage_graph.shown_metrics(keys, tables) ~ ') as shown union ' if closure == 'value' else '' %}
            {% set readers = shown ~ 'select to_key from ' ~ tables.keyed_edges ~ ' where to_key in (' ~ keys | join(', ') ~ ')' %}
            {% set ends = readers ~ ' union select from_key from ' ~ tables.keyed_edges ~ " where edge_type = 'rows' and to_key in (" ~ readers ~ ')' %}
            {% do lineage_graph.define_above(tables, 'sources', edges, ends) if closure == 'value' %}
            {% set trail = 'select root_key from ' ~ tables.get('sources', tables.assets_above) ~ ' union ' ~ ends %}
            {% do lineage_graph.define_closure(tables, closure ~ '_closure', 'select * from ' ~ edges ~ ' where to_key in (' ~ trail ~ ')') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro define_downstream(tables, changes) %}
    {% set columns = changes | selectattr('node_type', 'eq', 'column') | map(attribute='node_key') | join(', ') %}
    {% set widened = changes | selectattr('effect', 'eq', 'add') | map(attribute='node_key') | join(', ') %}
    {% do lineage_graph.define_closure(tables, 'inline_closure', lineage_graph.closure_edges('inline', tables.keyed_edges)) %}
    {% if columns or widened %}
        {# A new column follows its table's others. #}
        {% set roots = 'select node_key from ' ~ tables.node_keys ~ ' where node_key in (' ~ (columns or 'null') ~ ') or asset_key in (' ~ (widened or 'null') ~ ')' %}
        {% do lineage_graph.define_closure(tables, 'value_closure', lineage_graph.closure_edges('value', tables.keyed_edges), roots) %}
        {# From all that the root feeds too, since a drop may stop at any of its copies, and a new type at any computation. #}
        {% set reached = roots ~ ' union all select node_key from ' ~ tables.value_closure %}
        {% for closure in ['star'] + (['value'] if 'retype' in changes | map(attribute='effect') else []) %}
            {% do lineage_graph.define_closure(tables, closure ~ '_closure', lineage_graph.closure_edges(closure, tables.keyed_edges), reached) %}
        {% endfor %}
    {% endif %}
    {% if columns %}
        {% set on_drop = lineage_graph.drop_hits(tables.node_keys, tables.keyed_edges, tables.star_closure, tables.inline_closure, columns) %}
        {% set on_change = lineage_graph.change_hits(tables.node_keys, tables.keyed_edges, tables.value_closure, columns) %}
        {% do lineage_graph.keep(tables, 'column_hits', 'select * from (' ~ on_drop ~ ') as on_drop union all select * from (' ~ on_change ~ ') as on_change') %}
    {% endif %}
    {% do lineage_graph.define_closure(tables, 'asset_closure', 'select * from ' ~ tables.asset_edges, widened) if widened %}

    {% do lineage_graph.keep(tables, 'direct_hits',
        'with changes as (' ~ lineage_graph.changes_relation(changes) ~ ') ' ~ lineage_graph.direct_hits(changes, tables)) %}
    {% set spreading = 'select asset_key from ' ~ tables.direct_hits ~ ' where verdict_below is not null' %}
    {% do lineage_graph.define_closure(tables, 'asset_closure', 'select * from ' ~ tables.asset_edges,
        spreading ~ (' union all select node_key from ' ~ tables.node_keys ~ ' where node_key in (' ~ widened ~ ')' if widened else '')) %}
    {% if 'timing' in changes | map(attribute='effect') %}
        {% do lineage_graph.define_above(tables, 'assets_above', tables.asset_edges, 'select node_key from ' ~ tables.assets
            ~ ' where ready_by is not null and node_key in (' ~ spreading ~ ' union all select node_key from ' ~ tables.asset_closure ~ ')') %}
    {% endif %}
{% endmacro %}


{# The pairs of a closure that end in these keys. #}
{% macro define_above(tables, name, edges, keys) %}
    {% do lineage_graph.define_closure(tables, name, 'select to_key as from_key, from_key as to_key, evidence_rank from ' ~ edges, keys) %}
    {% do lineage_graph.define(tables, name, 'select node_key as root_key, root_key as node_key, hops from ' ~ tables[name]) %}
{% endmacro %}


{# Where levels are written out, more are tried until the last is empty. #}
{% macro define_closure(tables, name, edges, roots=none) %}
    {% do lineage_graph.define(tables, 'walked', edges) %}
    {% set most = lineage_graph.max_hops() + 1 %}
    {% for levels in [8, 24, 72] | select('lt', most) | list + [most] %}
        {% do lineage_graph.keep(tables, name, lineage_graph.traverse(tables.walked, roots, levels)) %}
        {% if not lineage_graph.goes_by_levels() %}
            {{ return(tables.unchecked.append(tables[name])) }}
        {% elif lineage_graph.checked_length(tables, [tables[name]]) < levels %}
            {{ return(none) }}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro checked_length(tables, closures) %}
    {% set query = 'select max(hops) as hops from (select hops from ' ~ closures | join(' union all select hops from ') ~ ') as routes' %}
    {% set longest = (lineage_graph.ask(tables, query)[0].hops or 0) | int %}
    {% do lineage_graph.require_within_cap(longest) %}
    {{ return(longest) }}
{% endmacro %}
