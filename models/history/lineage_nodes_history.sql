-- One row per version of a node.
{{ config(meta={'lineage_indexes': ['node_id']}) }}

with claims as (
    select * from {{ ref('lineage_node_claims') }}
),

versions as (
    {{ lineage_graph.versions(
        'claims',
        key=['node_id'],
        attributes=[
            'node_type', 'name', 'full_name', 'parent_node_id', 'unique_id', 'project', 'materialized',
            'data_type', 'expression', 'logic_hash', 'evidence',
        ],
    ) }}
)

select * from versions
