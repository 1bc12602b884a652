{# The closures, and what is made of them, depend only on the graph's shape. While that is the same, they are kept. #}

{# In buckets, so that no text gets long. #}
{% macro checksum_of_shape(links) %}
    {% set query %}
        with lines as (
            select
                from_key as line_key,
                {% for column in ['from_key', 'to_key', 'edge_type', 'detail', 'weakness', 'is_star', 'is_opaque', 'is_inlined'] %}
                coalesce(cast({{ column }} as varchar), '') || ' ' ||
                {% endfor %}
                coalesce(md5(drop_group), '') as line
            from {{ links }}
            union all
            select node_key, cast(node_key as varchar) || node_type || cast(asset_key as varchar)
            from {{ lineage_graph.graph_relation('lineage_node_keys') }}
        ),

        buckets as (select md5({{ lineage_graph.listed('line') }}) as digest from lines group by line_key % 8192)

        select md5(coalesce({{ lineage_graph.listed('digest') }}, '')) from buckets
    {% endset %}
    {{ return(run_query(query).rows[0][0]) }}
{% endmacro %}


{# What this model would be built from now, and whether it already was. #}
{% macro reuse_of(relation, query) %}
    {% set rows = run_query('select model_name, checksum from ' ~ lineage_graph.ledger()
        ~ " where model_name in ('lineage_links', '" ~ model.name ~ "') and checksum is not null").rows %}
    {% set stored = dict(zip(rows | map('first'), rows | map('last'))) %}
    {% set checksum = lineage_graph.content_hash([stored.lineage_links, query, lineage_graph.max_hops()]) if stored.lineage_links else none %}
    {{ return((checksum, checksum and checksum == stored.get(model.name) and not flags.FULL_REFRESH and lineage_graph.is_built(relation.identifier))) }}
{% endmacro %}
