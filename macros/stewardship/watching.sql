{# Who would see a reader of a table, and for how long they have been looking. #}

{% macro is_watched(asset, watch) -%}
    case
        when {{ watch }}.namespace = '' then {{ asset }}.node_id not like '%/%'
        else substr({{ asset }}.node_id, 1, length({{ watch }}.namespace) + 1) = {{ watch }}.namespace || '/'
    end
{%- endmacro %}


{# One row per table, with the best of the feeds that watch it, and the unmapped systems that may read it. #}
{% macro watched_tables(assets, watches, seed_row_history, seed_row_matches) %}
    with seed_rows as ({{ lineage_graph.periods_as_of(seed_row_history) }}),

    matches as ({{ lineage_graph.periods_as_of(seed_row_matches) }}),

    unmapped as (
        select node_id, {{ lineage_graph.listed('system_name') }} as systems
        from ({{ lineage_graph.unmapped_readers('seed_rows', 'matches') }}) as each_system
        group by node_id
    ),

    ranked as (
        select
            assets.*,
            watches.feed,
            watches.watched_since,
            watches.watched_until,
            watches.is_stale,
            row_number() over (partition by assets.node_key order by watches.is_stale, watches.feed, watches.watched_since) as place
        from {{ assets }} as assets
        left join {{ watches }} as watches on {{ lineage_graph.is_watched('assets', 'watches') }}
        where {{ lineage_graph.is_table_type('assets.node_type') }} and not {{ lineage_graph.is_own_seed('assets.full_name') }}
    )

    select ranked.*, unmapped.systems as unmapped_systems
    from ranked
    left join unmapped on ranked.node_id = unmapped.node_id
    where ranked.place = 1
{% endmacro %}


{# One row per node that came after a first load, with when it last did. #}
{% macro arrivals(nodes_history, baselines) %}
    select added.node_id, max(added.valid_from) as added_at
    from {{ nodes_history }} as added
    left join {{ nodes_history }} as continued on added.node_id = continued.node_id and added.valid_from = continued.valid_to
    left join {{ baselines }} as baselines on added.valid_from = baselines.observed_at
    where continued.node_id is null and baselines.observed_at is null
    group by added.node_id
{% endmacro %}
