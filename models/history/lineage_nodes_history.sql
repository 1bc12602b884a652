-- One row per version of a node.
{{ config(meta={'lineage_indexes': ['node_id']}) }}

with asset_claims as (
    select
        node_id,
        node_type,
        name,
        full_name,
        unique_id,
        project,
        materialized,
        'declared' as evidence,
        precedence,
        valid_from,
        valid_to
    from {{ ref('lineage_resource_history') }}

    union all

    select distinct
        from_asset_id as node_id,
        'external' as node_type,
        from_asset_id as name,
        from_asset_id as full_name,
        cast(null as varchar) as unique_id,
        cast(null as varchar) as project,
        cast(null as varchar) as materialized,
        'parsed' as evidence,
        20 as precedence,
        valid_from,
        valid_to
    from {{ ref('lineage_links_history') }}
),

asset_versions as (
    {{ lineage_graph.versions(
        'asset_claims',
        key=['node_id'],
        attributes=['node_type', 'name', 'full_name', 'unique_id', 'project', 'materialized', 'evidence'],
    ) }}
),

column_versions as (
    {{ lineage_graph.versions(
        ref('lineage_column_claims'),
        key=['node_id'],
        attributes=['asset_id', 'unique_id', 'project', 'data_type', 'expression', 'logic_hash', 'evidence'],
    ) }}
)

select
    node_id,
    node_type,
    name,
    full_name,
    null as parent_node_id,
    unique_id,
    project,
    materialized,
    null as data_type,
    null as expression,
    null as logic_hash,
    evidence,
    valid_from,
    valid_to
from asset_versions

union all

select
    node_id,
    'column' as node_type,
    {{ lineage_graph.column_name('node_id', 'asset_id') }} as name,
    null as full_name,
    asset_id as parent_node_id,
    unique_id,
    project,
    null as materialized,
    data_type,
    expression,
    logic_hash,
    evidence,
    valid_from,
    valid_to
from column_versions
