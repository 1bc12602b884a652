{# Joins the spans of `spans` that touch and agree on `columns`. A span runs from from_load up to to_load. #}
{% macro merged_spans(spans, columns) %}
    {%- set same = columns | join(', ') %}
    select {{ same }}, min(from_load) as from_load, max(to_load) as to_load
    from (
        select
            *,
            sum(is_start) over (partition by {{ same }} order by from_load rows unbounded preceding) as run_number
        from (
            select
                *,
                case when lag(to_load) over (partition by {{ same }} order by from_load) = from_load then 0 else 1 end
                    as is_start
            from {{ spans }}
        ) as marked
    ) as numbered
    group by {{ same }}, run_number
{% endmacro %}
