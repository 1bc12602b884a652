{#
    One route for each leg, by walking back along the predecessors that traverse() found.

    legs: closure, root_key and node_key.  steps: the same, with previous_key.
    Adds route_ids and route_names: every node after the root, each preceded by chr(31).
#}
{% macro routes(legs, steps, keys) %}
    with recursive walk (closure, root_key, node_key, at_key, route_ids, route_names) as (
        select distinct closure, root_key, node_key, node_key, cast('' as varchar), cast('' as varchar)
        from {{ legs }}

        union all

        select
            walk.closure,
            walk.root_key,
            walk.node_key,
            step.previous_key,
            cast(chr(31) || passed.node_id || walk.route_ids as varchar),
            cast(chr(31) || passed.full_name || walk.route_names as varchar)
        from walk
        inner join {{ steps }} as step
            on walk.closure = step.closure and walk.root_key = step.root_key and walk.at_key = step.node_key
        inner join {{ keys }} as passed on walk.at_key = passed.node_key
    )

    select closure, root_key, node_key, route_ids, route_names
    from walk
    where at_key = root_key
{% endmacro %}
