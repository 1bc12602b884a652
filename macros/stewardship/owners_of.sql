{# Each asset's people, by the precedence in docs/owners.md. `seed_rows` and `matches` are those of one moment. #}
{% macro owners_of(resources, owners, seed_rows, matches, moment=none) %}
    {% set today = lineage_graph.timestamp_literal(moment) if moment else lineage_graph.today() %}
    with named as (
        select
            matches.node_id,
            coalesce(seed_rows.person, seed_rows.email) as person,
            seed_rows.email,
            seed_rows.team,
            seed_rows.kind as role,
            seed_rows.status,
            seed_rows.dated_on as checked_on,
            seed_rows.notice_days,
            'seed' as origin,
            case when matches.is_glob then 29999 - matches.specificity else 10000 end as precedence
        from {{ matches }} as matches
        inner join {{ seed_rows }} as seed_rows on matches.project = seed_rows.project and matches.entry_hash = seed_rows.entry_hash
        where seed_rows.seed = 'owners' and coalesce(seed_rows.person, seed_rows.email, seed_rows.team) is not null

        union all

        select
            resources.node_id, owners.person, owners.email, null, null, case when owners.has_left then 'left' end, null, null, owners.origin,
            case owners.origin when 'exposure' then 15000 when 'meta' then 40000 when 'group' then 50000 else 60000 end
        from {{ resources }} as resources
        inner join {{ owners }} as owners on resources.resource_hash = owners.resource_hash
    ),

    people as ({{ lineage_graph.people_of(seed_rows) }}),

    switched_off as (select distinct lower(email) as email from named where origin != 'seed' and status = 'left'),

    teams as (select distinct lower(team) as spelling from {{ seed_rows }} as seed_rows),

    sources as (
        select node_id
        from {{ resources }} as resources
        group by node_id
        having max(case when node_type in ('model', 'snapshot') then 2 when node_type in ('source', 'system', 'export') then 1 end) = 1
    ),

    described as (
        select
            named.node_id,
            coalesce(case when named.person = named.email then known.person end, named.person, named.team) as person,
            coalesce(named.email, known.email) as email,
            known.contact,
            coalesce(named.team, known.team) as team,
            coalesce(named.role, case when sources.node_id is null then 'owner' else 'operator' end) as role,
            case
                when known.has_left = 1 or switched_off.email is not null or (named.origin != 'seed' and named.status = 'left') then 'left'
                when named.person is null or {{ lineage_graph.is_team('named.person', 'known.email is null', 'teams.spelling is not null') }} then 'team'
                when named.status = 'guessed' then 'guessed'
                when {{ lineage_graph.days_after('named.checked_on', lineage_graph.whole_number('lineage_owner_check_days', 365)) }}
                    < {{ today }} then 'unchecked'
                when named.checked_on > {{ lineage_graph.days_after(today, 2) }}
                    then 'unchecked'
                else coalesce(named.status, 'declared')
            end as status,
            named.checked_on,
            coalesce(named.notice_days, known.notice_days) as notice_days,
            named.origin,
            named.precedence
        from named
        left join sources on named.node_id = sources.node_id
        left join teams on lower(named.person) = teams.spelling
        left join people as by_email on lower(named.email) = by_email.spelling
        {# Two people may share a name, so a name counts only where no address says otherwise. #}
        left join people as known
            on coalesce(by_email.spelling, lower(named.person)) = known.spelling
                and (by_email.spelling is not null or named.email is null or known.email is null)
        left join switched_off on lower(coalesce(named.email, known.email)) = switched_off.email
    ),

    chosen as (
        select *, row_number() over (partition by node_id, person order by role, precedence, status, checked_on, notice_days, team) as copy_number
        from (
            select *, rank() over (partition by node_id, role order by case when status = 'team' then 1 else 0 end, precedence) as place
            from described
        ) as ranked
        where place = 1
    ),

    addresses as (
        select node_id, person, {{ lineage_graph.listed('email') }} as email
        from (select distinct node_id, person, email from chosen) as each_address
        group by node_id, person
    )

    select
        chosen.node_id,
        chosen.person,
        addresses.email,
        chosen.contact,
        chosen.team,
        chosen.role,
        chosen.status,
        chosen.status in ('confirmed', 'declared') as is_owner,
        chosen.checked_on,
        chosen.notice_days,
        chosen.origin
    from chosen
    inner join addresses on chosen.node_id = addresses.node_id and chosen.person = addresses.person
    where chosen.copy_number = 1
{% endmacro %}


{# What any row says of a person holds for all their assets. One row per address, and one per name. #}
{% macro people_of(seed_rows) %}
    select
        spelling,
        min({{ lineage_graph.in_byte_order('case when person != coalesce(email, \'\') then person end') }}) as person,
        min({{ lineage_graph.in_byte_order('email') }}) as email,
        min({{ lineage_graph.in_byte_order('contact') }}) as contact,
        min({{ lineage_graph.in_byte_order('team') }}) as team,
        max(notice_days) as notice_days,
        max(case when status = 'left' then 1 else 0 end) as has_left
    from (
        {% for key in ['email', 'person'] %}
        select lower({{ key }}) as spelling, person, email, contact, team, notice_days, status
        from {{ seed_rows }} as seed_rows
        where seed in ('owners', 'users') and {{ key }} is not null
        {{ 'union all' if not loop.last }}
        {% endfor %}
    ) as mentions
    group by spelling
{% endmacro %}


{# "Growth team" is a team. So is "Finance" or finance@example.com, unless the seed has it as a person with an address. #}
{% macro is_team(name, has_no_address, is_named_as_team) -%}
    {%- set local_part = "substr(" ~ name ~ ", 1, position('@' in substr(" ~ name ~ ", 2) || '@'))" -%}
    {%- set words = "' ' || replace(replace(replace(replace(lower(" ~ local_part ~ "), '-', ' '), '_', ' '), ':', ' '), '@', ' ') || ' '" -%}
    {%- set fields = 'admin analysts analytics bi data eng engineering engineers finance growth marketing operations ops
        platform product sales science support' -%}
    (
        {{ name }} like '#%'
        {%- for word in ['team', 'squad', 'guild', 'group', 'department', 'dept'] %}
        or {{ words }} like '% {{ word }} %'
        {%- endfor %}
        or ({{ has_no_address }} and (
            {{ is_named_as_team }}
            {%- for word in fields.split() %}
            or {{ words }} like '% {{ word }} '
            {%- endfor %}
        ))
    )
{%- endmacro %}
