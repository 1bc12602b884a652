-- One row per node and obstacle to deleting it that lies in the node itself. A table's hold for its columns too.
{% set days = lineage_graph.watch_days() %}
{% set is_watch_short = lineage_graph.days_after('watched_since', days) ~ ' > watched_until' %}
{% set rules = [
    ('unwatched', 'is_stored and feed is null', 'null'),
    ('stale_feed', 'is_stored and is_stale', 'feed'),
    ('short_watch', 'is_stored and ' ~ is_watch_short, 'feed'),
    ('may_be_queried', 'is_for_people and (feed is null or is_stale or ' ~ is_watch_short ~ ')', 'null'),
    ('unmapped_system', 'is_stored and unmapped_systems is not null', 'unmapped_systems'),
    ('unknown_reader', 'unknown_readers is not null', 'unknown_readers'),
    ('lost_events', 'is_stored and lost_events is not null', 'lost_events'),
    ('unmatched_name', 'is_stored and unmatched_name is not null', 'unmatched_name'),
    ('unmatched_table', 'is_stored and not sees_every_read and unmatched_tables is not null', 'unmatched_tables'),
    ('unread_code', 'is_stored and not sees_every_read and unread_assets is not null', 'unread_assets'),
    ('no_known_use', "is_for_people and node_type != 'seed' and has_no_known_use", 'null'),
    ('unknown_config', 'has_unknown_config', 'null'),
    ('package', 'package_name is not null', 'package_name'),
    ('side_effects', 'is_stored and has_side_effects', 'null'),
    ('incremental', 'is_incremental', 'null'),
    ('snapshot', "node_type = 'snapshot'", 'null'),
    ('contract', 'has_contract', 'null'),
    ('outside_dbt', "not is_built_by_dbt and (node_type != 'source' or is_defined_outside_dbt)", 'null'),
] %}

with watched as (
    {{ lineage_graph.watched_tables(
        ref('lineage_assets'), ref('lineage_watches'), ref('lineage_seed_row_history'), ref('lineage_seed_row_matches')
    ) }}
),

seed_rows as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_history')) }}),

matches as ({{ lineage_graph.periods_as_of(ref('lineage_seed_row_matches')) }}),

-- Such a row of the links seed makes no edge.
links_to_nothing as (
    select
        upstream.node_id,
        min({{ lineage_graph.in_byte_order('links.target') }}) as unknown_readers
    from seed_rows as links
    inner join matches as upstream
        on links.project = upstream.project and links.entry_hash = upstream.entry_hash and upstream.side = 'asset'
    left join matches as readers
        on links.project = readers.project and links.entry_hash = readers.entry_hash and readers.side = 'target'
    where links.seed = 'links' and readers.node_id is null
    group by upstream.node_id
),

feed_gaps as (
    select
        min({{ lineage_graph.in_byte_order("case when gap in ('rejected_events', 'needs_alias') then name end") }})
            as lost_events,
        min({{ lineage_graph.in_byte_order(
            "case when reason like 'the links seed names%' or reason like 'an exposure names%' then name end"
        ) }}) as unmatched_name
    from {{ ref('lineage_feed_gaps') }}
),

unread_by_kind as (
    select
        gap = 'unmatched_table' as is_table,
        min({{ lineage_graph.in_byte_order('name') }})
        || case when count(*) > 1 then ' and ' || cast(count(*) - 1 as varchar) || ' more' else '' end as listed
    from {{ ref('lineage_asset_gaps') }}
    where is_unread
    group by gap = 'unmatched_table'
),

unread as (
    select
        min(case when not is_table then listed end) as unread_assets,
        min(case when is_table then listed end) as unmatched_tables
    from unread_by_kind
),

projects_without_uses as (
    select distinct coalesce(traits.project, '') as project
    from {{ ref('lineage_uses') }} as uses
    inner join {{ ref('lineage_table_traits') }} as traits on uses.node_key = traits.node_key
    where uses.use_type = 'final_table'
),

tables as (
    select
        traits.*,
        feed_gaps.*,
        unread.*,
        links_to_nothing.unknown_readers,
        watched.feed,
        watched.watched_since,
        watched.watched_until,
        watched.is_stale,
        watched.unmapped_systems,
        projects_without_uses.project is not null as has_no_known_use,
        not traits.is_ephemeral as is_stored,
        traits.node_type != 'source' and not traits.is_ephemeral and not traits.is_scaffolding as is_for_people,
        coalesce({{ lineage_graph.is_feed_with('watched.feed', 'sees_every_read') }}, false) as sees_every_read
    from {{ ref('lineage_table_traits') }} as traits
    inner join watched on traits.node_key = watched.node_key
    cross join feed_gaps
    cross join unread
    left join links_to_nothing on traits.node_id = links_to_nothing.node_id
    left join projects_without_uses on coalesce(traits.project, '') = projects_without_uses.project
),

arrivals as ({{ lineage_graph.arrivals(ref('lineage_nodes_history'), ref('lineage_baselines')) }}),

-- A reader that is still there is dead itself, or the node would not be.
past_reads as (
    select
        seen.from_node_id,
        max(seen.last_seen_at) as last_read_at
    from {{ ref('lineage_observed_edges') }} as seen
    left join {{ ref('lineage_edge_versions') }} as standing
        on
            seen.from_node_id = standing.from_node_id
            and seen.to_asset_id = standing.to_asset_id
            and standing.valid_to is null
    where standing.from_node_id is null
    group by seen.from_node_id
),

watched_dead as (
    select
        dead.node_key,
        arrivals.added_at,
        past_reads.last_read_at,
        tables.watched_until
    from {{ ref('lineage_dead_nodes') }} as dead
    inner join tables on dead.asset_key = tables.node_key
    inner join {{ ref('lineage_node_keys') }} as node on dead.node_key = node.node_key
    left join arrivals on node.node_id = arrivals.node_id
    left join past_reads on node.node_id = past_reads.from_node_id
    where tables.is_stored
)

{% for obstacle, condition, detail in rules %}
    select
        node_key,
        '{{ obstacle }}' as obstacle,
        cast({{ detail }} as varchar) as detail
    from tables
    where {{ condition }}
    union all
{% endfor %}

{% for obstacle, moment in [('too_new', 'added_at'), ('recently_read', 'last_read_at')] %}
    select
        node_key,
        '{{ obstacle }}' as obstacle,
        null as detail
    from watched_dead
    -- Where nothing watches now, nothing shows that a past reader has stopped.
    where
        {{ lineage_graph.days_after(moment, days) }}
        > coalesce(watched_until, {{ moment if obstacle == 'recently_read' else 'null' }})
    union all
{% endfor %}

select
    node_key,
    'analysis' as obstacle,
    null as detail
from {{ ref('lineage_node_keys') }}
where node_type = 'analysis'

union all

select
    node_key,
    case when is_archived then 'archived' else 'idle_in_bi' end as obstacle,
    bi_tool as detail
from {{ ref('lineage_assets') }}
where is_archived or bi_type in ('field', 'bi_dataset')
