{# A graph that the first release built answers before it is built again, although some of its names have changed. #}
{% macro add_first_layout(tables) %}
    {% do tables.update(
        keyed_edges=tables.links,
        edge_versions=tables.links_history,
        seed_row_history=tables.entry_history,
        seed_row_matches=tables.entry_matches,
        declared_owners=tables.stg_owners,
    ) %}
    {% for name in ['keyed_edges', 'asset_closure', 'inline_closure', 'star_closure', 'value_closure', 'column_hits'] %}
        {% do tables.ctes.append('first_' ~ name ~ ' as ' ~ ('' if target.type == 'snowflake' else 'not materialized')
            ~ ' (select *, weakness as evidence_rank from ' ~ tables[name] ~ ')') %}
        {% do tables.update({name: 'first_' ~ name}) %}
    {% endfor %}
{% endmacro %}


{# Nor does such a graph have a place for what BI tools tell. #}
{% macro add_bi_layout(tables) %}
    {% do lineage_graph.define(tables, 'view_counts', 'select stream, unique_id, 0 as view_count, valid_from as last_used_at, '
        ~ 'false as is_unviewed, valid_from, valid_until from ' ~ tables.resource_history ~ ' where false') %}
    {% do lineage_graph.define(tables, 'resource_history', 'select *, cast(null as varchar) as state from ' ~ tables.resource_history) %}
    {% do lineage_graph.define(tables, 'declared_owners', 'select *, false as has_left from ' ~ tables.declared_owners) %}
{% endmacro %}
