-- One row per version of an edge, with the internal `reads` edges that lineage_edges_history leaves out.
-- An edge that several feeds report is one edge, with the best evidence among them.
{{ config(meta={
    'lineage_indexes': ['to_asset_id'],
    'lineage_patch': {'column': 'to_asset_id', 'states': 'lineage_edge_states'},
}) }}
{% set stale = lineage_graph.stale_parts(ref('lineage_edge_states')) %}

with reported as (
    select
        *,
        cast(null as varchar) as job_id
    from {{ ref('lineage_resource_edges') }}

    union all

    select
        from_asset_id,
        from_node_id,
        to_asset_id,
        to_asset_id as to_node_id,
        edge_type,
        detail,
        'declared' as evidence,
        false as is_star,
        null as drop_group,
        project,
        feed,
        valid_from,
        valid_until,
        null as job_id
    from {{ ref('lineage_seeded_edges') }}

    union all

    select
        from_asset_id,
        from_node_id,
        to_asset_id,
        to_node_id,
        edge_type,
        detail,
        evidence,
        is_star,
        drop_group,
        project,
        feed,
        valid_from,
        valid_until,
        case when {{ lineage_graph.is_feed_with('feed', 'names_jobs') }} and model_id is null then job_id end as job_id
    from {{ ref('lineage_observed_edges') }}
),

claims as (
    select
        *,
        -- One feed's doubt beats another's knowledge, and SQL tells more of an edge than an observation does.
        -- But a dashboard's charts say what it uses of a table that a person has only named.
        case
            when edge_type = 'reads' and detail = 'unknown'
                then case when {{ lineage_graph.is_feed_with('feed', 'is_declared') }} then 0 else -2 end
            when edge_type = 'reads' and detail = 'charted' then -1
            when evidence = 'inferred' then 4
            when evidence = 'observed' then 3
            when job_id is null then 1
            else 2
        end as precedence,
        {% for feed in lineage_graph.feeds_with('has_edges') %}
            case when feed = '{{ feed }}' then 1 else 0 end as by_{{ feed }},
        {% endfor %}
        case when is_star then 1 else 0 end as by_star,
        {{ lineage_graph.standing_of('evidence', 'feed') }} as standing
    from reported
    {% if is_incremental() %}
        where to_asset_id in ({{ stale }})
    {% endif %}
),

versions as (
    {{ lineage_graph.versions(
        'claims',
        key=['from_node_id', 'to_node_id', 'edge_type'],
        attributes=['from_asset_id', 'to_asset_id', 'detail', 'drop_group', 'project', 'job_id'],
        pooled=['standing', 'by_star'] + lineage_graph.feed_flags(),
    ) }}
)

select
    from_node_id,
    to_node_id,
    edge_type,
    from_asset_id,
    to_asset_id,
    detail,
    by_star = 1 as is_star,
    drop_group,
    {{ lineage_graph.best_evidence('standing') }} as evidence,
    {{ lineage_graph.best_feed('standing') }} as feed,
    {{ lineage_graph.flagged_feeds() }} as feeds,
    job_id,
    project,
    valid_from,
    valid_to
from versions
