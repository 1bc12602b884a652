{% test lineage_one_row_per(model, key) %}
    select {{ key | join(', ') }}
    from {{ model }}
    group by {{ key | join(', ') }}
    having count(*) > 1
{% endtest %}


{% test lineage_versions_do_not_overlap(model, key) %}
    select *
    from (
        select
            {{ key | join(', ') }},
            valid_to,
            lead(valid_from) over (partition by {{ key | join(', ') }} order by valid_from) as next_from
        from {{ model }}
    ) as versions
    where next_from is not null and (valid_to is null or valid_to > next_from)
{% endtest %}


{% test lineage_is_after(model, column_name, other) %}
    select {{ column_name }} from {{ model }} where {{ column_name }} <= {{ other }}
{% endtest %}


{# What is unknown is null, never empty text. #}
{% test lineage_not_blank(model, column_name) %}
    select {{ column_name }} from {{ model }} where {{ column_name }} = ''
{% endtest %}


{% test lineage_is_never(model, column_name, values) %}
    select * from {{ model }} where cast({{ column_name }} as varchar) in ({{ lineage_graph.text_literals(values | map('lower')) }})
{% endtest %}


{% test lineage_not_negative(model, column_name) %}
    select {{ column_name }} from {{ model }} where {{ column_name }} < 0
{% endtest %}


{# A time that was never set must be null, and not the epoch or the end of time. #}
{% test lineage_is_dated(model, column_name) %}
    select {{ column_name }} from {{ model }}
    where {{ column_name }} = {{ lineage_graph.timestamp_literal('1970-01-01') }} or {{ column_name }} = {{ lineage_graph.end_of_time() }}
{% endtest %}
