-- One row per current resource. Several may name one node.
with last_loads as (
    select
        stream,
        max(observed_at) as observed_at
    from {{ ref('lineage_loads') }}
    group by stream
)

select
    resources.*,
    last_loads.observed_at as declared_at
from {{ ref('lineage_resource_history') }} as resources
inner join last_loads on resources.stream = last_loads.stream
where resources.valid_until = {{ lineage_graph.end_of_time() }}
