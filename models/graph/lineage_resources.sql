-- One row per current dbt resource. Several may name one node.
with last_loads as (
    select
        project,
        max(observed_at) as observed_at
    from {{ ref('lineage_loads') }}
    group by project
),

-- Each load of artifacts confirms the analyses it holds, until the next one.
analysed as (
    select
        project,
        observed_at,
        coalesce(lead(load_number) over (partition by project order by load_number), 2000000000) as next_load
    from {{ ref('lineage_loads') }}
    where analyses_set is not null
)

select
    resources.*,
    last_loads.observed_at as declared_at,
    analysed.observed_at as analysed_at
from {{ ref('lineage_resource_history') }} as resources
inner join last_loads on resources.project = last_loads.project
left join analysed on resources.project = analysed.project and resources.seen_before_load = analysed.next_load
where resources.valid_to is null
