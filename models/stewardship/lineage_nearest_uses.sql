-- One row per asset or column that leads to a use, with the nearest of the surest.
{% set inferred = lineage_graph.evidence_ranks().inferred %}

with ways as (
    {% for model in ['lineage_used_assets', 'lineage_needed_columns'] %}
        select
            node_key,
            way
        from {{ ref(model) }}

        union all
    {% endfor %}

    select
        closure.root_key as node_key,
        {{ lineage_graph.longer_way('needed.way', 'closure.hops', 'closure.evidence_rank = ' ~ inferred) }} as way
    from {{ ref('lineage_value_closure') }} as closure
    inner join {{ ref('lineage_needed_columns') }} as needed on closure.node_key = needed.node_key
)

select
    node_key,
    {{ lineage_graph.key_in('min(way)') }} as use_key,
    {{ lineage_graph.is_sure_way('min(way)') }} as is_sure
from ways
group by node_key
