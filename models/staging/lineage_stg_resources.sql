-- One row per state of a resource, from completed loads.
select distinct
    resource_hash,
    unique_id,
    node_id,
    node_type,
    name,
    full_name,
    package_name,
    is_latest_version,
    materialized,
    file_path,
    description,
    code_hash,
    exposure_type,
    maturity,
    url,
    criticality,
    ready_by,
    parent_id,
    placement
from {{ source('lineage_raw', 'resources') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
