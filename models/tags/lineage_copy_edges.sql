-- One row per edge into a column that has no description, and is a plain copy of each of its inputs.
{{ config(materialized='lineage_view') }}

with inputs as (
    select
        edge.from_key,
        edge.to_key,
        edge.evidence_rank,
        min(case when edge.detail in ('copied', 'merged') then 1 else 0 end) over (partition by edge.to_key) as is_copy
    from {{ ref('lineage_keyed_edges') }} as edge
    left join {{ ref('lineage_own_descriptions') }} as described on edge.to_key = described.node_key
    where
        edge.edge_type = 'value'
        and described.node_key is null
        and exists (select 1 from {{ ref('lineage_own_descriptions') }})
)

select
    from_key,
    to_key,
    evidence_rank
from inputs
where is_copy = 1 and from_key != to_key
