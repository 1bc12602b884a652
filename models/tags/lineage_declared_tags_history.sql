-- One row per period in which a node declared a tag, or that it clears one.
{{ config(materialized='lineage_view') }}

with periods as (
    {{ lineage_graph.merged_periods(
        ref('lineage_tag_statements'),
        ['node_id', 'asset_id', 'tag', 'kind'],
        totals=['min(' ~ lineage_graph.in_byte_order('project') ~ ') as project'],
    ) }}
)

select
    node_id,
    asset_id,
    tag,
    kind,
    project,
    valid_from,
    nullif(valid_until, {{ lineage_graph.end_of_time() }}) as valid_to
from periods
