-- One row per column, asset that a change to it hits directly, and verdict.
{{ config(meta={'lineage_is_reusable': true, 'lineage_indexes': ['root_key']}) }}

with on_drop as (
    {{ lineage_graph.drop_hits(
        ref('lineage_node_keys'), ref('lineage_links'), ref('lineage_star_closure'), ref('lineage_inline_closure')
    ) }}
),

on_change as (
    {{ lineage_graph.change_hits(ref('lineage_node_keys'), ref('lineage_links'), ref('lineage_value_closure')) }}
)

select * from on_drop
union all
select * from on_change
