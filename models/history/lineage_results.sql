-- One row per build, test or freshness check of a resource.
{{ config(materialized='lineage_view') }}

select distinct
    loads.project,
    results.unique_id,
    results.status,
    results.completed_at
from {{ ref('lineage_loads') }} as loads
inner join {{ ref('lineage_stg_results') }} as results on loads.results_hash = results.results_hash
