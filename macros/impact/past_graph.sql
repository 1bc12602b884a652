{#
    The graph at a past moment: the models' own macros over the history tables, with nothing written.
    It starts without columns, which are most of a graph, and which a question about a table does not need.
#}
{% macro graph_as_of(stored, moment) %}
    {% set first = run_query('select min(observed_since) from ' ~ stored.loads).rows[0][0] %}
    {% if first and moment < first.strftime('%Y-%m-%d %H:%M:%S.%f') %}
        {% do lineage_graph.fail('History begins at ' ~ lineage_graph.iso_time(first) ~ ', so nothing is known of that time.', 'bad_request') %}
    {% endif %}
    {% set past = dict(stored, as_of=moment, ctes=[], present=stored) %}
    {% do lineage_graph.add_bi_layout(past) if 'view_counts' not in past %}
    {% do lineage_graph.define(past, 'resources', lineage_graph.periods_as_of(past.resource_history, moment)) %}
    {% do lineage_graph.define(past, 'seed_rows', lineage_graph.periods_as_of(past.seed_row_history, moment)) %}
    {% do lineage_graph.define(past, 'matches', lineage_graph.periods_as_of(past.seed_row_matches, moment)) %}
    {% do lineage_graph.keep(past, 'owners', lineage_graph.owners_of(past.resources, past.declared_owners, past.seed_rows, past.matches, moment)) %}
    {{ return(lineage_graph.with_nodes(past, "node_type != 'column'")) }}
{% endmacro %}


{# For a name that a past graph lacks: a sentence on when it came, if today's graph has it. Feeds begin at different times. #}
{% macro later_arrival(parts, past) %}
    {% set present, moment = past.present, lineage_graph.timestamp_literal(past.as_of) %}
    {% set nodes = lineage_graph.assets_named(parts | join('.'), present) %}
    {% set holders = lineage_graph.assets_named(parts[:-1] | join('.'), present) if parts | length > 1 else [] %}
    {% for column in lineage_graph.columns_of(holders, present) if column.name | lower == parts[-1] | lower %}
        {% do nodes.append(column) %}
    {% endfor %}
    {% set is_meant = lineage_graph.is_among('node.node_id', nodes | map(attribute='node_id') | list) %}
    {% set query %}
        select
            node.project,
            min(history.valid_from) as arrived_at,
            min(loaded.begins_at) as begins_at,
            max(case when loaded.begins_at > {{ moment }} then 1 else 0 end) as begins_later
        from {{ present.node_keys }} as node
        inner join {{ present.nodes_history }} as history on node.node_id = history.node_id
        left join (select project, min(observed_since) as begins_at from {{ present.loads }} group by project) as loaded
            on node.project = loaded.project
        where {{ is_meant }} and history.valid_from > {{ moment }}
        group by node.project
    {% endset %}
    {% for row in lineage_graph.ask(present, query, 'arrived_at')[:1] %}
        {{ return(' The history of ' ~ lineage_graph.plain(row.project) ~ ' begins later, at ' ~ lineage_graph.iso_time(row.begins_at) ~ '.'
            if row.begins_later else ' It came into the graph later, at ' ~ lineage_graph.iso_time(row.arrived_at) ~ '.') }}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{# A past graph with the nodes that meet a condition, keyed anew. The present one has all its nodes already. #}
{% macro with_nodes(tables, condition) %}
    {% set tables = dict(tables) %}
    {% if tables.as_of %}
        {% set nodes = '(' ~ lineage_graph.rows_as_of(tables.nodes_history, tables.as_of) ~ ' and (' ~ condition ~ ')) as nodes' %}
        {% do lineage_graph.define(tables, 'node_keys', lineage_graph.node_keys(nodes)) %}
    {% endif %}
    {{ return(tables) }}
{% endmacro %}


{# Adds the edges, and the columns that the changes can reach. That renumbers the nodes, so it updates the changes' keys. #}
{% macro with_edges(past, changes, is_upstream) %}
    {% set starts = [] %}
    {% for change in changes if change.node_type == 'column' or change.effect == 'add' or is_upstream and 'value' in lineage_graph.closures_above(change) %}
        {% do starts.append(change) %}
    {% endfor %}
    {% set tables, edges = dict(past), lineage_graph.rows_as_of(past.edge_versions, past.as_of) %}
    {% if not starts %}
        {% set edges = edges ~ ' and from_node_id = from_asset_id' %}
    {% elif lineage_graph.goes_by_levels() %}
        {% set tables = lineage_graph.with_nodes(tables, 'true') %}
    {% else %}
        {% do lineage_graph.keep(tables, 'in_reach', lineage_graph.columns_in_reach(starts, past, is_upstream)) %}
        {% set tables = lineage_graph.with_nodes(tables, "node_type != 'column' or node_id in (select node_id from " ~ tables.in_reach ~ ')') %}
        {% set edges = edges ~ ' and (from_node_id = from_asset_id or from_node_id in (select node_id from ' ~ tables.in_reach ~ '))' %}
    {% endif %}
    {% do lineage_graph.keep(tables, 'node_keys', 'select * from ' ~ tables.node_keys) %}
    {% do lineage_graph.define(tables, 'edges', edges) %}

    {# A table that has gained a column bears only on columns, and has some from more than one moment. #}
    {% set so_far = 'from ' ~ past.nodes_history ~ " where node_type = 'column' and valid_from <= " ~ lineage_graph.timestamp_literal(past.as_of) %}
    {% set grown = 'parent_node_id in (select parent_node_id ' ~ so_far ~ ' group by parent_node_id having min(valid_from) < max(valid_from))' %}
    {% do lineage_graph.keep(tables, 'keyed_edges', lineage_graph.keyed_edges(
        tables.edges, tables.node_keys, tables.resources, '(select * ' ~ so_far ~ ' and ' ~ (grown if starts else 'false') ~ ')')) %}
    {% do lineage_graph.define(tables, 'asset_gaps', lineage_graph.gaps_of(tables.node_keys, tables.keyed_edges, tables.resources)) %}

    {% set query = 'select node_id, node_key, asset_key from ' ~ tables.node_keys
        ~ ' where node_id in (' ~ lineage_graph.text_literals(changes | map(attribute='node_id') | list) ~ ')' %}
    {% set keyed = lineage_graph.ask(tables, query) if starts else [] %}
    {% set keyed = dict(zip(keyed | map(attribute='node_id'), keyed)) %}
    {% for change in changes %}
        {% do change.update(keyed.get(change.node_id, {})) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{# The ids of the columns that bear on a question about these columns, or about all those of these tables. #}
{% macro columns_in_reach(starts, past, is_upstream) %}
    {% set near, far = ('to_node_id', 'from_node_id') if is_upstream else ('from_node_id', 'to_node_id') %}
    {% set ids = lineage_graph.text_literals(starts | map(attribute='node_id') | list) %}
    with recursive followed as (
        select from_node_id, to_node_id, edge_type, is_star, drop_group
        from ({{ lineage_graph.rows_as_of(past.edge_versions, past.as_of) }}) as edges
        where edge_type in ('value', 'result') or is_star or drop_group is not null
    ),

    reached (node_id) as (
        select node_id from {{ past.nodes_history }} where node_id in ({{ ids }}) or parent_node_id in ({{ ids }})
        {% if is_upstream %}
        {% set shown = 'select from_node_id from ' ~ past.edge_versions ~ " where from_node_id like 'metric.%' and to_node_id in (" ~ ids ~ ')' %}
        union all
        {{ shown }}
        union all
        select from_node_id from {{ past.edge_versions }}
        where edge_type = 'rows' and (to_node_id in ({{ ids }}) or to_node_id in ({{ shown }}))
        {% endif %}
        union
        select edge.{{ far }}
        from reached
        inner join followed as edge on reached.node_id = edge.{{ near }}
        where edge.edge_type in ('value', 'result') or edge.is_star
    ),

    {# Whether a drop stops depends on the other branches of a union, and on the rest of a group. #}
    shared as (select * from followed where is_star or drop_group is not null)

    select node_id from reached
    union
    select from_node_id from shared
    where to_node_id in (select to_node_id from shared inner join reached on shared.from_node_id = reached.node_id)
{% endmacro %}
