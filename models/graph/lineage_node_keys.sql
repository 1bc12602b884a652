-- One row per current node, with its integer key.
{{ config(meta={'lineage_indexes': ['node_key', 'node_id', 'asset_key', 'full_name']}) }}

with nodes as (
    select * from {{ ref('lineage_nodes_history') }}
    where valid_to is null
),

keyed as ({{ lineage_graph.node_keys('nodes') }})

select * from keyed
order by node_key
