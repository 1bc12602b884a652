{# Integer keys make the closures several times faster. They hold for one build only. #}
{% macro node_keys(nodes) %}
    with numbered as (
        select
            *,
            cast(row_number() over (order by {{ lineage_graph.in_byte_order('node_id') }}) as integer) as node_key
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


{# Edges by key. A dependency is opaque unless the reader's current SQL accounts for every column it uses. #}
{% macro keyed_links(links, keys) %}
    select
        source_node.node_key as from_key,
        target_node.node_key as to_key,
        source_node.asset_key as from_asset_key,
        target_node.asset_key as to_asset_key,
        link.edge_type,
        link.detail,
        {{ lineage_graph.weakness_of('link.evidence') }} as weakness,
        link.is_star,
        link.drop_group,
        link.edge_type = 'depends_on' and coalesce(known.detail, 'unknown') = 'unknown' as is_opaque,
        link.edge_type = 'depends_on' and source_node.is_ephemeral and coalesce(known.detail, '') != 'unused'
            as is_inlined
    from {{ links }} as link
    inner join {{ keys }} as source_node on link.from_node_id = source_node.node_id
    inner join {{ keys }} as target_node on link.to_node_id = target_node.node_id
    left join {{ links }} as known
        on link.from_node_id = known.from_node_id and link.to_node_id = known.to_node_id and known.edge_type = 'reads'
    where link.edge_type != 'reads'
{% endmacro %}


{# The edges that one kind of closure follows. #}
{% macro closure_edges(closure, links) %}
    select from_key, to_key, weakness
    from {{ links }}
    where {{ {
        'asset': "edge_type = 'depends_on'",
        'inline': 'is_inlined',
        'value': "edge_type in ('value', 'result')",
        'star': 'is_star',
    }[closure] }}
{% endmacro %}
