{# For analysts: select * from {{ lineage_graph.nodes_as_of('2026-03-01') }} as nodes #}
{% macro nodes_as_of(as_of) -%}
    ({{ lineage_graph.rows_as_of(ref('lineage_graph', 'lineage_nodes_history'), lineage_graph.moment_of(as_of)) }})
{%- endmacro %}


{% macro edges_as_of(as_of) -%}
    ({{ lineage_graph.rows_as_of(ref('lineage_graph', 'lineage_edges_history'), lineage_graph.moment_of(as_of)) }})
{%- endmacro %}


{% macro owners_as_of(as_of) -%}
    {%- set moment = lineage_graph.moment_of(as_of) -%}
    ({{ lineage_graph.owners_of(
        '(' ~ lineage_graph.periods_as_of(ref('lineage_graph', 'lineage_resource_history'), moment) ~ ')',
        ref('lineage_graph', 'lineage_declared_owners'),
        '(' ~ lineage_graph.periods_as_of(ref('lineage_graph', 'lineage_seed_row_history'), moment) ~ ')',
        '(' ~ lineage_graph.periods_as_of(ref('lineage_graph', 'lineage_seed_row_matches'), moment) ~ ')',
        moment,
    ) }})
{%- endmacro %}


{# The rows of an internal history, which has valid_until, at a moment; without one, the current rows. #}
{% macro periods_as_of(history, moment=none) -%}
    {%- set at = lineage_graph.timestamp_literal(moment or '9999-01-01') -%}
    select * from {{ history }} where valid_from <= {{ at }} and valid_until > {{ at }}
{%- endmacro %}


{% macro rows_as_of(history, moment) -%}
    {%- set at = lineage_graph.timestamp_literal(moment) -%}
    select * from {{ history }} where valid_from <= {{ at }} and (valid_to is null or valid_to > {{ at }})
{%- endmacro %}


{% macro timestamp_literal(moment) -%}
    cast('{{ moment }}' as {{ lineage_graph.column_type('timestamp') }})
{%- endmacro %}


{# An ISO date or timestamp as UTC text. A date means the end of that day, and no zone means UTC. #}
{% macro moment_of(as_of) %}
    {% set found = lineage_graph.whole_match(
        '([12][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])'
        ~ '(?:[T ]([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.]([0-9]+))?)?'
        ~ ' ?(?:Z|UTC|([+-])([01][0-9]):?([0-5][0-9])?)?)?',
        as_of | string | trim | upper
    ) %}
    {% set clock = modules.datetime %}
    {% set year, month, day, hour, minute, second, fraction, sign, zone_hours, zone_minutes = found.groups('') if found else [''] * 10 %}
    {% set date = clock.datetime(year | int, month | int, 1) + clock.timedelta(days=day | int - 1) if found else none %}
    {% if not date or date.month != month | int %}
        {% do lineage_graph.fail(lineage_graph.argument('as_of') ~ ' must be a date or a timestamp, such as 2026-03-01 or 2026-03-01T09:30:00Z, not '
            ~ lineage_graph.plain(as_of | string) ~ '.', 'bad_request') %}
    {% endif %}
    {% set zone = clock.timedelta(hours=zone_hours | int, minutes=zone_minutes | int) * (-1 if sign == '-' else 1) %}
    {% set time = clock.timedelta(hours=hour | int, minutes=minute | int, seconds=second | int, microseconds=(fraction ~ '000000')[:6] | int)
        if hour else clock.timedelta(days=1, microseconds=-1) %}
    {{ return((date + time - zone).strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}
