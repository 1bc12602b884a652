-- One row per sighting, at its latest revision, from completed loads.
with revisions as (
    select
        sightings.*,
        loads.project,
        loads.feed,
        loads.stream,
        loads.loaded_at,
        row_number() over (
            partition by loads.feed, sightings.sighting_id
            order by sightings.revision desc, loads.loaded_at desc, loads.load_id asc
        ) as place
    from {{ source('lineage_raw', 'sightings') }} as sightings
    inner join {{ ref('lineage_loads') }} as loads on sightings.load_id = loads.load_id
)

select
    project,
    feed,
    stream,
    producer,
    job_id,
    batch_id,
    replaces,
    model_id,
    content_hash,
    status,
    started_at,
    seen_at,
    loaded_at,
    query_count
from revisions
where place = 1
