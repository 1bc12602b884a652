-- One row per analysis, from completed loads.
select distinct
    analysis_hash,
    unique_id,
    node_id,
    code_hash,
    sql_hash,
    macro_hash,
    status,
    reason,
    shortfall
from {{ source('lineage_raw', 'analyses') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
