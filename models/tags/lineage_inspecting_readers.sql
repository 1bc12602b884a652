-- One row per current model whose whole query was read, and which also refers to a table that this query does not read.
-- With no hook and no incremental branch, only a macro can use that table, and nearly always just to list its columns.
{{ config(materialized='lineage_view') }}

with plain as (
    select resources.node_id
    from {{ ref('lineage_member_spans') }} as spans
    inner join {{ lineage_graph.staged_rows('resources') }} as resources on spans.content_hash = resources.resource_hash
    where spans.aspect = 'resources' and spans.valid_until = {{ lineage_graph.end_of_time() }}
    group by resources.node_id
    having
        count(*) = count(case
            when
                resources.materialized in ('table', 'view', 'ephemeral')
                and resources.field_hashes not like '%hook"%'
                and resources.field_hashes not like '%"sql_header"%'
                then 1
        end)
),

-- A seed, a job or the warehouse knows of more than the query.
reported as (
    select distinct to_asset_id
    from {{ ref('lineage_edge_versions') }}
    where
        valid_to is null
        and (edge_type = 'depends_on' or (edge_type = 'reads' and detail = 'unknown'))
        and feeds not in ('dbt', 'dbt_sql', 'dbt, dbt_sql')
)

select gaps.node_id
from {{ ref('lineage_asset_gaps') }} as gaps
inner join plain on gaps.node_id = plain.node_id
left join reported on gaps.node_id = reported.to_asset_id
where gaps.gap = 'ref_outside_sql' and reported.to_asset_id is null
