{# Integer keys make the closures several times faster. They are in the order of the ids, which so breaks every tie. #}
{% macro node_keys(nodes, key=none) %}
    with numbered as (
        select
            *,
            cast({{ key or 'row_number() over (order by ' ~ lineage_graph.in_byte_order('node_id') ~ ')' }} as integer) as node_key
        from {{ nodes }}
    )

    select
        node.node_key,
        node.node_id,
        node.node_type,
        coalesce(asset.full_name || '.' || node.name, node.full_name) as full_name,
        coalesce(asset.node_key, node.node_key) as asset_key,
        coalesce(asset.unique_id, node.unique_id) as unique_id,
        coalesce(asset.project, node.project) as project,
        coalesce(node.materialized = 'ephemeral', false) as is_ephemeral
    from numbered as node
    left join numbered as asset on case when node.node_type = 'column' then node.parent_node_id end = asset.node_id
{% endmacro %}


{# More than any key. #}
{% macro key_span() %}
    {{ return(2000000000) }}
{% endmacro %}


{# A small number and a key as one, whose minimum has the lowest number, and then the lowest key. #}
{% macro with_key(number, key) -%}
    cast({{ number }} as bigint) * {{ lineage_graph.key_span() }} + {{ key }}
{%- endmacro %}


{% macro before_key(packed) -%}
    {{ lineage_graph.quotient(packed, lineage_graph.key_span()) }}
{%- endmacro %}


{% macro key_in(packed) -%}
    cast({{ packed }} % {{ lineage_graph.key_span() }} as integer)
{%- endmacro %}


{# Edges by key. A dependency is opaque unless the reader's current SQL accounts for every column it uses. #}
{% macro keyed_edges(edges, keys, resources, nodes_history) %}
    with first_seen as (
        select
            parent_node_id,
            min(valid_from) as seen_at,
            min(min(case when evidence = 'parsed' then valid_from end)) over (partition by parent_node_id) as table_read_at
        from {{ nodes_history }} as history
        where node_type = 'column' and (evidence = 'parsed' or unique_id is not null)
        group by parent_node_id, node_id
    ),

    -- SQL that was read before its input gained a column may use that too, through `*` or a bare name.
    grown as (
        select parent_node_id as node_id, max(seen_at) as grown_at
        from first_seen
        where seen_at > table_read_at
        group by parent_node_id
    ),

    readers as (
        select node_id, max(analysed_at) as analysed_at
        from {{ resources }} as resources
        where node_type in ('model', 'snapshot', 'table', 'view')
        group by node_id
    )

    select
        source_node.node_key as from_key,
        target_node.node_key as to_key,
        source_node.asset_key as from_asset_key,
        target_node.asset_key as to_asset_key,
        edge.edge_type,
        edge.detail,
        {{ lineage_graph.evidence_rank_of('edge.evidence') }} as evidence_rank,
        edge.is_star,
        edge.drop_group,
        edge.edge_type = 'depends_on' and coalesce(known.detail, 'unknown') = 'unknown'
            or coalesce(grown.grown_at > readers.analysed_at, false) as is_opaque,
        coalesce(grown.grown_at > readers.analysed_at, false) as is_overtaken,
        edge.edge_type = 'depends_on' and source_node.is_ephemeral and coalesce(known.detail, '') != 'unused'
            as is_inlined
    from {{ edges }} as edge
    inner join {{ keys }} as source_node on edge.from_node_id = source_node.node_id
    inner join {{ keys }} as target_node on edge.to_node_id = target_node.node_id
    left join {{ edges }} as known
        on edge.from_node_id = known.from_node_id and edge.to_node_id = known.to_node_id and known.edge_type = 'reads'
    left join grown on edge.from_node_id = grown.node_id
    left join readers on edge.to_node_id = readers.node_id
    where edge.edge_type != 'reads'
{% endmacro %}


{# The edges that one kind of closure follows. #}
{% macro closure_edges(closure, edges) %}
    select from_key, to_key, evidence_rank
    from {{ edges }}
    where {{ {
        'asset': "edge_type = 'depends_on'",
        'inline': 'is_inlined',
        'value': "edge_type in ('value', 'result')",
        'star': 'is_star',
        'copy': 'true',
    }[closure] }}
{% endmacro %}
