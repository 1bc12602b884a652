-- One row per table, with what its declarations say about deleting it.
{% set contracts = [
    {'enforced': true}, {'enforced': true, 'alias_types': true}, {'enforced': true, 'alias_types': false},
] %}
{% set traits = {
    'is_built_by_dbt': 'precedence <= 3',
    'is_declared_as_source': "node_type = 'source'",
    'is_of_another_project': 'precedence = 4',
    'is_defined_outside_dbt': "feed != 'dbt' and analysis_hash is not null",
    'is_incremental': "materialized = 'incremental'",
    'is_described': 'precedence <= 3 and description is not null',
    'is_public': lineage_graph.has_field('field_hashes', 'access', ['public']),
    'is_time_spine': "name = 'metricflow_time_spine' or " ~ lineage_graph.has_field('field_hashes', 'time_spine'),
    'has_contract': lineage_graph.has_field('field_hashes', 'contract', contracts),
    'has_side_effects': 'has_side_effects',
    'has_unknown_config': 'precedence <= 3 and field_hashes is null',
    'has_unread_code': "precedence <= 2 and coalesce(analysis_status, '') not in ('parsed', 'partial')",
    'is_scaffolding': 'precedence = 1 and is_named_as_scaffolding',
} %}

-- field_hashes leaves out the hooks of a file that asks about the target. Artifacts have those too.
with hooked as (
    select distinct
        spans.stream as hooked_stream,
        spans.unique_id as hooked_id
    from {{ ref('lineage_member_spans') }} as spans
    inner join {{ lineage_graph.staged_rows('settings') }} as settings on spans.content_hash = settings.content_hash
    where spans.aspect = 'settings' and spans.to_load = 2000000000 and settings.setting in ('pre-hook', 'post-hook')
),

resources as (
    select
        declared.*,
        hooked.hooked_id
    from {{ ref('lineage_resources') }} as declared
    left join hooked on declared.stream = hooked.hooked_stream and declared.unique_id = hooked.hooked_id
),

declarations as (
    select
        *,
        hooked_id is not null
        or {{ lineage_graph.has_field('field_hashes', 'pre-hook') }}
        or {{ lineage_graph.has_field('field_hashes', 'post-hook') }}
        or analysis_status = 'python'
        or (
            precedence = 1
            and materialized not in ('table', 'view', 'incremental', 'ephemeral', 'materialized_view', 'dynamic_table')
        ) as has_side_effects,
        -- By dbt's conventions, these are there for other models, and not for people.
        '__' || lower(name) like '%!_!_stg!_%' escape '!'
        or '__' || lower(name) like '%!_!_int!_%' escape '!'
        {% for folder in ['staging', 'intermediate'] %}
            or '/' || replace(lower(file_path), chr(92), '/') like '%/{{ folder }}/%'
        {% endfor %}
            as is_named_as_scaffolding
    from resources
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
