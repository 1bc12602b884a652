-- One row per reader in Snowflake's history that is a BI tool's chart or dashboard, with the node that it last had.
with claims as (
    select
        resources.reader_id,
        periods.node_id,
        rank() over (partition by resources.reader_id order by periods.valid_until desc) as place
    from {{ ref('lineage_resource_periods') }} as periods
    inner join {{ lineage_graph.staged_rows('resources') }} as resources
        on periods.resource_hash = resources.resource_hash
    where resources.reader_id is not null
)

-- Two servers may each have a dashboard 7, and a query does not say which it is.
select
    reader_id,
    min(node_id) as node_id
from claims
where place = 1
group by reader_id
having count(distinct node_id) = 1
