-- One row per run of loads in which a resource had the same declaration, analysis, catalog entry, settings or
-- annotations.
-- A span covers from_load and ends before to_load. Only what changed is ever expanded.
{% set still_open = 2000000000 %}

with reported as (
    {% for aspect in ['resources', 'analyses', 'catalog', 'settings', 'annotations'] %}
        select
            stream,
            '{{ aspect }}' as aspect,
            {{ aspect }}_set as set_hash,
            load_number as from_load,
            coalesce(lead(load_number) over (partition by stream order by load_number), {{ still_open }}) as to_load
        from {{ ref('lineage_loads') }}
        where {{ aspect }}_set is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

set_spans as ({{ lineage_graph.merged_spans('reported', ['stream', 'aspect', 'set_hash']) }}),

buckets as (
    select
        set_spans.stream,
        set_spans.aspect,
        bucket.member_hash as set_hash,
        set_spans.from_load,
        set_spans.to_load
    from set_spans
    inner join {{ lineage_graph.staged_rows('sets') }} as bucket on set_spans.set_hash = bucket.set_hash
),

bucket_spans as ({{ lineage_graph.merged_spans('buckets', ['stream', 'aspect', 'set_hash']) }}),

members as (
    select
        bucket_spans.stream,
        bucket_spans.aspect,
        listed.member_key as unique_id,
        listed.member_hash as content_hash,
        bucket_spans.from_load,
        bucket_spans.to_load
    from bucket_spans
    inner join {{ lineage_graph.staged_rows('sets') }} as listed on bucket_spans.set_hash = listed.set_hash
),

member_spans as ({{ lineage_graph.merged_spans('members', ['stream', 'aspect', 'unique_id', 'content_hash']) }})

select
    member_spans.*,
    opening.project,
    opening.observed_at as valid_from,
    coalesce(closing.observed_at, {{ lineage_graph.end_of_time() }}) as valid_until
from member_spans
inner join {{ ref('lineage_loads') }} as opening
    on member_spans.stream = opening.stream and member_spans.from_load = opening.load_number
left join {{ ref('lineage_loads') }} as closing
    on member_spans.stream = closing.stream and member_spans.to_load = closing.load_number
