-- One row per current node that is no column, with its criticality and owners.
{{ config(meta={'lineage_indexes': ['node_key', 'node_id']}) }}

with seed_rows as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_history')) }}),

matches as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_matches')) }}),

view_counts as ({{ lineage_graph.periods_as_of(ref('lineage_view_counts')) }}),

assets as (
    {{ lineage_graph.assets_of(
        keys=ref('lineage_node_keys'),
        resources=ref('lineage_resources'),
        asset_closure=ref('lineage_asset_closure'),
        owners=ref('lineage_owners'),
        seed_rows='seed_rows',
        matches='matches',
        view_counts='view_counts',
    ) }}
)

select * from assets
