{#
    Turns claims that may overlap into SCD2 versions that never do. `claims` has the key and attribute columns,
    valid_from, valid_to (null while it holds) and precedence; at each moment the lowest precedence wins.
#}
{% macro versions(claims, key, attributes) %}
    {%- set keys = key | join(', ') %}
    with moments as (
        select {{ keys }}, valid_from as moment from {{ claims }}
        union
        select {{ keys }}, valid_to as moment from {{ claims }} where valid_to is not null
    ),

    fingerprinted as (
        select
            *,
            md5(
                {%- for name in attributes %}
                coalesce(cast({{ name }} as varchar), '') || chr(31){{ ' ||' if not loop.last }}
                {%- endfor %}
            ) as fingerprint
        from {{ claims }}
    ),

    candidates as (
        select
            {% for name in key %}moments.{{ name }}, {% endfor %}
            {% for name in attributes %}claim.{{ name }}, {% endfor %}
            moments.moment,
            coalesce(claim.fingerprint, 'absent') as fingerprint,
            row_number() over (
                partition by {% for name in key %}moments.{{ name }}, {% endfor %}moments.moment
                order by claim.precedence, claim.fingerprint
            ) as place
        from moments
        left join fingerprinted as claim
            on {% for name in key %}moments.{{ name }} = claim.{{ name }} and {% endfor %}
                moments.moment >= claim.valid_from
                and moments.moment < coalesce(claim.valid_to, cast('9999-12-31' as {{ lineage_graph.column_type('timestamp') }}))
    ),

    states as (
        select *, lag(fingerprint) over (partition by {{ keys }} order by moment) as previous
        from candidates
        where place = 1
    ),

    turns as (
        select *, lead(moment) over (partition by {{ keys }} order by moment) as valid_to
        from states
        where previous is null or previous != fingerprint
    )

    select {{ keys }}, {{ attributes | join(', ') }}, moment as valid_from, valid_to
    from turns
    where fingerprint != 'absent'
{% endmacro %}
