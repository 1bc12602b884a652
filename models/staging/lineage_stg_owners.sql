-- One row per owner of a resource state, from completed loads.
select distinct
    resource_hash,
    origin,
    person,
    email
from {{ source('lineage_raw', 'owners') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
