-- One row per gap that a seed or a feed of events leaves.
{{ config(meta={'lineage_is_always_run': true}) }}

with seed_rows as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_history')) }}),

matches as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_matches')) }}),

unmapped as (
    select
        target as name,
        'unmapped_system' as gap,
        'what it reads is not in the graph' || coalesce('; ask ' || min(contact), '') as reason,
        {{ lineage_graph.listed('asset') }} as may_touch
    from seed_rows
    where seed = 'systems' and status = 'no'
    group by target
),

sides as (
    select
        seed_rows.*,
        max(case when matches.side = 'asset' then 1 else 0 end)
            over (partition by seed_rows.project, seed_rows.entry_hash) as has_asset,
        max(case when matches.side = 'target' then 1 else 0 end)
            over (partition by seed_rows.project, seed_rows.entry_hash) as has_target
    from seed_rows
    left join matches on seed_rows.project = matches.project and seed_rows.entry_hash = matches.entry_hash
),

-- Where none of a table's columns is known, as with dbt alone, a row of the tags seed is taken at its word.
tagging as (
    select distinct
        stated.project,
        stated.entry_hash
    from {{ ref('lineage_tag_statements') }} as stated
    inner join {{ ref('lineage_node_keys') }} as asset on stated.asset_id = asset.node_id
    left join {{ ref('lineage_node_keys') }} as part on asset.node_key = part.asset_key and part.node_type = 'column'
    where
        stated.valid_until = {{ lineage_graph.end_of_time() }}
        and stated.entry_hash is not null
        and (part.node_id is null or stated.node_id in (asset.node_id, part.node_id))
),

unmatched_names as (
    select
        feed,
        seed,
        asset as name
    from sides
    where asset is not null and has_asset = 0 and not (seed in ('planned_changes', 'tags') and has_target = 1)

    union

    select
        feed,
        seed,
        target as name
    from sides
    where seed = 'links' and has_target = 0

    union

    select
        feed,
        'links' as seed,
        missing_column as name
    from {{ ref('lineage_seeded_edges') }}
    where missing_column is not null and valid_until = {{ lineage_graph.end_of_time() }}

    union

    select
        'seeds' as feed,
        'planned_changes' as seed,
        asset_name as name
    from {{ ref('lineage_planned_roots') }}
    where is_unsure

    union

    select
        sides.feed,
        sides.seed,
        coalesce(sides.target, sides.asset) || '.' || sides.column_name as name
    from sides
    left join tagging on sides.project = tagging.project and sides.entry_hash = tagging.entry_hash
    where sides.seed = 'tags' and sides.has_asset + sides.has_target > 0 and tagging.entry_hash is null
),

unmatched as (
    select
        name,
        'unmatched_name' as gap,
        case when feed = 'dbt' then 'an exposure' else 'the ' || seed || ' seed' end
        || ' names it, but nothing in the graph has that name' as reason,
        'whatever was meant' as may_touch
    from unmatched_names
),

rejected as (
    select
        problems.file_path as name,
        'rejected_events' as gap,
        cast(count(distinct problems.line_number) as varchar)
        || ' of its events could not be read; lineage_raw_problems has them' as reason,
        'whatever those jobs read and write' as may_touch
    from {{ source('lineage_raw', 'problems') }} as problems
    inner join {{ ref('lineage_loads') }} as loads on problems.load_id = loads.load_id
    where
        not loads.is_retired
        and {{ lineage_graph.minutes_since('loads.loaded_at') }} < {{ lineage_graph.watch_days() * 1440 }}
    group by problems.file_path
),

local_tables as (
    select
        node_id,
        lower(replace(node_id, '"', '')) as plain_id
    from {{ ref('lineage_resources') }}
    where {{ lineage_graph.is_feed_with('feed', 'lists_tables') }} and node_id not like '%/%'
),

namesakes as (
    {% for spelling in ['local_tables.plain_id', lineage_graph.after_first_dot('local_tables.plain_id')] %}
        select
            datasets.package_name,
            local_tables.node_id
        from {{ ref('lineage_resources') }} as datasets
        inner join local_tables on lower(datasets.name) = {{ spelling }}
        where datasets.node_type = 'dataset' and datasets.package_name is not null
        {{ 'union' if not loop.last }}
    {% endfor %}
),

unaliased as (
    select
        package_name as name,
        'needs_alias' as gap,
        'it has tables named like those here; if it is this warehouse, load it again with --alias' as reason,
        min({{ lineage_graph.in_byte_order('node_id') }})
        || case when count(*) > 1 then ' and ' || cast(count(*) - 1 as varchar) || ' more' else '' end as may_touch
    from namesakes
    group by package_name
),

-- As a query may name them: with no database, or no schema.
short_names as (
    select
        datasets.name,
        'needs_alias' as gap,
        'events name it in part; if it is a table here, load them again with --alias NAMESPACE=DATABASE.' as reason,
        min({{ lineage_graph.in_byte_order('local_tables.node_id') }}) as may_touch
    from {{ ref('lineage_resources') }} as datasets
    inner join local_tables
        on
            {{ lineage_graph.after_first_dot('lower(datasets.name)') }}
            = {{ lineage_graph.after_first_dot(lineage_graph.after_first_dot('local_tables.plain_id')) }}
            and datasets.node_id != local_tables.node_id
    where datasets.node_type = 'dataset' and datasets.package_name is null
    group by datasets.name
)

select * from unmapped
union all
select * from unmatched
union all
select * from rejected
union all
select * from unaliased
union all
select * from short_names
