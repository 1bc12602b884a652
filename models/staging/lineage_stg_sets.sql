-- One row per member of a set, from completed loads.
select distinct
    set_hash,
    member_key,
    member_hash
from {{ source('lineage_raw', 'sets') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
