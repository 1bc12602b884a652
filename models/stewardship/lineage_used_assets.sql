-- One row per asset that is a use or leads to one, with its best way there.
{% set inferred = lineage_graph.evidence_ranks().inferred %}

with uses as (
    select
        node_key,
        {{ lineage_graph.longer_way('node_key', 0, 'not is_sure') }} as way
    from {{ ref('lineage_uses') }}
),

ways as (
    select * from uses

    union all

    select
        closure.root_key as node_key,
        {{ lineage_graph.longer_way('uses.way', 'closure.hops', 'closure.evidence_rank = ' ~ inferred) }} as way
    from {{ ref('lineage_asset_closure') }} as closure
    inner join uses on closure.node_key = uses.node_key
)

select
    node_key,
    min(way) as way
from ways
group by node_key
