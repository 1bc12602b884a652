-- One row per table, with what its declarations say about deleting it.
{% set contracts = [{'enforced': true}, {'enforced': true, 'alias_types': true}, {'enforced': true, 'alias_types': false}] %}
{% set traits = {
    'is_built_by_dbt': 'precedence <= 3',
    'is_declared_as_source': "node_type = 'source'",
    'is_of_another_project': 'precedence = 4',
    'is_defined_outside_dbt': "feed != 'dbt' and analysis_hash is not null",
    'is_incremental': "materialized in ('incremental', 'microbatch')",
    'is_public': lineage_graph.has_field('field_hashes', 'access', ['public']),
    'is_time_spine': "name = 'metricflow_time_spine' or " ~ lineage_graph.has_field('field_hashes', 'time_spine'),
    'has_contract': lineage_graph.has_field('field_hashes', 'contract', contracts),
    'has_hook': lineage_graph.has_field('field_hashes', 'pre-hook') ~ ' or ' ~ lineage_graph.has_field('field_hashes', 'post-hook'),
    'has_unknown_config': 'precedence <= 3 and field_hashes is null',
    'has_unread_code': "precedence <= 2 and coalesce(analysis_status, '') not in ('parsed', 'partial')",
    'is_scaffolding': 'precedence = 1 and is_named_as_scaffolding',
} %}

-- By dbt's conventions, staging and intermediate models are there for other models, and not for people.
with declarations as (
    select
        *,
        {% for folder in ['staging', 'intermediate'] %}
            '/' || replace(lower(file_path), chr(92), '/') like '%/{{ folder }}/%' or
        {% endfor %}
        position('__stg_' in '__' || lower(name)) > 0
        or position('__int_' in '__' || lower(name)) > 0 as is_named_as_scaffolding
    from {{ ref('lineage_resources') }}
),

declared as (
    select
        node_id,
        {% for trait, condition in traits.items() %}
            max(case when {{ condition }} then 1 end) as {{ trait }},
        {% endfor %}
        min(case when precedence in (1, 2, 3, 5) and package_name != project then package_name end) as package_name
    from declarations
    group by node_id
)

select
    asset.node_key,
    asset.node_id,
    asset.node_type,
    asset.project,
    asset.is_ephemeral,
    {% for trait in traits %}
        declared.{{ trait }} is not null as {{ trait }},
    {% endfor %}
    declared.package_name
from {{ ref('lineage_node_keys') }} as asset
left join declared on asset.node_id = declared.node_id
where {{ lineage_graph.is_table_type('asset.node_type') }} and not {{ lineage_graph.is_own_seed('asset.full_name') }}
