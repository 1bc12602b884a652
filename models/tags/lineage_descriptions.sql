-- One row per asset or column that has a description, its own or that of the nearest column that it copies.
{{ config(materialized='lineage_view') }}

with assets as (
    select
        node_id,
        description,
        row_number() over (
            partition by node_id order by precedence, {{ lineage_graph.in_byte_order('description') }}
        ) as place
    from {{ ref('lineage_resources') }}
    where description != ''
),

-- A union inherits only what all its sources say.
copies as (
    select
        closure.node_key,
        min({{ lineage_graph.with_key('closure.hops', 'closure.root_key') }}) as nearest
    from {{ ref('lineage_copy_closure') }} as closure
    left join {{ ref('lineage_own_descriptions') }} as described on closure.root_key = described.node_key
    group by closure.node_key
    having count(described.description) = count(*) and min(described.description) = max(described.description)
)

select
    node_id,
    description,
    node_id as origin_node_id,
    false as is_inherited
from assets
where place = 1

union all

select
    node_id,
    description,
    node_id as origin_node_id,
    false as is_inherited
from {{ ref('lineage_own_descriptions') }}

union all

select
    node.node_id,
    origin.description,
    origin.node_id as origin_node_id,
    true as is_inherited
from copies
inner join {{ ref('lineage_node_keys') }} as node on copies.node_key = node.node_key
inner join {{ ref('lineage_own_descriptions') }} as origin
    on {{ lineage_graph.key_in('copies.nearest') }} = origin.node_key
