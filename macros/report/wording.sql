{# Users' text on one line, with nothing that a terminal would obey. #}
{% macro plain(text) %}
    {{ return(modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f]', ' ', text)) }}
{% endmacro %}


{% macro counted(count, noun) %}
    {{ return(count ~ ' ' ~ noun ~ ('' if count == 1 else 's')) }}
{% endmacro %}


{% macro first_few(names) %}
    {{ return(names[:5] | join(', ') ~ (' and ' ~ (names | length - 5) ~ ' more' if names | length > 5 else '')) }}
{% endmacro %}


{% macro iso_time(moment) %}
    {{ return(moment.strftime('%Y-%m-%dT%H:%M:%SZ')) }}
{% endmacro %}


{# 2026-01-02T03:04:05Z gives 2026-01-02 03:04 UTC. #}
{% macro readable_time(iso_time) %}
    {{ return(iso_time[:16] | replace('T', ' ') ~ ' UTC') }}
{% endmacro %}
