-- One row per period in which a tag could take a step. It is empty until a tag that travels is declared.
-- value: from a node to what is computed from it.  doubt: from an asset, and so from each of its columns, to a reader
-- whose use of it is unknown.  part: from such a reader to itself and to each column that it has now.
{% set guessed = lineage_graph.evidence_ranks().inferred %}

with origins as (
    select node_id from {{ ref('lineage_tag_statements') }}
    where kind = 'tag'
),

nodes as (
    select
        node_id,
        node_type,
        parent_node_id,
        valid_from,
        coalesce(valid_to, {{ lineage_graph.end_of_time() }}) as valid_until
    from {{ ref('lineage_nodes_history') }}
    where exists (select 1 from origins)
),

special as (
    select distinct
        node_id,
        node_type
    from nodes
    where node_type in ('test', 'metric', 'saved_query', 'semantic_model')
),

edges as (
    select
        edge.from_node_id,
        edge.to_node_id,
        edge.to_asset_id,
        edge.edge_type,
        edge.detail,
        {{ lineage_graph.evidence_rank_of('edge.evidence') }} as evidence_rank,
        upstream.node_type as from_type,
        downstream.node_type as to_type,
        edge.valid_from,
        coalesce(edge.valid_to, {{ lineage_graph.end_of_time() }}) as valid_until
    from {{ ref('lineage_edge_versions') }} as edge
    left join special as upstream on edge.from_node_id = upstream.node_id
    left join special as downstream on edge.to_node_id = downstream.node_id
    where
        edge.edge_type != 'required'
        and edge.from_node_id != edge.to_node_id
        and coalesce(downstream.node_type, '') != 'test'
        and exists (select 1 from origins)
),

-- A dependency is in doubt for as long as no `reads` edge accounts for it, as in keyed_edges().
accounts as (
    select
        from_node_id,
        to_node_id,
        edge_type,
        case when edge_type = 'reads' then 0 else 1 end as precedence,
        valid_from,
        valid_until
    from edges
    where edge_type = 'depends_on' or (edge_type = 'reads' and detail != 'unknown')
),

doubts as (
    select
        from_node_id,
        to_node_id,
        valid_from,
        coalesce(valid_to, {{ lineage_graph.end_of_time() }}) as valid_until
    from ({{ lineage_graph.versions('accounts', ['from_node_id', 'to_node_id'], ['edge_type']) }}) as versions
    where edge_type = 'depends_on'

    union all

    -- The input has gained a column since the reader's SQL was read.
    select
        upstream.node_id as from_node_id,
        reader.node_id as to_node_id,
        max(nodes.valid_from) as valid_from,
        {{ lineage_graph.end_of_time() }} as valid_until
    from {{ ref('lineage_keyed_edges') }} as edge
    inner join {{ ref('lineage_node_keys') }} as upstream on edge.from_key = upstream.node_key
    inner join {{ ref('lineage_node_keys') }} as reader on edge.to_key = reader.node_key
    inner join nodes on upstream.node_id = nodes.parent_node_id
    where edge.is_overtaken and edge.edge_type = 'depends_on'
    group by upstream.node_id, reader.node_id
),

steps as (
    -- A metric is one value, so whatever reads it has that value. A saved query shows what it groups by.
    select
        'value' as step_type,
        edges.from_node_id,
        edges.to_node_id,
        edges.to_asset_id,
        case
            when edges.edge_type = 'rows' or edges.from_type = 'semantic_model' then {{ guessed }}
            else edges.evidence_rank
        end as evidence_rank,
        edges.valid_from,
        edges.valid_until
    from edges
    left join origins on edges.from_type = 'semantic_model' and edges.from_node_id = origins.node_id
    where
        edges.edge_type in ('value', 'result')
        or (edges.edge_type = 'depends_on' and (edges.from_type = 'metric' or origins.node_id is not null))
        or (edges.edge_type = 'rows' and edges.to_type = 'saved_query')

    union all

    select
        'doubt' as step_type,
        from_node_id,
        to_node_id,
        to_node_id as to_asset_id,
        {{ guessed }} as evidence_rank,
        valid_from,
        valid_until
    from doubts

    union all

    select
        'part' as step_type,
        readers.to_node_id as from_node_id,
        nodes.node_id as to_node_id,
        readers.to_node_id as to_asset_id,
        {{ guessed }} as evidence_rank,
        nodes.valid_from,
        nodes.valid_until
    from (
        select to_node_id from doubts
        except
        select node_id from {{ ref('lineage_inspecting_readers') }}
    ) as readers
    inner join nodes
        on readers.to_node_id = case when nodes.node_type = 'column' then nodes.parent_node_id else nodes.node_id end
),

merged as (
    {{ lineage_graph.merged_periods(
        'steps', ['step_type', 'from_node_id', 'to_node_id', 'to_asset_id', 'evidence_rank']
    ) }}
)

select * from merged
where step_type != 'part' or valid_until = {{ lineage_graph.end_of_time() }}
