-- One row per load of a BI tool and resource whose views it counted. A view: only one moment is ever read.
{{ config(materialized='lineage_view') }}

with editions as (
    select
        stream,
        usage_set,
        observed_at as valid_from,
        coalesce(
            lead(observed_at) over (partition by stream order by load_number), {{ lineage_graph.end_of_time() }}
        ) as valid_until
    from {{ ref('lineage_loads') }}
    where usage_set is not null
)

select
    editions.stream,
    listed.member_key as unique_id,
    counts.view_count,
    counts.last_used_at,
    editions.valid_from,
    editions.valid_until,
    -- As of the load, so that nothing seems deserted only because its feed is stale. Null where the tool does not tell.
    case
        when counts.view_count = 0 then true
        else {{ lineage_graph.days_after('counts.last_used_at', lineage_graph.watch_days()) }} < editions.valid_from
    end as is_unviewed
from editions
inner join {{ source('lineage_raw', 'sets') }} as buckets on editions.usage_set = buckets.set_hash
inner join {{ source('lineage_raw', 'sets') }} as listed on buckets.member_hash = listed.set_hash
inner join {{ lineage_graph.staged_rows('usage') }} as counts on listed.member_hash = counts.content_hash
