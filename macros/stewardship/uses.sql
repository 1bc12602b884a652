{# What the models of dead code share. #}

{# The types of asset that hold rows. #}
{% macro is_table_type(node_type) -%}
    {{ node_type }} in ('model', 'snapshot', 'seed', 'source', 'external', 'table', 'view', 'dataset')
{%- endmacro %}


{#
    A way to a use is one number, so that the least is the best: a sure way before an unsure one, then the shortest.
    This is a step further from the use. `way` may be a bare key, which is the way from that use to itself.
#}
{% macro longer_way(way, hops, is_unsure) -%}
    {%- set doubt = lineage_graph.with_key(lineage_graph.cost_span(), 0) -%}
    {{ lineage_graph.with_key(hops, way) }} + case when ({{ is_unsure }}) and {{ way }} < {{ doubt }} then {{ doubt }} else 0 end
{%- endmacro %}


{% macro is_sure_way(way) -%}
    {{ way }} < {{ lineage_graph.with_key(lineage_graph.cost_span(), 0) }}
{%- endmacro %}


{# Whether a resource has this field or config, with one of these values if any are given. Only hashes are stored. #}
{% macro has_field(field_hashes, name, values=none) -%}
    {%- set hashes = [] -%}
    {%- for value in values or [] -%}
        {%- do hashes.append(local_md5(lineage_graph.value_text(value))[:12]) -%}
    {%- endfor -%}
    ({% for hash in hashes or [''] %}position('"{{ name }}": "{{ hash }}' in {{ field_hashes }}) > 0{{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}


{#
    One row per column of `nodes` and other asset that reads it, or that reads its table and does not say which columns.
    A name in a unit test's fixture is no reading.
#}
{% macro readers_of_columns(nodes, edges) %}
    select node_key, reader_key, min(doubt) = 1 as is_opaque
    from (
        select node.node_key, edge.to_asset_key as reader_key, 0 as doubt
        from {{ nodes }} as node
        inner join {{ edges }} as edge on node.node_key = edge.from_key
        where edge.to_asset_key != node.asset_key and coalesce(edge.detail, '') != 'unit test'

        union all

        select node.node_key, edge.to_key, 1
        from {{ nodes }} as node
        inner join {{ edges }} as edge on node.asset_key = edge.from_key
        where edge.is_opaque
    ) as readings
    group by node_key, reader_key
{% endmacro %}
