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


{# Joins the periods that touch or overlap, and agree on `columns`. `totals` are further aggregates to select. #}
{% macro merged_periods(periods, columns, totals=[]) %}
    {%- set same = columns | join(', ') %}
    {%- set in_order = 'partition by ' ~ same ~ ' order by valid_from, valid_until' %}
    select {{ (columns + totals) | join(', ') }}, min(valid_from) as valid_from, max(valid_until) as valid_until
    from (
        select *, sum(is_start) over ({{ in_order }}, is_start desc rows unbounded preceding) as run_number
        from (
            select
                *,
                case
                    when max(valid_until) over ({{ in_order }} rows between unbounded preceding and 1 preceding) >= valid_from then 0
                    else 1
                end as is_start
            from {{ periods }}
        ) as marked
    ) as numbered
    group by {{ same }}, run_number
{% endmacro %}


{# valid_until is valid_to with this in place of null, since least() and greatest() treat null differently by engine. #}
{% macro end_of_time() -%}
    {{ lineage_graph.timestamp_literal('9999-12-31') }}
{%- endmacro %}


{% macro at_the_same_time(one, other) -%}
    {{ one }}.valid_from < {{ other }}.valid_until and {{ other }}.valid_from < {{ one }}.valid_until
{%- endmacro %}


{% macro common_period(one, other) -%}
    greatest({{ one }}.valid_from, {{ other }}.valid_from) as valid_from,
    least({{ one }}.valid_until, {{ other }}.valid_until) as valid_until
{%- endmacro %}
