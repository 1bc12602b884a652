-- One row per column of an analysis or a catalogued table, from completed loads.
select distinct
    content_hash,
    asset_id,
    node_id,
    data_type,
    expression,
    logic_hash,
    evidence
from {{ source('lineage_raw', 'columns') }}
where load_id in (select loads.load_id from {{ ref('lineage_loads') }} as loads)
