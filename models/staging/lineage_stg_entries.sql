-- One row per entry of a seed or an exposure, from completed loads.
select distinct
    content_hash,
    entry_hash,
    asset,
    target,
    column_name,
    description,
    status,
    kind,
    person,
    email,
    contact,
    team,
    notice_days,
    dated_on,
    criticality,
    cadence,
    ready_by,
    url
from {{ source('lineage_raw', 'entries') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
