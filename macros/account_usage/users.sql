{# One row per user, past or present. #}
{% macro usage_users() %}
    {% if lineage_graph.reads_usage_view('users') %}
        select
            name as user_name,
            coalesce(nullif(display_name, ''), name) as person,
            coalesce(nullif(email, ''), case when login_name like '%@%' then lower(login_name) end) as email,
            coalesce(type, '') like '%SERVICE%' as is_service,
            deleted_on is null and not coalesce(cast(disabled as boolean), false) as is_active,
            row_number() over (partition by name order by deleted_on desc nulls first, user_id desc) = 1 as is_latest
        from {{ lineage_graph.usage_view('users') }}
    {% else %}
        select
            cast(null as varchar) as user_name, cast(null as varchar) as person, cast(null as varchar) as email,
            false as is_service, false as is_active, false as is_latest
    {% endif %}
{% endmacro %}


{# People with no active user left. Owners are matched by name too, so a name that an active user shares is withheld. #}
{% macro usage_leavers() %}
    with active as (select * from {{ lineage_graph.scratch('users') }} where is_active),

    leavers as (
        select distinct
            case when namesake.person is null then gone.person end as person,
            gone.email
        from {{ lineage_graph.scratch('users') }} as gone
        left join active as same_address on lower(gone.email) = lower(same_address.email)
        left join active as namesake on lower(gone.person) = lower(namesake.person)
        left join active as successor on gone.user_name = successor.user_name and successor.email is null
        where not gone.is_active and not gone.is_service and same_address.email is null and successor.user_name is null
    )

    select {{ lineage_graph.hash_of(['person', 'email', "'left'"]) }} as entry_hash, person, email
    from leavers
    where coalesce(person, email) is not null
{% endmacro %}
