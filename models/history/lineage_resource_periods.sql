-- One row per period in which a loaded resource kept its declaration, its analysis and its catalog entry.
with spans as (
    select * from {{ ref('lineage_member_spans') }}
    where aspect in ('resources', 'analyses', 'catalog')
),

moments as (
    select
        stream,
        unique_id,
        from_load as load_number
    from spans
    union
    select
        stream,
        unique_id,
        to_load as load_number
    from spans
    where aspect = 'resources'
),

-- A catalog that lacks a table is no news of it, so the last entry holds; likewise the last analysis.
latest as (
    select
        moments.stream,
        moments.unique_id,
        moments.load_number,
        max(case when spans.aspect = 'resources' and moments.load_number < spans.to_load then spans.content_hash end)
            as resource_hash,
        max(case when spans.aspect = 'analyses' then spans.from_load end) as analysis_load,
        max(case when spans.aspect = 'catalog' then spans.from_load end) as catalog_load,
        lead(moments.load_number) over (partition by moments.stream, moments.unique_id order by moments.load_number)
            as next_load
    from moments
    inner join spans
        on
            moments.stream = spans.stream
            and moments.unique_id = spans.unique_id
            and moments.load_number >= spans.from_load
    group by moments.stream, moments.unique_id, moments.load_number
),

-- Each load of artifacts confirms the analyses it holds, until the next one.
analysed as (
    select
        stream,
        observed_at,
        coalesce(lead(load_number) over (partition by stream order by load_number), 2000000000) as next_load
    from {{ ref('lineage_loads') }}
    where analyses_set is not null
),

periods as (
    select
        latest.*,
        opening.project,
        opening.feed,
        opening.observed_at as valid_from,
        coalesce(closing.observed_at, {{ lineage_graph.end_of_time() }}) as valid_until
    from latest
    inner join {{ ref('lineage_loads') }} as opening
        on latest.stream = opening.stream and latest.load_number = opening.load_number
    left join {{ ref('lineage_loads') }} as closing
        on latest.stream = closing.stream and latest.next_load = closing.load_number
)

select
    periods.project,
    periods.feed,
    periods.stream,
    periods.resource_hash,
    resources.node_id,
    resources.code_hash,
    choices.analysis_hash,
    analysed.observed_at as analysed_at,
    choices.has_changed_since or choices.code_hash != resources.code_hash as has_changed_since,
    choices.failure,
    catalogued.content_hash as catalog_hash,
    periods.valid_from,
    periods.valid_until
from periods
inner join {{ lineage_graph.staged_rows('resources') }} as resources on periods.resource_hash = resources.resource_hash
left join {{ ref('lineage_analysis_choices') }} as choices
    on
        periods.stream = choices.stream
        and periods.unique_id = choices.unique_id
        and periods.analysis_load = choices.from_load
        and resources.node_id = choices.node_id
left join analysed on periods.stream = analysed.stream and choices.seen_before_load = analysed.next_load
left join spans as catalogued
    on
        periods.stream = catalogued.stream
        and periods.unique_id = catalogued.unique_id
        and periods.catalog_load = catalogued.from_load
        and catalogued.aspect = 'catalog'
where periods.valid_from < periods.valid_until
