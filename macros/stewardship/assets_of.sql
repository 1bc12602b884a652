{# Each asset's criticality, owners and deadline. docs/owners.md has the rule. #}
{% macro assets_of(keys, resources, asset_closure, owners, seed_rows, matches, view_counts) %}
    {% set inherited %}
        select closure.root_key as node_key, min(coalesce(own.stated_level, own.usual_level)) as fed_level
        from {{ asset_closure }} as closure
        inner join own on closure.node_key = own.node_key
        group by closure.root_key
    {% endset %}
    with own as ({{ lineage_graph.own_standing(keys, resources, seed_rows, matches, view_counts) }})

    select * from ({{ lineage_graph.described_assets(keys, 'own', inherited, owners) }}) as described
{% endmacro %}


{# What is said of each asset itself, whatever it feeds. #}
{% macro own_standing(keys, resources, seed_rows, matches, view_counts) %}
    {% set levels = lineage_graph.criticality_levels() %}
    with seeded as (
        select
            matches.node_id,
            seed_rows.criticality,
            seed_rows.cadence,
            seed_rows.ready_by,
            case when matches.is_glob then 9999 - matches.specificity else 0 end as vagueness
        from {{ matches }} as matches
        inner join {{ seed_rows }} as seed_rows on matches.project = seed_rows.project and matches.entry_hash = seed_rows.entry_hash
        where seed_rows.seed in ('assets', 'owners')
    ),

    overrides as (
        select
            node_id,
            min(vagueness * 10 + {{ lineage_graph.level_of('criticality') }}) % 10 as stated_level,
            min(cadence) as cadence,
            min(ready_by) as ready_by
        from seeded
        group by node_id
    ),

    bi as ({{ lineage_graph.bi_standing(resources, view_counts) }})

    select
        keyed.node_key,
        coalesce(min(overrides.stated_level), min({{ lineage_graph.level_of('resources.criticality') }})) as stated_level,
        min(
            case
                when bi.state = 'archived' or {{ lineage_graph.is_bi('resources') }} then bi.bi_level
                when resources.node_type in ('metric', 'saved_query', 'reader') then {{ levels.medium }}
                when resources.exposure_type in ('dashboard', 'application', 'ml') and resources.maturity = 'low' then {{ levels.medium }}
                when resources.exposure_type = 'dashboard' and coalesce(resources.maturity, '') != 'high' then {{ levels.high }}
                when resources.exposure_type in ('dashboard', 'application', 'ml') then {{ levels.critical }}
                when resources.exposure_type = 'sync' then {{ levels.high }}
                when resources.exposure_type not in ('system', 'export') and coalesce(resources.maturity, '') != 'low' then {{ levels.medium }}
                else {{ levels.low }}
            end
        ) as usual_level,
        min(case when coalesce(keyed.unique_id, resources.unique_id) = resources.unique_id then resources.file_path end) as file_path,
        min(overrides.cadence) as cadence,
        coalesce(min(overrides.ready_by), min(resources.ready_by)) as ready_by,
        coalesce(bi.url, min({{ lineage_graph.in_byte_order('resources.url') }})) as url,
        bi.bi_type, bi.bi_tool, bi.state, bi.view_count, bi.last_used_at, bi.is_unviewed
    from {{ keys }} as keyed
    left join {{ resources }} as resources on keyed.node_id = resources.node_id
    left join overrides on keyed.node_id = overrides.node_id
    left join bi on keyed.node_id = bi.node_id
    where keyed.node_type != 'column'
    group by keyed.node_key, bi.url, bi.bi_type, bi.bi_tool, bi.state, bi.view_count, bi.last_used_at, bi.is_unviewed
{% endmacro %}


{# `inherited` is a query for each node_key's fed_level: the most critical level below it. #}
{% macro described_assets(keys, own, inherited, owners) %}
    with inherited as ({{ inherited }}),

    listed_owners as (
        select
            node_id,
            {{ lineage_graph.listed('case when is_owner then person end') }} as people,
            min(case status when 'left' then 1 when 'unchecked' then 2 when 'guessed' then 3 else 4 end) as gap_number
        from {{ owners }} as owners
        group by node_id
    )

    select
        keyed.node_key,
        keyed.node_id,
        keyed.unique_id,
        keyed.node_type,
        keyed.full_name,
        keyed.project,
        own.file_path,
        own.cadence,
        own.ready_by,
        listed_owners.people as owner,
        {# Nobody looks for an owner of each field and chart. But one that had an owner, who has left, needs another. #}
        case
            when listed_owners.people is not null or own.state = 'archived' or keyed.node_type in ('field', 'listing') then null
            when listed_owners.gap_number = 1 then 'left'
            when own.bi_type in ('chart', 'bi_dataset') then null
            else case listed_owners.gap_number when 2 then 'unchecked' when 3 then 'guessed' when 4 then 'team' else 'no_owner' end
        end as owner_gap,
        {{ lineage_graph.criticality_of('coalesce(own.stated_level, least(own.usual_level, coalesce(inherited.fed_level, own.usual_level)))') }} as criticality,
        own.url, own.bi_type, own.bi_tool, own.state, own.view_count, own.last_used_at, own.is_unviewed,
        coalesce(own.state = 'archived', false) as is_archived
    from {{ own }} as own
    inner join {{ keys }} as keyed on own.node_key = keyed.node_key
    left join inherited on own.node_key = inherited.node_key and coalesce(own.state, '') != 'archived'
    left join listed_owners on keyed.node_id = listed_owners.node_id
{% endmacro %}


{% macro level_of(criticality) -%}
    {{ lineage_graph.looked_up(criticality, lineage_graph.criticality_levels().items()) }}
{%- endmacro %}


{% macro criticality_of(level) -%}
    {{ lineage_graph.looked_up(level, lineage_graph.criticality_levels().items() | map('reverse')) }}
{%- endmacro %}
