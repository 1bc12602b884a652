-- One row per period in which a resource kept its declaration, its analysis and its catalog entry.
with spans as (
    select * from {{ ref('lineage_member_spans') }}
),

moments as (
    select
        project,
        unique_id,
        from_load as load_number
    from spans
    union
    select
        project,
        unique_id,
        to_load as load_number
    from spans
    where aspect = 'resources'
),

-- A catalog that lacks a table is no news of it, so the last entry holds; likewise the last analysis.
latest as (
    select
        moments.project,
        moments.unique_id,
        moments.load_number,
        max(case when spans.aspect = 'resources' and moments.load_number < spans.to_load then spans.content_hash end)
            as resource_hash,
        max(case when spans.aspect = 'analyses' then spans.from_load end) as analysis_load,
        max(case when spans.aspect = 'catalog' then spans.from_load end) as catalog_load,
        lead(moments.load_number) over (partition by moments.project, moments.unique_id order by moments.load_number)
            as next_load
    from moments
    inner join spans
        on
            moments.project = spans.project
            and moments.unique_id = spans.unique_id
            and moments.load_number >= spans.from_load
    group by moments.project, moments.unique_id, moments.load_number
),

periods as (
    select
        latest.*,
        opening.observed_at as valid_from,
        closing.observed_at as valid_to
    from latest
    inner join {{ ref('lineage_loads') }} as opening
        on latest.project = opening.project and latest.load_number = opening.load_number
    left join {{ ref('lineage_loads') }} as closing
        on latest.project = closing.project and latest.next_load = closing.load_number
    where closing.observed_at is null or opening.observed_at < closing.observed_at
)

select
    periods.project,
    resources.*,
    choices.analysis_hash,
    choices.seen_before_load,
    choices.failure,
    analyses.sql_hash,
    catalogued.content_hash as catalog_hash,
    periods.valid_from,
    periods.valid_to,
    case
        when analyses.status in ('failed', 'not_compiled') then analyses.status
        when choices.has_changed_since or analyses.code_hash != resources.code_hash then 'out_of_date'
        else analyses.status
    end as analysis_status,
    -- Where several resources name one relation, its producer describes it.
    case
        when resources.file_path is null then 4  -- a ref to another project's model
        when resources.node_type = 'model' then 1
        when resources.node_type = 'snapshot' then 2
        when resources.node_type = 'seed' then 3
        else 5
    end as precedence,
    analyses.reason as analysis_reason,
    coalesce(analyses.status = 'parsed', false) as lists_all_columns
from periods
inner join {{ ref('lineage_stg_resources') }} as resources on periods.resource_hash = resources.resource_hash
left join {{ ref('lineage_analysis_choices') }} as choices
    on
        periods.project = choices.project
        and periods.unique_id = choices.unique_id
        and periods.analysis_load = choices.from_load
        and resources.node_id = choices.node_id
left join {{ ref('lineage_stg_analyses') }} as analyses on choices.analysis_hash = analyses.analysis_hash
left join spans as catalogued
    on
        periods.project = catalogued.project
        and periods.unique_id = catalogued.unique_id
        and periods.catalog_load = catalogued.from_load
        and catalogued.aspect = 'catalog'
