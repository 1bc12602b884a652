{# An exposure's own owner beats meta.owner, which beats the group's. #}
{% macro owners_of(resources, owners) %}
    with declared as (
        select
            resources.node_id,
            owners.person,
            owners.email,
            owners.origin,
            rank() over (
                partition by resources.node_id
                order by case owners.origin when 'exposure' then 1 when 'meta' then 2 else 3 end
            ) as place
        from {{ resources }} as resources
        inner join {{ owners }} as owners on resources.resource_hash = owners.resource_hash
    )

    select
        node_id,
        person,
        origin,
        'declared' as status,
        {{ lineage_graph.listed('email') }} as email
    from (
        select distinct
            node_id,
            person,
            email,
            origin
        from declared
        where place = 1
    ) as chosen
    group by node_id, person, origin
{% endmacro %}
