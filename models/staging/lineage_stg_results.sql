-- One row per result of a run or a freshness check, from completed loads.
select distinct
    results_hash,
    unique_id,
    status,
    started_at,
    completed_at
from {{ source('lineage_raw', 'results') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
