-- One row per current resource. Several may name one node.
with last_loads as (
    select
        stream,
        max(observed_at) as observed_at
    from {{ ref('lineage_loads') }}
    group by stream
),

-- Each load of artifacts confirms the analyses it holds, until the next one.
analysed as (
    select
        stream,
        observed_at,
        coalesce(lead(load_number) over (partition by stream order by load_number), 2000000000) as next_load
    from {{ ref('lineage_loads') }}
    where analyses_set is not null
)

select
    resources.*,
    last_loads.observed_at as declared_at,
    analysed.observed_at as analysed_at
from {{ ref('lineage_resource_history') }} as resources
inner join last_loads on resources.stream = last_loads.stream
left join analysed on resources.stream = analysed.stream and resources.seen_before_load = analysed.next_load
where resources.valid_until = {{ lineage_graph.end_of_time() }}
