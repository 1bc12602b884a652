-- One row per step by which a current column is computed, or by which an asset gets its rows.
{{ config(materialized='lineage_view') }}

-- Where several resources describe one asset, its producer is believed, as in lineage_nodes.
with analysed as (
    select
        node_id,
        analysis_hash,
        file_path,
        row_number() over (partition by node_id order by precedence, project, stream, unique_id) as place
    from {{ ref('lineage_resources') }}
    where analysis_hash is not null and analysis_status != 'failed'
)

-- Two loads may have stored a step. Repeats go last, so that a question about one asset sorts only its steps.
select distinct
    analysed.node_id || coalesce('.' || steps.column_name, '') as node_id,
    steps.step_number,
    steps.step_type,
    steps.cte_name,
    steps.step_name,
    {{ lineage_graph.shown_expression('steps') }} as expression,
    analysed.file_path,
    analysed.node_id as asset_id,
    steps.inputs
from analysed
inner join {{ source('lineage_raw', 'steps') }} as steps on analysed.analysis_hash = steps.content_hash
where analysed.place = 1 and steps.load_id in ({{ lineage_graph.readable_load_ids(ref('lineage_loads')) }})
