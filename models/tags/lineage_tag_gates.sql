-- One row per period in which a tag could enter a node that has at some time cleared it. A null bound is no bound.
with tags as (
    select distinct tag from {{ ref('lineage_tag_statements') }}
    where kind = 'tag'
),

clears as (
    select
        stated.node_id,
        tags.tag,
        stated.valid_from,
        stated.valid_until
    from {{ ref('lineage_tag_statements') }} as stated
    inner join tags on {{ lineage_graph.means_tag('stated.tag', 'tags.tag') }}
    where stated.kind = 'clears'
),

closed as ({{ lineage_graph.merged_periods('clears', ['node_id', 'tag']) }})

select
    closed.node_id,
    closed.tag,
    lag(closed.valid_until) over (partition by closed.node_id, closed.tag order by closed.valid_from) as valid_from,
    closed.valid_from as valid_until
from closed

union all

select
    node_id,
    tag,
    max(valid_until) as valid_from,
    {{ lineage_graph.end_of_time() }} as valid_until
from closed
group by node_id, tag
