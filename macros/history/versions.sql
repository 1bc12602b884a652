{#
    Turns claims that may overlap into SCD2 versions that never do. `claims` has the key and attribute columns,
    valid_from, valid_until and precedence; at each moment the lowest precedence gives the attributes. Of each
    integer column in `pooled`, a version has the highest among all claims of that moment.
#}
{% macro versions(claims, key, attributes, pooled=[]) %}
    {%- set keys = key | join(', ') %}
    {%- set each_moment = 'partition by moments.' ~ key | join(', moments.') ~ ', moments.moment' %}
    with moments as (
        select {{ keys }}, valid_from as moment from {{ claims }}
        union
        select {{ keys }}, valid_until as moment from {{ claims }} where valid_until < {{ lineage_graph.end_of_time() }}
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
            {% for name in pooled %}max(claim.{{ name }}) over ({{ each_moment }}) as {{ name }}, {% endfor %}
            moments.moment,
            claim.fingerprint,
            row_number() over ({{ each_moment }} order by claim.precedence, claim.fingerprint) as place
        from moments
        left join fingerprinted as claim
            on {% for name in key %}moments.{{ name }} = claim.{{ name }} and {% endfor %}
                moments.moment >= claim.valid_from and moments.moment < claim.valid_until
    ),

    states as (
        select *, coalesce(fingerprint{% for name in pooled %} || ' ' || cast({{ name }} as varchar){% endfor %}, 'absent') as state
        from candidates
        where place = 1
    ),

    turns as (
        select *, lead(moment) over (partition by {{ keys }} order by moment) as valid_to
        from (select *, lag(state) over (partition by {{ keys }} order by moment) as previous from states) as compared
        where previous is null or previous != state
    )

    select {{ keys }}, {{ (attributes + pooled) | join(', ') }}, moment as valid_from, valid_to
    from turns
    where state != 'absent'
{% endmacro %}
