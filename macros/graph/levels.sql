{#
    traverse(), one level at a time, with the same rows. A recursive CTE on Snowflake cannot remove duplicates,
    so it would walk every path, and a large project has billions.
#}

{% macro goes_by_levels() %}
    {{ return(target.type == 'snowflake' or var('lineage_by_levels', false)) }}
{% endmacro %}


{# The casts keep Snowflake from sizing these columns for the first level's values. #}
{% macro first_level(edges) %}
    select
        from_key as root_key,
        to_key as node_key,
        cast(1 as integer) as hops,
        cast(min(weakness) as integer) as weakness,
        from_key as previous_key
    from {{ edges }}
    where from_key != to_key
    group by from_key, to_key
{% endmacro %}


{# The pairs first reached one hop past `hops`. #}
{% macro next_level(reached, edges, hops) %}
    select root_key, node_key, {{ hops + 1 }}, {{ lineage_graph.quotient('best', 1000000000) }}, best % 1000000000
    from (
        select
            frontier.root_key,
            edge.to_key as node_key,
            min(cast(greatest(frontier.weakness, edge.weakness) as bigint) * 1000000000 + frontier.node_key) as best
        from {{ reached }} as frontier
        inner join {{ edges }} as edge on frontier.node_key = edge.from_key
        left join {{ reached }} as known on frontier.root_key = known.root_key and edge.to_key = known.node_key
        where frontier.hops = {{ hops }} and edge.to_key != frontier.root_key and known.node_key is null
        group by frontier.root_key, edge.to_key
    ) as found
{% endmacro %}
